#include "cli/commands.hpp"

namespace okstra::cli {

Command status_command() {
  const auto request = std::make_shared<app::StatusRequest>();
  return {.summary = "Show where each task stands, and what to do next",
          .example = "git okstra status --json",
          .parameters = {task_option(request->task),
                         {"--watch", "Keep showing it as it changes, until Ctrl-C"},
                         json_flag()},
          .run = [request](const Call& call) {
            if (!call.given.contains("--watch")) {
              return view::print(call.out, app::show_status(call.context, *request));
            }
            watch_statuses(call, *request);
            return Exit::done;
          }};
}

Command log_command() {
  return task_command(app::show_log, "Show a task's ledger", "git okstra log --task api/limit");
}

Command sync_command() {
  return task_command(app::sync_tasks, "Exchange the tasks' state with okstra.remote",
                      "git okstra sync");
}

}  // namespace okstra::cli
