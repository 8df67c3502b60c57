#include "checks/command_env.hpp"

#include <fcntl.h>

#include <csignal>

#include "checks/build_folders.hpp"
#include "checks/no_tests.hpp"
#include "checks/shell_warnings.hpp"
#include "checks/worktrees.hpp"
#include "git/settings.hpp"
#include "hooks/install.hpp"
#include "ledger/gate_cache.hpp"
#include "sandbox/choice.hpp"
#include "sandbox/explain.hpp"
#include "sandbox/places.hpp"
#include "util/clock.hpp"

namespace okstra::checks {
namespace {

constexpr std::size_t lines_shown = 20;

Error command_failure(const CommandEnv& env, const std::string& command, std::string_view kind,
                      const ProcessResult& result) {
  auto error = refusal("the {} {}: {}", kind, result.describe(), command)
                   .with_details(last_lines(result.out, lines_shown))
                   .hint("its whole output is in {}", env.log.native());
  if (result.ending == Ending::timed_out) {
    error.hints.emplace_back("allow more seconds with: git config okstra.commandTimeout N");
  } else if (env.shell == plan::Shell::bash && result.exit_code == 128 + SIGPIPE) {
    error.hints.emplace_back(
        "under pipefail, a reader that stops early (`head`, `grep -q`) fails the whole pipe");
  } else if (env.shell == plan::Shell::sh && bash_syntax_in(command)) {
    error.hints.emplace_back(
        "it has bash's syntax, and ran with sh; add `shell: bash` to the plan");
  }
  return error;
}

}  // namespace

sandbox::Sandbox make_sandbox(Workspace& workspace, const Git& worktree, sandbox::Author author) {
  const auto level = sandbox::choose_level(workspace.config(), author);
  if (level == sandbox::Level::off) {
    return {};
  }
  return {
      level, worktree.location(),
      sandbox::find_places(workspace, level, worktree.location(), worktrees_of_project(workspace))};
}

CommandEnv make_command_env(Workspace& workspace, plan::Shell shell, const Git& worktree,
                            sandbox::Author author) {
  const auto& top = worktree.location().top;
  auto variables = git::without_repository_variables(workspace.host());
  variables.merge(private_build_folders(workspace.host(), top));
  variables["OKSTRA_PORT"] = std::to_string(reserve_ports(workspace, worktree));
  variables["OLDPWD"] = std::nullopt;
  return {.host = workspace.host(),
          .directory = top,
          .variables = std::move(variables),
          .shell = shell,
          .time_limit = git::setting_seconds(workspace.config(), Setting::command_timeout),
          .sandbox = make_sandbox(workspace, worktree, author)};
}

CommandEnv make_command_env(Workspace& workspace, const Task& task, const Plan& plan,
                            const Git& worktree, std::string_view stage, sandbox::Author author) {
  auto env = make_command_env(workspace, plan.shell, worktree, author);
  env.sandbox.plan_needs_network = plan.needs_network;
  env.variables["OKSTRA_TASK"] = task.key().text();
  env.variables["OKSTRA_STAGE"] = stage;
  env.variables["OKSTRA_CONTEXT"] = env.directory / context_file;
  const auto mark = ledger::marked_stage(worktree.location().git_dir);
  env.log = task.output_path(mark ? "stage-" + mark->stage : env.directory.filename().native());
  return env;
}

Strings shell_prefix(plan::Shell shell) {
  return shell == plan::Shell::bash ? Strings{"bash", "-o", "pipefail", "-c"}
                                    : Strings{"/bin/sh", "-c"};
}

ledger::CommandRun run_command(const CommandEnv& env, const std::string& command,
                               std::string_view kind, sandbox::Purpose purpose) {
  Descriptor::open(env.log, O_WRONLY | O_CREAT | O_APPEND)
      .write_all(fmt::format("[{}] $ {}\n", timestamp(), command));
  auto arguments = shell_prefix(env.shell);
  arguments.push_back(command);
  const auto result = env.sandbox.run(env.host, purpose,
                                      {.arguments = std::move(arguments),
                                       .directory = env.directory,
                                       .variables = env.variables,
                                       .time_limit = env.time_limit,
                                       .output_limit = 256 * mebibyte,
                                       .log = env.log,
                                       .merge_output = true,
                                       .job = env.job()});
  if (!result.ok()) {
    auto error = command_failure(env, command, kind, result);
    append(error.hints, sandbox::explain_failure(env.sandbox, purpose, result.out));
    throw std::move(error);
  }
  return {.command = command,
          .exit_code = result.exit_code,
          .duration_ms = result.duration.count(),
          .ran_no_tests = says_no_test_ran(result.out)};
}

void run_setup(const CommandEnv& env, const Plan& plan) {
  if (!plan.setup.empty()) {
    run_command(env, plan.setup, "setup command", sandbox::Purpose::setup);
    // `npm install` and its like install their hook manager over the gates.
    hooks::restore_hooks(Git::at(env.host, env.directory));
  }
}

}  // namespace okstra::checks
