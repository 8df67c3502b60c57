#pragma once

#include <string>
#include <vector>

#include "app/live_work.hpp"

namespace okstra::app {

struct StopRequest {
  std::string task;
  std::string stage;      ///< Empty for the whole run.
  std::string directive;  ///< The stage's worker starts again with these words.
};

struct Stopped {
  std::string task;  ///< Empty if nothing runs, and no task was named.
  std::string stage;
  bool had_run = false;
  bool has_stopped = false;  ///< False if there was nothing to stop.
  bool has_restarted = false;
  std::vector<ledger::Dispatched> workers;  ///< Those that were at work.
  std::vector<ledger::Dispatched> orphans;  ///< Those that had outlived a killed run.
};

/// Returns once the work has ended. A directive that reaches nobody is refused.
Stopped stop_run(Context& context, const StopRequest& request);

}  // namespace okstra::app
