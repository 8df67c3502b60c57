#pragma once

#include <optional>
#include <string>
#include <vector>

#include "git/repository.hpp"

namespace okstra::git {

// The `worktrees` folder of a repository, as gitrepository-layout(5) describes it. Neither git nor
// libgit2 copes with an entry that a crash left half made, so it is read and cleared here.

/// The main worktree (unless bare), then the linked ones whose entries are whole.
std::vector<Worktree> registered_worktrees(const Git& git);

/// The worktree that okstra made at a real path, found without reading the other entries. Nothing
/// if there is none, or if the folder has come to belong to another entry.
std::optional<Worktree> worktree_made_at(const Git& git, const Path& path);

/// Those of them that have the branch checked out. None has "".
std::vector<Worktree> worktrees_on(const Git& git, const std::string& branch);

/// The repository whose top is that very folder, and not one above it.
std::optional<Git> repository_at(const Host& host, const Path& top);

/// What the folder's `.git` file leads to, as it is written there; nothing if it has no such file.
std::optional<std::string> git_dir_link(const Path& folder);

/// Whether git can work in it: its folder is there, and still leads back to its entry.
bool is_usable(const Worktree& worktree);

/// Whether okstra added it, and never got as far as checking its files out.
bool is_unfilled(const Worktree& worktree);

/// Removes an entry in such a way that what a crash leaves of it is no longer an entry.
void unregister_worktree(const Git& git, const Path& git_dir);

/// Where a new worktree and its entry go.
struct WorktreePaths {
  Path path;
  Path git_dir;
  /// git names an entry after its folder, so it makes the worktree here, and then moves it.
  Path staging;
};

/// Makes way for a worktree: clears what earlier attempts left, and makes the parent folder.
/// Refuses a path that holds anything else.
WorktreePaths clear_worktree_paths(const Git& git, const Path& path);

/// Whether a folder holds more than the `.git` file that an unfilled worktree has.
bool holds_files(const Path& folder);

}  // namespace okstra::git
