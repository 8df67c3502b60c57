#pragma once

#include <vector>

#include "cli/command.hpp"

namespace okstra::cli {

// Each is defined in the file of its name under commands/.
Command init_command();
Command uninstall_command();
Command doctor_command();
Command plan_command();
Command validate_command();

/// Every command, in the order of the help, a group before its subcommands.
std::vector<Command> all_commands();

}  // namespace okstra::cli
