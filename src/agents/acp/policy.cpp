#include "agents/acp/policy.hpp"

#include "util/regex.hpp"
#include "util/shell_words.hpp"

namespace okstra::agents::acp {
namespace {

/// The commands of a list or a pipeline, each without a closing redirection that writes no file.
Strings commands_in(std::string_view text) {
  Strings commands;
  for (const auto& part : command_parts(text)) {
    auto command = trim(part);
    for (const std::string_view harmless : {" 2>&1", " 2>/dev/null"}) {
      command.remove_suffix(command.ends_with(harmless) ? harmless.size() : 0);
    }
    if (!command.empty()) {
      commands.emplace_back(command);
    }
  }
  return commands;
}

bool starts_with_words(const Strings& words, const Strings& first) {
  return !first.empty() && std::ranges::mismatch(first, words).in1 == first.end();
}

/// Empty where it cannot be told, as for a link whose target is yet to be made.
Path real_path(const Path& path) {
  std::error_code error;
  auto real = fs::weakly_canonical(path, error);
  return error || fs::is_symlink(real, error) ? Path() : real;
}

}  // namespace

Strings simple_words(std::string_view command) {
  static const Regex simple(R"re((?:[^;&|<>(){}#`$\\\n'"]|\\.|'[^']*'|"(?:[^"`$\\]|\\.)*")*)re");
  return simple.matches_whole(command) ? shell_words(command).value_or(Strings()) : Strings();
}

Policy::Policy(const Assignment& assignment)
    : worktree_(real_path(assignment.directory)),
      may_edit_(assignment.may_edit),
      listed_(permitted_commands(assignment.allowed_commands)) {}

bool Policy::permits(const ToolCall& call) const {
  if (call.kind == "execute") {
    return permits_command(call);
  }
  if (call.changes_files() && !may_edit_) {
    return false;
  }
  if (call.changes_files() || call.kind == "read" || call.kind == "search") {
    return !call.paths.empty() && are_inside(call.paths);
  }
  return call.kind == "think";
}

bool Policy::only_looks(const ToolCall& call) const {
  return !call.command.empty() &&
         std::ranges::all_of(commands_in(call.command),
                             [&](const auto& command) { return looks(simple_words(command)); });
}

bool Policy::permits_command(const ToolCall& call) const {
  if (trim(call.command).empty() || !are_inside(call.paths)) {
    return false;
  }
  // The paths of a file command are judged from the top of the worktree.
  const bool may_handle_files =
      may_edit_ && std::ranges::all_of(call.paths, [&](const auto& path) { return is_top(path); });
  return is_listed(trim(call.command)) ||
         std::ranges::all_of(commands_in(call.command), [&](const auto& command) {
           const auto words = simple_words(command);
           return is_listed(command) || looks(words) ||
                  (may_handle_files && handles_own_files(words));
         });
}

bool Policy::is_listed(std::string_view command) const {
  const auto words = simple_words(command);
  return std::ranges::any_of(listed_, [&](const PermittedCommand& listed) {
    return command == listed.command ||
           (listed.takes_arguments && starts_with_words(words, simple_words(listed.command)));
  });
}

bool Policy::looks(const Strings& words) const {
  static const Regex reader("cat|head|tail|grep|ls|wc|diff|pwd");
  static const Regex git_reader("status|diff|log|show|blame|ls-files|rev-parse");
  if (words.size() == 2 && words[0] == "cd") {
    return is_top(words[1]);
  }
  if (words.size() > 1 && words[0] == "git") {
    // With --output, however it is shortened, git writes a file.
    return git_reader.matches_whole(words[1]) &&
           std::ranges::none_of(words, [](const auto& word) { return word.starts_with("--ou"); });
  }
  return !words.empty() && reader.matches_whole(words[0]);
}

bool Policy::handles_own_files(const Strings& words) const {
  static const Regex program("mkdir|touch|cp|mv|rm|rmdir");
  static const Regex flags("-[prRf]+");
  static const Regex plain_path(R"([^-~*?\[][^*?\[]*)");
  return !words.empty() && program.matches_whole(words[0]) &&
         std::all_of(words.begin() + 1, words.end(), [&](const auto& word) {
           return flags.matches_whole(word) ||
                  (plain_path.matches_whole(word) && is_inside(word) && !is_top(word));
         });
}

bool Policy::is_inside(const std::string& path) const {
  // After a folder that does not exist, ".." would hide the links that follow.
  const auto real = contains(Path(path), "..") ? Path() : real_path(worktree_ / path);
  return !path.starts_with('~') && is_within(real, worktree_) &&
         !contains(real.lexically_relative(worktree_), ".git");
}

bool Policy::are_inside(const Strings& paths) const {
  return std::ranges::all_of(paths, [&](const auto& path) { return is_inside(path); });
}

bool Policy::is_top(const std::string& path) const {
  return is_inside(path) && real_path(worktree_ / path).lexically_relative(worktree_) == ".";
}

}  // namespace okstra::agents::acp
