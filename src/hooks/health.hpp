#pragma once

#include "git/git.hpp"

namespace okstra::hooks {

/// Nothing if okstra's gates will really run in that worktree. Otherwise one sentence, with the
/// cause and the repair.
std::optional<std::string> hook_trouble(const Git& worktree);

/// The same, but nothing where the hooks were never installed. It also tells of a move of the
/// repository, which costs only the other worktrees their hooks.
std::optional<std::string> hook_lapse(const Git& worktree);

/// Whether git can run no hook but okstra's own, which change no file.
bool has_only_gates(const Location& location, const Config& config);

/// A hook that git 2.54 and later run from `hook.<name>.command`, before the one in the folder.
struct ConfiguredHook {
  std::string hook;
  std::string name;
  std::string command;
};

struct HookChain {
  std::string hook;
  std::vector<Path> programs;  ///< In the order that they run.
};

/// What git will really run in one worktree.
struct HookReport {
  Path worktree;
  Path folder;  ///< Where git looks; empty if the worktree cannot be used.
  std::vector<ConfiguredHook> configured;
  std::vector<HookChain> chains;
  Strings warnings;
  std::optional<std::string> trouble;  ///< As hook_trouble().
};

/// One for each worktree, or for the repository itself if it has none.
std::vector<HookReport> report_hooks(const Git& git);

}  // namespace okstra::hooks
