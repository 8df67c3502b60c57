#pragma once

#include <functional>
#include <map>
#include <string_view>

#include "checks/command_env.hpp"
#include "git/workspace.hpp"
#include "ledger/carry.hpp"
#include "stage/commit_style.hpp"
#include "team/transaction.hpp"
#include "util/user.hpp"

namespace okstra::stage {

/// The documents that stages call for, which the folder with the templates writes.
struct StageDocuments {
  std::function<void(const Task&, const TaskState&, const Stage&, const Path& worktree)> context;
  std::function<void(const Task&, const TaskState&, const ledger::Carry&)> pull_request;
};

/// One thread's work on one task.
struct Session {
  Workspace workspace;
  Task task;
  User* user;
  StageDocuments documents;
  /// Whose work the plan's commands run, which decides their sandbox.
  sandbox::Author author = sandbox::Author::person_or_command;
  /// What merge_stages() has made, by all that it was made of.
  std::map<std::string, Oid> merges;
  std::optional<CommitStyle> known_style;

  /// For a decision, which the team has to agree on; see team/transaction.hpp.
  auto transact(auto decide) { return team::transact(workspace, task, std::move(decide)); }

  /// Keeps this clone's other writers out, and leaves the remote alone.
  team::Transaction begin() { return {workspace, task, team::Transaction::Reach::here}; }
  void record(ledger::Event note) { begin().record(std::move(note)); }

  /// Whether `okstra.remote` is set.
  bool is_shared();
  /// Exchanges rows with the remote, if there is one. Being out of reach is only a warning.
  void share();

  /// Where the plan's commands run for a stage, once someone has agreed to them.
  checks::CommandEnv command_env(const TaskState& state, const Git& worktree,
                                 std::string_view stage);

  /// That of the history below the task's base.
  const CommitStyle& commit_style();
  /// The whole message of a merge, in that style, and signed off if that is asked for.
  std::string merge_message(std::string_view subject, const std::string& body = "");

  /// The same session, for another thread. It reads the configuration anew.
  [[nodiscard]] Session fork() const {
    return {Workspace(workspace.git()), task, user, documents, author, {}, known_style};
  }
};

/// Whether a stage or a job claim is taken even from another clone that holds it.
enum class TakeOver { no, yes };

/// Refuses `deed` in a process that a worker started: some things only a person may decide.
void forbid_to_workers(const Host& host, std::string_view deed);

/// The right to move a stage on, which a `run` holds while it drives it. Refuses if it is taken.
Lock hold_stage(const Task& task, std::string_view stage);
std::optional<Lock> try_hold_stage(const Task& task, std::string_view stage);

}  // namespace okstra::stage

namespace okstra {
using stage::Session;
}  // namespace okstra
