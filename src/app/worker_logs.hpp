#pragma once

#include <map>
#include <string>
#include <vector>

#include "agents/transcript.hpp"
#include "app/live_work.hpp"

namespace okstra::app {

struct LogsRequest {
  std::string task;
  std::string stage;  ///< Empty for all of the task's workers.
  bool follow = false;
};

/// A stretch of one dispatch's output.
struct LogPart {
  ledger::Dispatched dispatch;  ///< It has an outcome if this is its last part.
  Path log;
  agents::Entries entries;
  bool continues = false;  ///< The part before it was of the same dispatch.
};

struct WorkerLogs {
  std::string task;
  std::vector<LogPart> parts;
};

/// Reads what this clone's workers have printed: those that have ended, and then the live ones.
class LogsReader {
 public:
  LogsReader(Context& context, LogsRequest request);

  /// All that is new since the last call.
  WorkerLogs read();

  /// Whether the last read() has left nothing to wait for: the run has ended, or has left the
  /// stage.
  [[nodiscard]] bool is_over() const { return is_over_; }

 private:
  struct Place {
    agents::Transcript transcript;
    std::uintmax_t offset = 0;
    bool is_closed = false;
  };

  [[nodiscard]] bool is_wanted(const Strings& stages) const;
  [[nodiscard]] std::vector<ledger::Dispatched> dispatches(const TaskState& state,
                                                           const run::LiveState& live) const;
  void note_whether_over(const TaskState& state, const run::LiveState& live);
  std::optional<LogPart> read_part(const ledger::Dispatched& dispatch);

  LogsRequest request_;
  Task task_;
  std::map<Path, Place> places_;
  Path last_read_;
  bool has_seen_stage_ = false;
  bool is_over_ = false;
};

}  // namespace okstra::app
