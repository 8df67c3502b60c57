#include "agents/acp/checkout_guard.hpp"

#include "git/prepared_index.hpp"
#include "git/refs.hpp"
#include "util/unicode.hpp"

namespace okstra::agents::acp {

CheckoutGuard::CheckoutGuard(const Host& host, const Path& checkout)
    : git_(Git::at(host, checkout)), commit_(git::head_commit(git_)), before_(files()) {}

CheckoutGuard::Files CheckoutGuard::files() const {
  auto unstaged = git::find_unstaged(git_);
  auto untracked = std::exchange(unstaged.untracked, {});
  return {git::content_tree(git_, unstaged), std::move(untracked)};
}

std::optional<std::string> CheckoutGuard::undo_edits(const Conduct& conduct) const {
  if (conduct.ran_checks && conduct.overstepped.empty()) {
    return std::nullopt;
  }
  const auto after = files();
  const auto added = filtered(after.untracked, [&](const auto& path) {
    return !std::ranges::binary_search(before_.untracked, path);
  });
  if (after.tracked == before_.tracked && added.empty() && !conduct.edited) {
    return std::nullopt;
  }
  for (const auto& path : added) {
    fs::remove_all(git_.location().top / path);
  }
  git::stage_tree(git_, commit_, before_.tracked);
  const auto how = single_line(quoted_list(conduct.overstepped, 3));
  return fmt::format(
      "changed files without asking{}, though its role is read-only; set the agent to ask before "
      "it edits or runs anything",
      conduct.overstepped.empty() ? "" : fmt::format(" ({})", clipped(how, 200)));
}

}  // namespace okstra::agents::acp
