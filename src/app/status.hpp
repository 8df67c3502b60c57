#pragma once

#include "app/context.hpp"
#include "app/lifecycle.hpp"
#include "app/live_work.hpp"
#include "stage/base_movement.hpp"
#include "team/last_sync.hpp"

namespace okstra::app {

enum class Approval { current, lapsed, none };
inline constexpr auto approval_names = names_of<Approval>("current", "lapsed", "none");

/// Where a task stands, and what to do next.
struct TaskStatus {
  Task task;
  TaskState state;
  Approval approval = Approval::none;
  bool verified = false;
  stage::BaseDistance distance;  ///< Only show_status() works it out.
  Lifecycle lifecycle;
  Liveness live;
  std::optional<team::LastSync> last_sync;
  NextStep next;
};

/// The tip of the result branch. After `clean` that is gone, and the log still knows its commit.
Oid last_result(Workspace& workspace, const Task& task, const TaskState& state);

TaskStatus read_status(Workspace& workspace, const Task& task);

/// Whether the stage has a worktree of its own in this clone.
bool has_worktree(const ledger::Progress& progress);

struct StatusRequest {
  std::string task;        ///< Empty for all.
  bool is_repeat = false;  ///< The warnings have been given already.
};

std::vector<TaskStatus> show_status(Context& context, const StatusRequest& request);

struct Synced {
  std::string remote;
  std::vector<TaskStatus> tasks;
  Exit exit = Exit::done;  ///< The gravest among the tasks that could not be used.
};

Synced sync_tasks(Context& context, const TaskRequest& request);

struct LogFile {
  std::string task;
  Path path;
  std::string bytes;
};

LogFile show_log(Context& context, const TaskRequest& request);

}  // namespace okstra::app
