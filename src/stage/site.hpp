#pragma once

#include <chrono>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "ledger/receipt.hpp"
#include "stage/session.hpp"

namespace okstra {

/// A worktree as the place where the plan's commands and the workers run.
struct Site {
  Path directory;
  Variables variables;
  Path log;
  std::chrono::seconds time_limit;

  /// Whatever runs here is one job, so that it can be found again after a crash.
  [[nodiscard]] const std::string& job() const { return directory.native(); }
};

Site make_site(Workspace& workspace, const Task& task, const Git& worktree, std::string_view stage);

/// The same, once someone has agreed to the plan's commands.
Site consented_site(Session& session, const TaskState& state, const Git& worktree,
                    std::string_view stage);

/// Runs the commands in order, and refuses at the first that fails, with the end of its output.
/// `kind` says what they are, as in "post command".
std::vector<CommandRun> run_commands(const Site& site, const Strings& commands,
                                     std::string_view kind);

/// Many stages name one command. On one tree it runs once, unless it asks which stage it is for.
Strings commands_still_to_run(Strings commands, const std::set<std::string>& passed);

void run_setup(const Site& site, const Plan& plan);

}  // namespace okstra
