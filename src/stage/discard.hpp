#pragma once

#include <optional>
#include <string>

#include "git/file_copy.hpp"
#include "stage/session.hpp"

namespace okstra::stage {

/// What only a worktree has.
struct UnsavedWork {
  git::FileCopies uncommitted;
  std::map<std::string, std::string> staged;  ///< See git::only_in_index().
  git::FileCopies ignored;
};

/// Refuses if it is too much to retire.
UnsavedWork unsaved_work(Session& session, const Git& git);

/// The stages of the plan, and then those that only an earlier plan had.
Strings stages_of_all_plans(const TaskState& state);

/// The worktree that this clone has for a stage, whatever the log says of it.
std::optional<Path> worktree_of_stage(Session& session, const std::string& stage);

/// Refuses if discard_stage() would pull the ground from under someone, or could not keep
/// their work.
void check_can_discard(Session& session, const std::string& stage);

/// Ends what runs in a stage's worktree, and removes that and the stage's branch. All that only
/// they held is retired first, and the user is told where. What is gone already is passed over.
void discard_stage(Session& session, const std::string& stage);

/// The same for each stage that only an earlier plan had. It warns of one that cannot go.
void discard_former_stages(Session& session);

/// The place for a stage's worktree, unless it gets one from the pool.
Path named_worktree(Session& session, const std::string& stage);

}  // namespace okstra::stage
