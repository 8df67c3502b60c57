#include "sandbox/explain.hpp"

#include "util/regex.hpp"
#include "util/unicode.hpp"

namespace okstra::sandbox {

std::optional<std::string> refused_path(std::string_view output) {
  constexpr std::size_t reach = 500;
  // As the shell and git, Node and Python, and Rust's programs put it.
  static const Regex named(R"(([^\s'"‘’`\\:]+)['"’`\\]*(?::|\s+Caused by:)\s+Read-only file system)"
                           R"((?:[^:,]|$)|ead-only file system(?:, \w+|:) '([^']+)')");
  const auto at = output.rfind("ead-only file system");
  if (at == std::string_view::npos) {
    return std::nullopt;
  }
  // An agent's output is JSON.
  const auto around = replace_all(output.substr(at - std::min(at, reach), 2 * reach), "\\n", "\n");
  const auto found = named.find(around);
  return found ? printable(join({found->begin() + 1, found->end()}, "")) : "";
}

Strings explain_write(const Sandbox& sandbox, const std::string& path) {
  const auto target = (sandbox.worktree.top / path).lexically_normal();
  auto refusal = fmt::format("the sandbox '{}' refused a write{}", level_names[sandbox.level],
                             path.empty() ? "" : fmt::format(" to '{}'", path));
  if (is_within(target, sandbox.worktree.common_dir) || target.filename() == ".git") {
    return {std::move(refusal),
            "only okstra commits, and changes refs, hooks and git's settings; to allow that too: "
            "git config okstra.sandbox off"};
  }
  const auto folder = is_within(target, sandbox.worktree.top)
                          ? target.parent_path().lexically_relative(sandbox.worktree.top)
                          : target.parent_path();
  return {std::move(refusal), "to allow it: git config --add okstra.sandboxWrite " +
                                  (path.empty() ? "PATH" : shell_quote(folder.native()))};
}

Strings explain_failure(const Sandbox& sandbox, Purpose purpose, std::string_view output) {
  static const Regex no_network(
      "(?i)network is unreachable|(could not|couldn't) (resolve|connect)|name resolution|"
      "connection refused|EAI_AGAIN|ENETUNREACH|ENOTFOUND|ECONNREFUSED");
  Strings hints;
  if (const auto path = refused_path(output); path && sandbox.level != Level::off) {
    hints = explain_write(sandbox, *path);
  }
  if (!has_network(sandbox.level, purpose, sandbox.plan_needs_network) &&
      no_network.occurs_in(output)) {
    hints.emplace_back(
        "the sandbox 'confine' gives a check only a loopback of its own; fetch in the plan's "
        "`setup`, or add `needs-network: true` to the plan and approve again");
  }
  return hints;
}

}  // namespace okstra::sandbox
