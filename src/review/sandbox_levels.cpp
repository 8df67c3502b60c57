#include "review/sandbox_levels.hpp"

#include <map>

#include "text/markdown_write.hpp"

namespace okstra::review {

std::string sandbox_sentence(const TaskState& state, const Strings& stages) {
  Strings parts;
  for (const auto& id : stages) {
    append(parts, state.unit(id));
  }
  const auto is_part = [&](const auto& id) { return contains(parts, id); };
  std::map<std::string, Strings> workers_by_level;
  for (const auto* row : state.all<ledger::Dispatched>()) {
    if (!row->sandbox.empty() && std::ranges::any_of(row->stages, is_part)) {
      append_new(workers_by_level[row->sandbox],
                 {text::escaped_text(row->worker) +
                  (row->own_sandbox ? ", itself in its own sandbox" : "")});
    }
  }
  const auto levels = mapped(workers_by_level, [](const auto& level) {
    return fmt::format("{} ({})", text::code_span(level.first), join(level.second, "; "));
  });
  return levels.empty() ? "" : fmt::format("The sandbox was at {}.", join(levels, " and at "));
}

}  // namespace okstra::review
