#pragma once

#include <set>

#include "checks/checkout.hpp"
#include "checks/command_env.hpp"
#include "git/index.hpp"

namespace okstra::checks {

/// A plan's checks on one commit, in a throwaway checkout. Each starts from exactly that commit's
/// files, and what the setup made; of an earlier check, only ignored files are left. A check that
/// fails is a refusal, and the others can still be run. The caller has seen to consent, and the
/// plan has to outlive this object.
class CommitChecks {
 public:
  CommitChecks(Workspace& workspace, const Task& task, const Plan& plan, std::string_view name,
               const Oid& commit, sandbox::Author author);

  [[nodiscard]] const Checkout& checkout() const { return checkout_; }

  /// Comes first.
  void run_setup();

  ledger::CommandRun run_suite();

  /// After a pause, and with another log from now on. Returns false if the checkout was touched.
  bool resume(const Path& log);

  /// The caller has put the stage's context in the checkout. Commands that have passed for another
  /// stage are not run again, unless they could tell the two apart, and give no runs.
  std::vector<ledger::CommandRun> run_stage(const Stage& stage);

  /// Why the checks that passed may prove less than they seem to.
  Strings warnings();

 private:
  ledger::CommandRun run(const CommandEnv& env, const std::string& command, std::string_view kind);
  bool can_tell_stages_apart(const std::string& command);
  /// Whether HEAD, the index and the tracked files are the commit's.
  [[nodiscard]] bool is_intact(const git::Unstaged& unstaged) const;
  /// Returns the tracked files that it put back.
  Strings restore_tracked_files();
  [[nodiscard]] Strings changed_submodules() const;
  void remove_new_files();

  Workspace& workspace_;
  const Task& task_;
  const Plan& plan_;
  Commit commit_;
  Checkout checkout_;
  CommandEnv env_;
  Strings made_by_setup_;
  Strings removed_;
  git::Unstaged last_seen_;  ///< After the last check, unless the files have changed since.
  std::set<Strings> passed_;
  std::optional<bool> files_tell_stages_apart_;
  Strings warnings_;
};

/// For a check that failed, and may have missed these files of an earlier one.
std::string removed_files_hint(const Strings& removed);

}  // namespace okstra::checks
