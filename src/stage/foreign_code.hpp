#pragma once

#include <optional>
#include <string>

#include "ledger/workspace.hpp"

namespace okstra {

/// A warning if the environment leads into another checkout of this repository, through a search
/// path or a virtualenv. Tests in `worktree` would then run that checkout's code, and pass or fail
/// whatever the stage does.
std::optional<std::string> foreign_code_warning(Workspace& workspace, const Path& worktree);

}  // namespace okstra
