#pragma once

#include <map>
#include <utility>

#include "git/workspace.hpp"
#include "ledger/state.hpp"

namespace okstra::stage {

/// Answers as is_result_merged() does, for a caller that asks about many tasks again and again. It
/// remembers in which commit it has found some work, and believes that for as long as the base
/// branch descends from that commit. Nothing may be deleted on its word.
class MergedWork {
 public:
  explicit MergedWork(Workspace& workspace) : workspace_(workspace) {}

  bool holds_result(const TaskState& state, const Oid& result);

  /// Keeps what it has learnt for the next process, if it can. Several threads may do so at once.
  void save() const;

 private:
  using Findings = std::map<Oid, Oid>;  ///< From the tip of some work to a commit that has it.

  bool holds(const ledger::Approved& approval, const Oid& tip);
  const std::vector<Oid>& targets_of(const ledger::Approved& approval);
  bool descends(const Oid& target, const Oid& earlier);

  Workspace& workspace_;
  std::optional<Findings> known_;
  Findings news_;
  std::map<std::pair<std::string, bool>, std::vector<Oid>> targets_;
  std::map<std::pair<Oid, Oid>, bool> descents_;
};

}  // namespace okstra::stage
