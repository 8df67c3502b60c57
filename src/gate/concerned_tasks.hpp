#pragma once

#include <vector>

#include "gate/push_gate.hpp"
#include "ledger/task.hpp"

namespace okstra {

/// A task of which a push may hold some stage's commits.
struct ConcernedTask {
  Task task;
  std::vector<Ref> branches;  ///< Those of its stages.
};

/// Leaves out, without loading them, the tasks that have no stage branch, that no ref or trailer of
/// the push names, and whose log names none of its commits. Nothing else ties a commit to a stage.
std::vector<ConcernedTask> concerned_tasks(Workspace& workspace, const Outgoing& outgoing,
                                           const std::vector<Commit>& commits);

}  // namespace okstra
