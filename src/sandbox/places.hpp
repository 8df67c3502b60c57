#pragma once

#include "git/workspace.hpp"
#include "sandbox/policy.hpp"

namespace okstra::sandbox {

/// Where things are on this machine, for one of the worktrees under `worktrees_folder`. It makes
/// the folders that are to be written to, since a confined process cannot.
Places find_places(Workspace& workspace, Level level, const Location& worktree,
                   const Path& worktrees_folder);

/// Those of the paths that exist. One may start with "~" or a "$VARIABLE", and is left out if that
/// is not set. One that ends with a slash is made, if its parent is there.
Paths known_paths(const Host& host, const Strings& paths);

/// The paths of a setting that names one in each value. A missing one is made, as a folder. A
/// relative one lies in the worktree.
Paths writable_paths(const Config& config, const std::string& key, const Path& worktree);

}  // namespace okstra::sandbox
