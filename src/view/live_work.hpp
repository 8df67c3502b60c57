#pragma once

#include "app/stop_run.hpp"
#include "app/worker_logs.hpp"
#include "view/printer.hpp"

namespace okstra::view {

/// The lines that `status` adds for a task's runs; none if there is no run, living or killed.
Strings liveness_as_text(const app::Liveness& liveness);

Value worker_as_json(const app::LiveWorker& worker);

Exit print(Printer& out, const app::Stopped& result);
Exit print(Printer& out, const app::WorkerLogs& result);

}  // namespace okstra::view
