#pragma once

#include "app/context.hpp"
#include "app/next_step.hpp"

namespace okstra::app {

// What a person who works by hand types next. Each step works as it is shown, wherever in the
// repository it is pasted, and leaves the shell in the folder where the work goes on.

/// The step that commits and finishes a started stage, and goes on from there.
NextStep step_to_finish(const std::string& task, const Stage& stage);

/// The step that `status` names, in that form.
NextStep step_by_hand(Session& session);

/// The same after a verification, which may have failed.
NextStep step_after(Session& session, const ledger::Verified& outcome);

/// The stage to go on with: the first that is ready, else one that was started here by hand. Empty
/// if there is none.
std::string stage_to_go_on_with(const TaskState& state);

/// Whether a done stage lacks a review that verification would ask for.
bool awaits_review(const TaskState& state);

}  // namespace okstra::app
