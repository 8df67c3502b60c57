#include "cli/handoff.hpp"
#include "cli/commands.hpp"
#include "cli/session.hpp"

namespace okstra::cli {

Command handoff_command() {
  return {.name = "handoff",
          .summary = "Draft a verified task's pull requests, and with --publish open them",
          .example = "git okstra handoff --stages 1,2 --publish",
          .parameters = combined({{task_option()}, handoff_parameters(), {json_flag()}}),
          .run = [](const Arguments& arguments) {
            auto session = open_session(arguments);
            return run_handoff(session, arguments);
          }};
}

}  // namespace okstra::cli
