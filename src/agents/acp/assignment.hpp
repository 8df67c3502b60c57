#pragma once

#include <functional>
#include <string>

#include "agents/reply.hpp"
#include "util/files.hpp"
#include "util/text.hpp"

namespace okstra::agents::acp {

/// What one conversation asks of an agent, and what it allows.
struct Assignment {
  Path directory;
  std::string prompt;
  std::string model;  ///< Empty leaves the choice to the agent, as it does for the effort.
  std::string effort;
  bool may_edit = false;
  Strings allowed_commands;
  std::function<void(const Usage&)> on_usage;  ///< Told the usage so far at each tool call.
};

}  // namespace okstra::agents::acp
