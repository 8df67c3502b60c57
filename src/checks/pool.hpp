#pragma once

#include <optional>
#include <vector>

#include "git/workspace.hpp"
#include "ledger/task.hpp"
#include "util/lock.hpp"

namespace okstra::checks {

// A task's pool: the worktrees `worktree-1`, `worktree-2`... which pass between the stages of a
// run, its reviewers and its proofs. They never move, because installed dependencies and build
// output name their own folder. Only ignored files pass from one holder to the next.
//
// A stage holds one for as long as the ledger says so, and anyone else by its lock. An idle one is
// detached, and has a note of its commit. One that has no holder and no note was left by a crash.

bool is_pooled(const Path& worktree);

std::vector<Path> pool_of(Workspace& workspace, const Task& task);

/// Nobody else gets the worktree while this lives.
struct PoolClaim {
  Path path;
  Lock lock;
};

/// An idle worktree, now detached at the commit, or else a place for a new one. It is still idle
/// until its holder says otherwise. Nothing if worktrees are not to be reused for that commit.
std::optional<PoolClaim> claim_from_pool(Workspace& workspace, const Task& task, const Oid& commit);

/// Keeps others from claiming it.
Lock lock_pooled(const Task& task, const Path& worktree);

/// Nothing if someone holds it.
std::optional<PoolClaim> claim_if_free(const Task& task, const Path& worktree);

/// Why the claimed worktree may be neither reused nor removed; empty if it may.
std::string reason_to_leave(Workspace& workspace, const TaskState& state, const Git& worktree);

/// Comes before its holder changes anything.
void mark_busy(const Git& worktree);

/// Whether a stage's worktree can go back once the stage is done. It ends the stage's processes, to
/// see whether any other is at work there.
bool can_return_to_pool(Workspace& workspace, const Git& worktree);

/// For a worktree whose files are those of the commit. It no longer belongs to any stage.
void return_to_pool(const Git& worktree, const Oid& commit);

/// The same for one in which nothing is worth keeping. If it cannot be put right, it is removed.
void reset_and_return(Workspace& workspace, const Git& worktree, const Oid& commit);

}  // namespace okstra::checks
