#pragma once

#include "mcp/tools.hpp"

namespace okstra::mcp {

/// Told each thing that a command would print beside its answer, as it happens. Any thread may
/// call it, one at a time.
using Listener = std::function<void(const std::string& message)>;

/// The result of `tools/call`: the JSON that the command prints, and under `messages` all else
/// that it says. It is an error wherever the command would not exit with 0, and nobody is ever
/// asked anything. It changes the process's current folder to the worktree that the call means.
Value call_tool(const Host& host, const Tool& tool, const Value& given, const Listener& listener);

/// The result of a call that failed before its tool ran, or left no answer.
Value failed_call(const Error& error);

}  // namespace okstra::mcp
