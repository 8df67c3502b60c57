#pragma once

#include <functional>
#include <string_view>

#include "ledger/carry.hpp"
#include "ledger/task.hpp"
#include "ledger/workspace.hpp"
#include "util/user.hpp"

namespace okstra {

/// A worktree's ignored context folder, and the file in it that OKSTRA_CONTEXT names.
inline constexpr std::string_view context_folder = ".okstra/context";
inline constexpr std::string_view context_file = ".okstra/context/context.md";

/// The documents that stages call for, which the folder with the templates writes.
struct Paperwork {
  std::function<void(const Task&, const TaskState&, const Stage&, const Path& worktree)> context;
  std::function<void(const Task&, const TaskState&, const Carry&)> pull_request;
};

/// One thread's work on one task.
struct Session {
  Workspace workspace;
  Task task;
  User* user;
  Paperwork paperwork;

  Transaction begin() { return {task, workspace.identity()}; }
  void record(Event event) { begin().record(std::move(event)); }

  /// The same, for another thread.
  [[nodiscard]] Session fork() const { return {Workspace(workspace.git()), task, user, paperwork}; }
};

/// Refuses `deed` in a process that a worker started: some things only a person may decide.
void forbid_to_workers(std::string_view deed);

/// The right to move a stage on, which a `run` holds while it drives it. Refuses if it is taken.
Lock hold_stage(const Task& task, std::string_view stage);
std::optional<Lock> try_hold_stage(const Task& task, std::string_view stage);

}  // namespace okstra
