#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ledger/task.hpp"
#include "plan/scope.hpp"

namespace okstra::ledger {

/// All that the commit gate has to know of a stage. It is kept in a small file while the stage is
/// started, so that a hook reads neither the plan nor the log; the file is safe to delete.
struct StageRules {
  std::string stage;
  std::string label;
  Status status = Status::started;  ///< One that another clone holds is released, as seen here.
  plan::Scope scope;
  plan::Gate gate = plan::Gate::scope;
  Strings post;
  plan::Shell shell = plan::Shell::sh;
  std::string elsewhere;  ///< Who last moved the stage, if that was in another clone.
  std::string branch;     ///< Empty in an older cache.
};

StageRules rules_of(const TaskState& state, std::string_view stage);

// A checksum file beside the cached rules has a hash of each, and the fingerprint of the log that
// they were made from. An entry counts only while both match.

/// From its file while the checksums match, else from the log.
StageRules read_gate_cache(const Task& task, std::string_view stage);

/// Whether that would spare the log.
bool has_gate_cache(const Task& task, std::string_view stage);

/// Caches the rules of just the stages that are started here. The caller holds the log's lock.
void write_gate_caches(const Task& task, const TaskState& state);

/// Notes in a worktree's git directory which stage it was made for.
void mark_worktree(const Path& git_dir, const StageName& name);
void unmark_worktree(const Path& git_dir);
std::optional<StageName> marked_stage(const Path& git_dir);

}  // namespace okstra::ledger
