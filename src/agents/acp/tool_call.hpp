#pragma once

#include <string>

#include "text/value.hpp"

namespace okstra::agents::acp {

/// What an agent has said so far about one use of a tool.
struct ToolCall {
  std::string kind;  ///< The protocol's: "read", "edit", "execute" and so on.
  std::string title;
  std::string status;
  std::string command;  ///< Shell text; empty if the agent names none.
  Strings paths;        ///< The files that it touches, or the folder in which it runs.

  /// Takes in a `tool_call`, a `tool_call_update` or the `toolCall` of a request for permission.
  /// What that leaves out stays as it was.
  void update(const Value& news);

  [[nodiscard]] bool changes_files() const;

  /// "execute: make test", "edit: src/main.c"
  [[nodiscard]] std::string describe() const;
};

}  // namespace okstra::agents::acp
