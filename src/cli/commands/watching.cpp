#include "cli/commands.hpp"
#include "util/signals.hpp"

namespace okstra::cli {
namespace {

Exit show_logs(const Call& call, const app::LogsRequest& request) {
  constexpr std::chrono::milliseconds pause(100);
  app::LogsReader reader(call.context, request);
  auto logs = reader.read();
  if (!request.follow || reader.is_over() || !logs.parts.empty()) {
    view::print(call.out, logs);
  }
  try {
    while (request.follow && !reader.is_over() && is_still_read(pause)) {
      if (logs = reader.read(); !logs.parts.empty()) {
        view::print(call.out, logs);
      }
    }
  } catch (const Interrupted&) {  // NOLINT(bugprone-empty-catch): Ctrl-C only ends the following
  }
  return Exit::done;
}

}  // namespace

Command logs_command() {
  const auto request = std::make_shared<app::LogsRequest>();
  return {.summary = "Show what the workers say and do",
          .example = "git okstra logs 2 -f",
          .parameters = {{"STAGE", "Only this stage's workers", request->stage},
                         {"-f,--follow", "Keep showing it until the work ends", request->follow},
                         task_option(request->task),
                         json_flag()},
          .run = handling(show_logs, request)};
}

Command stop_command() {
  const auto request = std::make_shared<app::StopRequest>();
  return {.summary = "End a stage's worker or the whole run, and keep the edits",
          .example = "git okstra stop 2 --directive \"Use the existing parser\"",
          .parameters = {{"STAGE", "Only this stage; the others go on", request->stage},
                         {.names = "--directive",
                          .help = "Start the stage's worker again with these words",
                          .target = paragraphs(request->directive),
                          .value = "TEXT",
                          .repeats = true},
                         task_option(request->task),
                         json_flag()},
          .run = calling(app::stop_run, request)};
}

}  // namespace okstra::cli
