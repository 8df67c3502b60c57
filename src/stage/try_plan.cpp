#include "stage/try_plan.hpp"

#include "checks/commit_checks.hpp"
#include "checks/foreign_code.hpp"
#include "checks/shell_warnings.hpp"
#include "checks/worktrees.hpp"

namespace okstra::stage {

Strings copies_to_approve(const PendingApproval& pending) {
  const auto& files = pending.snapshot.files;
  return checks::copies_under_hash(
      files.empty() ? ledger::approved_bytes(pending.task, pending.row, ledger::snapshot_name::plan)
                    : files.front().bytes);
}

Strings command_warnings(Workspace& workspace, const PendingApproval& pending) {
  const auto& plan = pending.snapshot.plan;
  Strings checks;
  for (const auto& stage : plan.stages) {
    append(checks, stage.post);
  }
  checks.push_back(plan.suite);
  auto warnings = checks::shell_warnings(plan);
  append(warnings, checks::foreign_path_warnings(workspace, checks));
  return warnings;
}

Strings try_environment(Workspace& workspace, const PendingApproval& pending) {
  const auto& plan = pending.snapshot.plan;
  checks::CommitChecks checks(workspace, pending.task, plan, "try", pending.row.base,
                              sandbox::Author::person_or_command);
  checks::copy_to_worktree(copies_to_approve(pending), workspace.location().top,
                           checks.checkout().git());
  checks.run_setup();
  if (!plan.suite.empty()) {
    checks.run_suite();
  }
  return checks.warnings();
}

}  // namespace okstra::stage
