#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "ledger/task.hpp"

namespace okstra::run {

// What this clone's runs are doing now, as they show it in the task's folder `live/`:
//
//     RUN.run          locked for as long as that process lives
//     RUN.N.work       a LiveRecord, for as long as that work goes on
//     either + .stop   asks the run to end, or to end that work
//
// Only the kernel's lock says that a run is alive. No process id is stored.

using WallTime = std::chrono::system_clock::time_point;

inline constexpr std::string_view run_extension = ".run";
inline constexpr std::string_view work_extension = ".work";
inline constexpr std::string_view stop_extension = ".stop";

/// A stage that a run drives, or a worker.
struct LiveRecord {
  Strings stages;
  std::string step;  ///< As it is shown: "testing".
  std::int64_t started_ms = 0;
  /// For a worker, the row that the ledger will get, as far as it is known. While the worker
  /// waits to be started again, it is that of the last try. No two dispatches share a `log`.
  std::optional<ledger::Dispatched> dispatch;

  [[nodiscard]] WallTime started() const { return WallTime(std::chrono::milliseconds(started_ms)); }
};

struct FoundWork : LiveRecord {
  Path file;  ///< Also the name of the job that its worker's processes belong to.
};

struct LiveState {
  std::vector<Path> runs;
  std::vector<Path> dead_runs;
  std::vector<FoundWork> work;  ///< Of living runs, oldest first.
  std::vector<FoundWork> lost;  ///< Of runs that were killed.
};

Path live_folder(const Task& task);

/// The file whose presence asks that run or that work to end. It holds the directive, if any.
Path stop_request(const Path& file);

/// It waits for nothing and writes nothing.
LiveState read_live(const Task& task);

void write_live_record(const Path& file, const LiveRecord& record);

/// The file of a dispatch's output; nothing if the row names none inside the state directory.
std::optional<Path> output_of(const Task& task, const ledger::Dispatched& dispatch);

/// When that file last grew; nothing if it is empty or missing.
std::optional<WallTime> last_output(const Path& output);

}  // namespace okstra::run
