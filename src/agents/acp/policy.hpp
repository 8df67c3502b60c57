#pragma once

#include "agents/acp/assignment.hpp"
#include "agents/acp/tool_call.hpp"
#include "agents/permitted_commands.hpp"

namespace okstra::agents::acp {

/// What a role may do, for an agent that asks. Every role may read its worktree, and run the listed
/// commands and those that only look. An implementer may also change the worktree's files. All
/// else is refused, and so is a call that does not say what it would touch or run.
class Policy {
 public:
  explicit Policy(const Assignment& assignment);

  /// Reads the disk only to follow symbolic links.
  [[nodiscard]] bool permits(const ToolCall& call) const;

  /// Whether it runs nothing but commands that cannot change a file.
  [[nodiscard]] bool only_looks(const ToolCall& call) const;

 private:
  [[nodiscard]] bool permits_command(const ToolCall& call) const;
  [[nodiscard]] bool is_listed(std::string_view command) const;
  [[nodiscard]] bool looks(const Strings& words) const;
  [[nodiscard]] bool handles_own_files(const Strings& words) const;
  [[nodiscard]] bool is_inside(const std::string& path) const;
  [[nodiscard]] bool are_inside(const Strings& paths) const;
  [[nodiscard]] bool is_top(const std::string& path) const;

  Path worktree_;
  bool may_edit_;
  std::vector<PermittedCommand> listed_;
};

/// The words of a command that starts one program, and in which the shell would redirect and
/// substitute nothing. None for any other.
Strings simple_words(std::string_view command);

}  // namespace okstra::agents::acp
