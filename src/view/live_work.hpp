#pragma once

#include "app/live_work.hpp"
#include "text/value.hpp"

namespace okstra::view {

/// The lines that `status` adds for a task's runs; none if there is no run, living or killed.
Strings liveness_as_text(const app::Liveness& liveness);

Value worker_as_json(const app::LiveWorker& worker);

}  // namespace okstra::view
