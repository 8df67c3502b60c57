#pragma once

#include <optional>
#include <string>

#include "run/live/records.hpp"
#include "stage/session.hpp"
#include "util/signals.hpp"

namespace okstra::run {

/// From now until this process exits, other processes see it as a run of the task, and a request
/// to stop it acts as SIGTERM does. The first call clears up after the task's killed runs.
void announce_run(Session& session);

/// Whether such a request has come.
bool was_asked_to_stop();

/// Shows a piece of this run's work to other processes for as long as this object lives. A request
/// to stop it throws Cancelled in the thread that made it.
class LiveWork {
 public:
  LiveWork(Session& session, Strings stages);
  LiveWork(const LiveWork&) = delete;
  LiveWork& operator=(const LiveWork&) = delete;
  ~LiveWork();

  /// Its time counts from now.
  void begin(std::string step, std::optional<ledger::Dispatched> dispatch = {});
  void update(ledger::Dispatched dispatch);

  /// The job by which `stop` finds its worker's processes, should the run be killed.
  [[nodiscard]] std::string job() const { return file_; }

  /// Tells `stop` that the work has ended. Gives the directive, which is empty for a plain stop, or
  /// nothing if this work was not asked to stop.
  std::optional<std::string> accept_stop();

 private:
  Path file_;
  LiveRecord record_;
  CancelScope cancellation_;
};

/// What ends a stage's work after a plain `stop STAGE`.
Error stopped_on_request(std::string_view subject);

}  // namespace okstra::run
