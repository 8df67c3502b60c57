#pragma once

#include "checks/worktrees.hpp"
#include "stage/reserve.hpp"
#include "stage/session.hpp"

namespace okstra::stage {

/// Makes a reserved stage's worktree ready to work in, and returns its path: its files, its
/// context, and then the plan's setup and the stage's `pre` commands. What is done is not repeated.
Path prepare_stage(Session& session, const Reservation& reservation, Commands commands);

/// A stage's worktree, or an error that says how to get it back.
Git open_worktree(Session& session, const ledger::Started& start);

/// A worktree on the branch of a done stage whose own has gone back to the pool. None of the plan's
/// commands runs in it.
Git visit_done_stage(Session& session, const TaskState& state, const std::string& stage);

}  // namespace okstra::stage
