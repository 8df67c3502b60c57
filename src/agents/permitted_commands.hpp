#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "util/text.hpp"

namespace okstra::agents {

struct PermittedCommand {
  std::string command;
  bool takes_arguments = false;  ///< More words may follow; else only this very text may run.

  bool operator==(const PermittedCommand&) const = default;
};

/// Cuts at `;`, `&&`, `|`, `||` and newlines that are outside quotes and parentheses.
Strings command_parts(std::string_view command);

/// What to tell a CLI so that it runs these shell commands. A plain one may take more arguments.
/// The CLIs judge a list or a pipeline by its parts, so each part is permitted too, but only as it
/// stands: `cat list | sh` must not permit `sh -c anything`.
std::vector<PermittedCommand> permitted_commands(const Strings& commands);

/// With a backslash before each of the special characters, for a CLI's rule or pattern.
std::string backslashed(std::string_view text, std::string_view special);

}  // namespace okstra::agents
