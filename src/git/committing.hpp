#pragma once

#include <string>

#include "git/git.hpp"

namespace okstra::git {

// Commits and merges as the user would make them in a work tree, with their hooks. git does no
// housekeeping after them, which would take locks that other worktrees need.

struct CommitResult {
  ProcessResult process;
  std::string hook;           ///< The one that refused; empty if none did.
  int hook_exit = 0;          ///< Negative if git could not start it.
  bool read_changes = false;  ///< A hook asked git about files or their changes.

  [[nodiscard]] bool ok() const { return process.ok(); }
  [[nodiscard]] std::string output() const { return process.out + process.err; }
};

CommitResult commit_staged(const Git& git, const std::string& message);

/// The same without git's own look at every file, which only brings the index's times up to date.
/// Hooks get a copy of the index that hides all edits, so none may be one that stages or stashes.
CommitResult commit_without_refresh(const Git& git, const std::string& message);

/// Runs one hook, if it is there, in that folder or else at the top. A stash that it takes is put
/// back: with no change to stash, a hook's `git stash; ...; git stash pop` pops the user's.
CommitResult run_hook(const Git& git, const std::string& name, const Strings& arguments = {},
                      const Path& folder = {});

enum class MergeEnd { committed, left_open };

/// A conflict is left in place.
ProcessResult merge_into_work_tree(const Git& git, const Oid& commit, MergeEnd end,
                                   const std::string& message);

/// Whether a message has more than comments, and the diff that `git commit -v` puts below them.
bool has_words(const Git& git, const std::string& message);

/// Adds the committer's `Signed-off-by`, unless the message has it.
std::string with_signoff(const Git& git, const std::string& message);

/// Adds each "Key: value" whose key is not among the message's trailers.
std::string add_missing_trailers(const Git& git, const std::string& message,
                                 const Strings& trailers);

}  // namespace okstra::git
