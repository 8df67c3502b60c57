#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ledger/state.hpp"
#include "ledger/workspace.hpp"

namespace okstra {

/// What a stage itself has done: its net difference, less what came from the base branch or from
/// done stages.
struct OwnChanges {
  std::vector<Commit> commits;  ///< Newest first.
  /// The tree that there would be without the stage's work: its base, merged with whatever else it
  /// has taken in.
  Oid baseline;
  Strings paths;
};

/// The commits that are nobody's work in progress: the stage's base, the base branch and its
/// upstream, and the heads of the other done stages.
std::vector<Oid> settled_tips(Workspace& workspace, const TaskState& state, std::string_view stage);

/// For `tree`, as if it were committed with `tips` for parents.
OwnChanges own_changes(Workspace& workspace, const TaskState& state, std::string_view stage,
                       const std::vector<Oid>& tips, const Oid& tree);

/// The parents of these commits that are not among them.
std::vector<Oid> boundary_of(const std::vector<Commit>& commits);

}  // namespace okstra
