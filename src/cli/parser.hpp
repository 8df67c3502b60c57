#pragma once

#include <string_view>
#include <vector>

#include "cli/command.hpp"

namespace okstra::cli {

/// A command by its name. Describing all of them would take longer than a hook may.
struct Listing {
  std::string_view name;
  Command (*describe)();
};

/// Runs the command that the words name, or answers `-h` and `--version`. Flags of `run` with no
/// command before them mean `run`.
Exit parse_and_run(const std::vector<Listing>& commands, Strings words);

}  // namespace okstra::cli
