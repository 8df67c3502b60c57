#include "cli/commands.hpp"
#include "cli/run_flags.hpp"

namespace okstra::cli {

Command integrate_command() {
  const auto request = std::make_shared<app::IntegrateRequest>();
  return {.summary = "Merge the done stages into the task's result branch",
          .example = "git okstra integrate --verify",
          .parameters = {{"--verify", "Then verify the result", request->verify},
                         task_option(request->task),
                         json_flag()},
          .run = calling(app::integrate, request)};
}

Command verify_command() {
  return task_command(app::verify, "Run every check on the result, and audit its reviews",
                      "git okstra verify");
}

Command clean_command() {
  const auto request = std::make_shared<app::CleanRequest>();
  return {.summary = "Remove finished worktrees and merged branches",
          .example = "git okstra clean --dry-run",
          .parameters = {{"-n,--dry-run", "Only show the list", request->dry_run},
                         {"--all", "Clean up after every task", request->all},
                         task_option(request->task),
                         json_flag()},
          .run = calling(app::clean, request)};
}

Command handoff_command() {
  const auto request = std::make_shared<app::HandoffRequest>();
  return {.summary = "Draft a task's pull requests, and with --publish open them",
          .example = "git okstra handoff --history linear --branch rate-limit --publish",
          .parameters = combined({{task_option(request->task)},
                                  handoff_parameters(request->options),
                                  worker_parameters(request->workers),
                                  {json_flag()}}),
          .run = calling(app::hand_off, request)};
}

}  // namespace okstra::cli
