#include "cli/approval.hpp"
#include "cli/commands.hpp"
#include "cli/session.hpp"
#include "cli/terminal.hpp"
#include "stage/amend.hpp"
#include "util/json.hpp"

namespace okstra::cli {
namespace {

Exit approve(const Arguments& arguments) {
  Workspace workspace(Git::here());
  const auto pending =
      prepare_approval(workspace, approval_request(arguments, arguments.value("FILE")));
  approve_with_consent(workspace, pending, arguments);
  auto session = session_for(std::move(workspace), pending.task);
  refresh_contexts(session);
  const auto key = pending.task.key().text();
  if (arguments.has("--json")) {
    answer_json(
        versioned({{"task", key}, {"snapshot", pending.row.snapshot}, {"base", pending.row.base}}));
    return Exit::done;
  }
  answer(fmt::format("{} is {}approved: {}", key, pending.is_recorded ? "already " : "",
                     counted(pending.snapshot.plan.stages.size(), "stage")));
  narrate("next: git okstra run, or by hand: cd \"$(git okstra stage start)\"");
  return Exit::done;
}

}  // namespace

Command approve_command() {
  return {.name = "approve",
          .summary = "Show the commands that a plan will run, ask, and snapshot it",
          .example = "git okstra approve plan.md",
          .parameters =
              combined({{{.names = "FILE", .help = "A Stage Map or a tasks.md", .required = true}},
                        approval_parameters(),
                        {{"--try", "Run the setup and the suite once in a scratch worktree first"},
                         json_flag()}}),
          .run = approve};
}

}  // namespace okstra::cli
