#pragma once

#include "git/file_diffs.hpp"
#include "ledger/proof.hpp"
#include "stage/session.hpp"

namespace okstra::app {

/// The diff of one stage, as `git okstra diff` has it, or of the whole result.
struct PageChange {
  std::string stage;  ///< Empty for the result.
  std::vector<git::FileDiff> files;
  std::optional<ledger::Proof> proof;  ///< Its lines are those of this diff.
  std::string fault;                   ///< Why there is no diff, if there is none.
};

/// Those of the stages that have work, in plan order, less any that was folded into another.
/// The result comes last, if it has a proof and is more than the work of one stage.
std::vector<PageChange> page_changes(Session& session, const TaskState& state,
                                     const std::optional<ledger::Proof>& result_proof);

}  // namespace okstra::app
