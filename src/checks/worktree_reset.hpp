#pragma once

#include "git/file_copy.hpp"
#include "git/workspace.hpp"

namespace okstra::checks {

// Giving a worktree exactly the files of a commit, and leaving alone what git ignores.

/// How a worktree differs from a commit.
struct WorktreeChanges {
  bool has_moved = false;  ///< HEAD is elsewhere, or a merge, a rebase or the like is under way.
  Strings tracked;
  Strings untracked;
};

WorktreeChanges changes_from(const Git& worktree, const Commit& commit);

/// The files at or below those ignored paths that neither a build nor `origin` could give again.
/// Nothing if they are too much to retire.
std::optional<git::FileCopies> hand_made_among(const Git& worktree, const Strings& ignored,
                                               const Path& origin);

/// Also removes the files that a .gitignore among them has hidden.
void remove_untracked(const Git& worktree, Strings paths);

/// Takes a detached worktree with no changes from one commit to another. Returns false if it
/// removed a file that used to be ignored.
bool switch_files(Workspace& workspace, const Git& worktree, const Oid& from, const Oid& to);

/// Returns false if something is left that differs from the commit.
bool discard_changes(const Git& worktree, const Commit& commit);

}  // namespace okstra::checks
