#pragma once

#include <optional>
#include <string>
#include <vector>

#include "git/staged.hpp"
#include "git/status.hpp"
#include "git/unstaged.hpp"

namespace okstra::git {

// The index and the work tree, through git itself. Lists of paths are relative to the top, and go
// to git on its standard input, so any name and any number of them is safe.

/// Stages the edits, and those untracked files that the caller has left in the list.
void stage_changes(const Git& git, const Unstaged& unstaged);

/// Gives the index and the tracked files, which are those of one commit, the content of another.
void switch_tree(const Git& git, const Oid& from, const Oid& to);

/// Fills a worktree that add_worktree() made: all its files, whatever the sparse settings,
/// through filters, and its submodules.
/// It finishes an interrupted attempt, and leaves the files of a filled worktree alone.
void check_out(const Git& git);

/// Writes the tracked files that a sparse checkout, or a skip-worktree mark, has left out.
void check_out_skipped_files(const Git& git);

/// Discards every change to HEAD, the index and the tracked files of a detached worktree, and
/// returns the paths that differed from the commit.
Strings reset_tracked_files(const Git& git, const Oid& commit);

/// Puts a detached worktree at the commit, with the tree in its index and its files.
void stage_tree(const Git& git, const Oid& commit, const Oid& tree);

/// Gives these sorted paths, whose files are gone, the commit's content in the index and on disk.
void restore_paths(const Git& git, const Oid& commit, const Strings& paths);

/// Gives these paths HEAD's content in the index.
void unstage_paths(const Git& git, const Strings& paths);

/// Writes those of the paths that the tree has below a folder, as a checkout would, and leaves the
/// index alone.
void write_from_tree(const Git& git, const Oid& tree, const Strings& paths, const Path& folder);

/// Copies the ignored files that `.worktreeinclude` in `from` lists, where `to` lacks them.
Strings copy_included_files(const Git& from, const Path& to);

}  // namespace okstra::git
