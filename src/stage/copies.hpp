#pragma once

#include "ledger/task.hpp"
#include "stage/approve.hpp"

namespace okstra {

// The ignored files that a plan's `copy-ignored` names. They may hold secrets, so they follow the
// same yes as the plan's commands.

/// Those that a yes would agree to.
Strings copies_to_approve(const PendingApproval& pending);

/// Those that someone in this clone has agreed to.
Strings approved_copies(const Task& task, const TaskState& state);

void copy_to_worktree(const Strings& paths, const Path& origin, const Git& worktree);

}  // namespace okstra
