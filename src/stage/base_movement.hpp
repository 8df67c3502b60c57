#pragma once

#include <functional>

#include "git/merge.hpp"
#include "git/workspace.hpp"
#include "ledger/state.hpp"

namespace okstra::stage {

/// Where a task's work counts as merged: its base branch and that one's upstream, or else HEAD.
std::vector<Oid> merge_targets(Workspace& workspace, const ledger::Approved& approval);
bool is_merged_into_base(Workspace& workspace, const ledger::Approved& approval, const Oid& tip);

/// The same for the whole result, which also counts if its pull request was merged with more on
/// top.
bool is_result_merged(Workspace& workspace, const TaskState& state, const Oid& result);
/// The same, with another's answers for is_merged_into_base().
bool is_result_merged(Workspace& workspace, const TaskState& state, const Oid& result,
                      const std::function<bool(const Oid&)>& is_in_base);

/// Merges a commit of the base branch, and knows a squash of the task's own stages in it.
git::MergedTree merge_base_in(Workspace& workspace, const TaskState& state, const Oid& ours,
                              const Oid& base);

/// The plan, and what okstra writes of the task. No check depends on them.
bool is_okstras_file(const ledger::Approved& approval, const std::string& path);

/// A warning if the task's base branch, or its upstream, has changes that `result` lacks: what
/// passed on the result was not tested with them. None once the result is merged there, nor for
/// changes to the plan and to okstra's own folder.
std::optional<std::string> base_movement(Workspace& workspace, const TaskState& state,
                                         const Oid& result);

/// The tip of the base branch, or of its upstream if that is ahead. Nothing if neither has moved
/// on from the task's base.
std::optional<Oid> newest_base(Workspace& workspace, const ledger::Approved& approval);

/// How the task stands to newest_base().
struct BaseDistance {
  std::string branch;
  std::size_t behind = 0;  ///< In commits.
  Strings conflicts;       ///< The files that a merge would leave unresolved.
};

/// `result` may be empty. One that is merged is not behind.
BaseDistance base_distance(Workspace& workspace, const TaskState& state, const Oid& result);

/// "main", or "origin/main"
std::string base_branch_name(const std::string& ref);

}  // namespace okstra::stage
