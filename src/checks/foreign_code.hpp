#pragma once

#include "git/index.hpp"
#include "git/workspace.hpp"

namespace okstra::checks {

// Tests that load code from another checkout of the repository pass or fail whatever this one
// holds. Another checkout is any other worktree, or another clone.

/// For checks that have no worktree yet: the paths in them that lead to a checkout, or to a build
/// folder that all worktrees would share.
Strings foreign_path_warnings(Workspace& workspace, const Strings& commands);

/// Those, and every variable, link and editable install that leads from this worktree to another.
/// What has just been found to be `unstaged` saves a search.
Strings foreign_code_warnings(Workspace& workspace, const Git& worktree, const Variables& variables,
                              const Strings& commands, const git::Unstaged& unstaged = {});

/// A warning if tracked files hold the path of the user's checkout. It reads every file.
Strings checkout_path_warnings(const Git& worktree, const Path& checkout);

}  // namespace okstra::checks
