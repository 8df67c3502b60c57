#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "app/context.hpp"
#include "run/live/records.hpp"

namespace okstra::app {

struct LiveWorker {
  ledger::Dispatched dispatch;  ///< As far as it is known.
  std::string step;
  Path log;  ///< While it waits to be started again, that of its last try.
  std::chrono::milliseconds elapsed{};
  std::optional<std::chrono::milliseconds> idle;  ///< Nothing until it has printed something.
  std::string last_activity;                      ///< One line.
  /// These two count the earlier dispatches in the same role on the same stages too.
  std::int64_t tokens = 0;
  std::optional<double> cost_usd;

  [[nodiscard]] bool belongs_to(const std::string& stage) const {
    return dispatch.stages == Strings{stage};
  }
};

/// A stage that a run is busy with and no worker is, as while its tests run.
struct BusyStage {
  std::string id;
  std::string step;
  std::chrono::milliseconds elapsed{};
};

/// What this clone's runs are doing for a task.
struct Liveness {
  bool is_running = false;
  bool was_killed = false;  ///< A run died in a dispatch, whose processes may be running still.
  std::vector<LiveWorker> workers;
  std::vector<BusyStage> stages;
};

Liveness read_liveness(const Task& task, const TaskState& state);

/// The task that `key` names, or that of this stage worktree, or the only one with a run, living or
/// killed. Else it is as for other commands, except that a sole task needs no plan.
Task task_to_watch(Context& context, const std::string& key);

}  // namespace okstra::app
