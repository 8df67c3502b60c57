#include "run/resumption.hpp"

#include "agents/dispatch.hpp"
#include "text/code_span.hpp"
#include "text/markdown_write.hpp"

namespace okstra::run {

bool was_cut_short(const TaskState& state, const std::string& stage) {
  const auto dispatches = filtered(state.all<ledger::Dispatched>(), [&](const auto* dispatch) {
    return dispatch->role == agents::role_names[agents::Role::implementer] &&
           contains(dispatch->stages, stage);
  });
  return !dispatches.empty() &&
         !agents::counts_as_attempt(agents::outcome_names.parse(dispatches.back()->outcome));
}

std::string note_of_edits(Strings uncommitted, const Oid& base) {
  constexpr std::size_t most_files = 100;
  if (uncommitted.empty() && base.empty()) {
    return "";
  }
  const auto unlisted = uncommitted.size() - std::min(uncommitted.size(), most_files);
  uncommitted.resize(uncommitted.size() - unlisted);
  auto items = mapped(uncommitted, [](const auto& path) { return text::code_span(path); });
  if (unlisted > 0) {
    items.push_back(fmt::format("{} more, which `git status` lists", unlisted));
  }
  if (!base.empty()) {
    items.push_back(fmt::format("what is committed, which `git diff {} HEAD` shows", base));
  }
  return fmt::format(
      "\nThe last worker was interrupted. Its edits are kept, and may be half made:\n\n{}\n",
      text::bullets(items));
}

}  // namespace okstra::run
