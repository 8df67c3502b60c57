#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ledger/task.hpp"
#include "plan/scope.hpp"

namespace okstra {

/// All that the commit gate has to know of a stage. It is kept in a small file while the stage is
/// started, so that a hook reads neither the plan nor the log; the file is safe to delete.
struct Card {
  std::string stage;
  std::string label;
  Status status = Status::started;
  Scope scope;
  Gate gate = Gate::scope;
  Strings post;
};

Card card_of(const TaskState& state, std::string_view stage);

/// From its file, else from the log.
Card read_card(const Task& task, std::string_view stage);
void write_card(const Task& task, const Card& card);
void remove_card(const Task& task, std::string_view stage);

/// Notes in a worktree's git directory which stage it was made for.
void mark_worktree(const Path& git_dir, const StageName& name);
std::optional<StageName> marked_stage(const Path& git_dir);

}  // namespace okstra
