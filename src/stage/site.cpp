#include "stage/site.hpp"

#include <fcntl.h>

#include "gate/hook_install.hpp"
#include "ledger/snapshot.hpp"
#include "stage/worktree.hpp"
#include "util/clock.hpp"
#include "util/error.hpp"

namespace okstra {
namespace {

constexpr std::int64_t default_seconds = 1800;
constexpr std::size_t lines_shown = 20;

ProcessResult run_logged(const Site& site, const std::string& command) {
  Descriptor::open(site.log, O_WRONLY | O_CREAT | O_APPEND)
      .write_all(fmt::format("[{}] $ {}\n", timestamp(), command));
  return run_process({.arguments = shell_arguments(command),
                      .directory = site.directory,
                      .variables = site.variables,
                      .time_limit = site.time_limit,
                      .output_limit = 256 * mebibyte,
                      .log = site.log,
                      .merge_output = true,
                      .job = site.job()});
}

}  // namespace

Site make_site(Workspace& workspace, const Task& task, const Git& worktree,
               std::string_view stage) {
  const auto& top = worktree.location().top;
  auto variables = without_repository_variables();
  variables["OKSTRA_TASK"] = task.key().text();
  variables["OKSTRA_STAGE"] = stage;
  variables["OKSTRA_CONTEXT"] = top / context_file;
  variables["OKSTRA_PORT"] = std::to_string(reserve_ports(workspace, worktree));
  return {.directory = top,
          .variables = std::move(variables),
          .log = task.output_path(top.filename().native()),
          .time_limit = std::chrono::seconds(
              workspace.config().positive("okstra.commandTimeout", default_seconds))};
}

Site consented_site(Session& session, const TaskState& state, const Git& worktree,
                    std::string_view stage) {
  require_consent(session.task, state.approved());
  return make_site(session.workspace, session.task, worktree, stage);
}

std::vector<CommandRun> run_commands(const Site& site, const Strings& commands,
                                     std::string_view kind) {
  std::vector<CommandRun> runs;
  for (const auto& command : commands) {
    const auto result = run_logged(site, command);
    if (!result.ok()) {
      auto error = refusal("the {} {}: {}", kind, result.describe(), command)
                       .with_details(last_lines(result.out, lines_shown))
                       .hint("its whole output is in {}", site.log.native());
      if (result.ending == Ending::timed_out) {
        error.hints.emplace_back("allow more seconds with: git config okstra.commandTimeout N");
      }
      throw error;
    }
    runs.push_back({command, result.exit_code, result.duration.count()});
  }
  return runs;
}

Strings commands_still_to_run(Strings commands, const std::set<std::string>& passed) {
  std::erase_if(commands, [&](const auto& command) {
    return passed.contains(command) && command.find("OKSTRA_") == std::string::npos;
  });
  return commands;
}

void run_setup(const Site& site, const Plan& plan) {
  if (!plan.setup.empty()) {
    run_commands(site, {plan.setup}, "setup command");
    // `npm install` and its like install their hook manager over the gates.
    restore_hooks(Git::at(site.directory));
  }
}

}  // namespace okstra
