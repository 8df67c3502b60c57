#pragma once

#include <chrono>

#include "git/workspace.hpp"
#include "ledger/receipt.hpp"
#include "sandbox/sandbox.hpp"

namespace okstra::checks {

/// A worktree's ignored context folder, and the file in it that OKSTRA_CONTEXT names.
inline constexpr std::string_view context_folder = ".okstra/context";
inline constexpr std::string_view context_file = ".okstra/context/context.md";

/// A worktree as the place where the plan's commands and the workers run.
struct CommandEnv {
  Host host;
  Path directory;
  Variables variables;
  plan::Shell shell = plan::Shell::sh;
  Path log;
  std::chrono::seconds time_limit;
  sandbox::Sandbox sandbox;

  /// Whatever runs here is one job, so that it can be found again after a crash.
  [[nodiscard]] const std::string& job() const { return directory.native(); }
};

/// The sandbox that the settings give to that author's work in one of okstra's worktrees.
sandbox::Sandbox make_sandbox(Workspace& workspace, const Git& worktree, sandbox::Author author);

/// For a command that belongs to no task, and is logged nowhere.
CommandEnv make_command_env(Workspace& workspace, plan::Shell shell, const Git& worktree,
                            sandbox::Author author);

CommandEnv make_command_env(Workspace& workspace, const Task& task, const Plan& plan,
                            const Git& worktree, std::string_view stage, sandbox::Author author);

/// The program and the options that take a command line as their next argument.
Strings shell_prefix(plan::Shell shell);

/// Refuses if it fails, with the end of its output. `kind` says what it is, as in "post command".
ledger::CommandRun run_command(const CommandEnv& env, const std::string& command,
                               std::string_view kind,
                               sandbox::Purpose purpose = sandbox::Purpose::check);

void run_setup(const CommandEnv& env, const Plan& plan);

}  // namespace okstra::checks
