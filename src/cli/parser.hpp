#pragma once

#include <vector>

#include "cli/command.hpp"

namespace okstra::cli {

/// Runs the command that the words name, or answers `-h` and `--version`. Flags of `run` with no
/// command before them mean `run`.
Exit parse_and_run(const std::vector<Command>& commands, Strings words);

}  // namespace okstra::cli
