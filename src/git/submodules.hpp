#pragma once

#include "git/git.hpp"

namespace okstra {

// A linked worktree's submodules keep their objects in its git directory, and go with it.

/// Clones and checks out a new worktree's submodules, and notes what came from their remotes.
void check_out_submodules(const Git& git);

/// The submodules whose tracked files differ from their commit, which is all that a tree holds of
/// them. `submodule.<name>.ignore` is obeyed.
Strings edited_submodules(const Git& git);

/// Where a submodule belongs, the folders that hold files but no repository. git never looks there.
Strings filled_placeholders(const Git& git);

/// Whether a submodule, checked out or not, has a commit that came from no remote and went to none.
/// The worktree's folder may be gone.
bool has_unpublished_submodule_commits(const Git& git, const Path& top, const Path& git_dir);

}  // namespace okstra
