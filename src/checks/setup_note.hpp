#pragma once

#include <vector>

#include "git/git.hpp"

namespace okstra::checks {

/// What a worktree of the pool remembers of its last setup.
struct SetupNote {
  /// Stands for the command. Empty if what it made is not to be relied on.
  std::string command;
  /// The commit that it ran on, and those that have been worked on here since.
  std::vector<Oid> commits;
  Strings made;  ///< The ignored files and folders that setups have made here.
};

SetupNote read_setup_note(const Git& worktree);
void write_setup_note(const Git& worktree, const SetupNote& note);

/// The next holder of the worktree runs the setup, whatever has changed.
void distrust_setup(const Git& worktree);

}  // namespace okstra::checks
