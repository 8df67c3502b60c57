#pragma once

#include "cli/command.hpp"

namespace okstra::cli {

/// The heading under which `git okstra -h` lists a command.
enum class Section { every_day, plans, results, setting_up, plumbing };

/// A command by its name. Describing all of them would take longer than a hook may.
struct Listing {
  std::string_view name;
  Command (*describe)();
  Section section = Section::every_day;  ///< A subcommand has none of its own.
};

struct Subcommand {
  std::string word;
  std::string summary;
  Section section;
};

/// Whether it is a flag of `run`, with no command before it.
bool means_run(std::string_view first_word);

/// Takes the longest run of leading words that names a command. With none, the command is
/// `git okstra` itself.
Command take_command(const std::vector<Listing>& commands, Strings& words);

std::vector<Subcommand> subcommands_of(const Command& group, const std::vector<Listing>& commands);

/// Runs the command that the words name, or answers `-h` and `--version`. Flags of `run` with no
/// command before them mean `run`.
Exit parse_and_run(const std::vector<Listing>& commands, Strings words, const Host& host,
                   Terminal& terminal, view::Printer& out);

}  // namespace okstra::cli
