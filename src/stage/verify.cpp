#include "stage/verify.hpp"

#include "checks/commit_checks.hpp"
#include "gate/large_changes.hpp"
#include "ledger/result.hpp"
#include "ledger/snapshot.hpp"
#include "stage/flakes.hpp"
#include "stage/rebased_result.hpp"
#include "stage/release.hpp"
#include "stage/result_branch.hpp"
#include "stage/stage_proof.hpp"

namespace okstra::stage {
namespace {

/// What the check refuses with, said of `subject`. Any other error is thrown on.
std::optional<Error> refusal_of(std::string_view subject, const std::function<void()>& check) try {
  check();
  return std::nullopt;
} catch (Error& error) {
  if (error.exit() != Exit::refused) {
    throw;
  }
  error.message = fmt::format("{}: {}", subject, error.message);
  return error;
}

/// Why there is nothing to verify yet, if there is not.
std::optional<std::string> unfinished_work(Session& session, const TaskState& state,
                                           const Oid& result) {
  if (const auto unfinished = state.unfinished(); !unfinished.empty()) {
    const auto released =
        std::ranges::find_if(unfinished, [&](auto& id) { return state.is_released_fix(id); });
    return "not every stage is done: " + quoted_list(unfinished) +
           (released == unfinished.end() ? "" : "; " + how_to_drop_fix(*released));
  }
  if (state.planned_ids().empty()) {
    return "every stage was dropped; to end the task: git okstra abandon";
  }
  if (const auto missing = stages_missing_from(session, state, result); !missing.empty()) {
    return fmt::format("'{}' lacks stage {}; run: git okstra integrate",
                       session.task.branches().result(), quoted_list(missing));
  }
  if (auto& repository = session.workspace.repository();
      ledger::is_outdated_result(repository, state, result) ||
      !repository.is_ancestor(state.approved().base, result)) {
    return fmt::format("'{}' is from before the task's last change; run: git okstra integrate",
                       session.task.branches().result());
  }
  return std::nullopt;
}

/// Whether a later task has taken over the plan's file, whose text is then no edit of this plan.
bool has_handed_over_its_file(Session& session, const TaskState& state) {
  const auto approved_at = [](const TaskState& task) {
    std::string at;
    for (const auto& row : task.rows) {
      at = std::holds_alternative<ledger::Approved>(row.event) ? row.at : at;
    }
    return at;
  };
  const auto file = ledger::plan_path(session.task, state.approved());
  return std::ranges::any_of(ledger::all_tasks(session.workspace.location().common_dir),
                             [&](const Task& task) {
                               const auto other = task.load();
                               return task.key() != session.task.key() && other.approval &&
                                      ledger::plan_path(task, *other.approval) == file &&
                                      approved_at(other) >= approved_at(state);
                             });
}

Strings result_warnings(Session& session, const TaskState& state, const Oid& result) {
  const auto& approval = state.approved();
  auto warnings = gate::large_change_warnings(session.workspace.git(), approval.base, result);
  if (const auto edited = ledger::edited_files(session.task, approval);
      !edited.empty() && !has_handed_over_its_file(session, state)) {
    warnings.push_back(
        fmt::format("{} changed after the approval, and it is the approved plan that was verified\n"
                    "hint: if that is an edit of this task's plan, and no new plan: {}",
                    quoted_list(edited), ledger::approve_command(session.task, approval)));
  }
  return warnings;
}

}  // namespace

ledger::Verified verify_result(Session& session, const ReviewAudit& audit,
                               std::unique_ptr<SuiteCheckout> suite) {
  adopt_rebased_result(session);
  const auto state = session.task.load();
  ledger::require_consent(session.task, state.approved());
  ledger::Verified outcome{.commit =
                               session.workspace.branch_tip(session.task.branches().result())};
  if (const auto cause = unfinished_work(session, state, outcome.commit)) {
    outcome.failures.push_back(*cause);
    return outcome;
  }
  outcome = run_checks(session, state, state.planned_ids(), outcome.commit, std::move(suite));
  append(outcome.warnings, result_warnings(session, state, outcome.commit));
  {
    // Checks take long, and the row must not vouch for what was decided meanwhile.
    auto transaction = session.begin();
    const auto& now = transaction.state();
    if (now.approved().snapshot != state.approved().snapshot ||
        unfinished_work(session, now, outcome.commit)) {
      throw refusal("the task changed while it was being verified")
          .hint("see what is left: git okstra status");
    }
    append(outcome.warnings, flake_warnings(now, now.planned_ids()));
    append(outcome.failures, audit(session, now));
    outcome.passed = outcome.failures.empty();
    transaction.record(outcome);
  }
  session.share();
  return outcome;
}

Strings verify_part(Session& session, const Strings& stages, const Oid& commit) {
  const auto state = session.task.load();
  const auto tree = session.workspace.commit(commit).tree;
  // Each approval and each drop needs a whole replay.
  const auto since =
      std::ranges::find_if(state.rows.rbegin(), state.rows.rend(), ledger::needs_whole_replay);
  for (const auto* row :
       state.all<ledger::PartVerified>(static_cast<std::size_t>(state.rows.rend() - since))) {
    if (row->tree == tree && row->stages == stages) {
      return {};
    }
  }
  ledger::require_consent(session.task, state.approved());
  session.user->tell(fmt::format("verifying stage {} without the others", join(stages, ", ")));
  auto outcome = run_checks(session, state, stages, commit);
  if (outcome.failures.empty()) {
    append(outcome.warnings, flake_warnings(session.task.load(), stages));
    session.user->warn_of(outcome.warnings);
    auto transaction = session.begin();
    if (const auto& now = transaction.state();
        now.approved().snapshot != state.approved().snapshot ||
        now.dropped_at != state.dropped_at) {
      throw refusal("the task changed while it was being verified")
          .hint("see what is left: git okstra status");
    }
    transaction.record(ledger::PartVerified{tree, stages, outcome.warnings});
  }
  return outcome.failures;
}

bool is_verified(const TaskState& state, const Oid& result) {
  bool verified = false;
  for (const auto& row : state.rows) {
    if (const auto* outcome = std::get_if<ledger::Verified>(&row.event)) {
      verified = outcome->passed && outcome->commit == result;
    } else if (std::holds_alternative<ledger::Approved>(row.event) ||
               std::holds_alternative<ledger::BaseMoved>(row.event) ||
               std::holds_alternative<ledger::Rewritten>(row.event) ||
               std::holds_alternative<ledger::Dropped>(row.event) ||
               std::holds_alternative<ledger::EditedByHand>(row.event) ||
               std::holds_alternative<ledger::Done>(row.event) ||
               std::holds_alternative<ledger::Reviewed>(row.event)) {
      verified = false;
    }
  }
  return verified && state.unfinished().empty();
}

std::string describe_failures(const Task& task, const ledger::Verified& outcome) {
  auto text = fmt::format("Verification of {} failed:\n\n- {}\n", outcome.commit,
                          join(outcome.failures, "\n- "));
  for (const auto* name : {"checkout-verify", "suite"}) {
    if (const auto log = read_if_present(task.output_path(name))) {
      text += fmt::format("\nThe end of {}.log:\n\n{}\n", name, join(last_lines(*log, 100), "\n"));
    }
  }
  return text;
}

void rerun_stages(Session& session, const Strings& stages, const Oid& commit,
                  gate::Ruling& ruling) {
  const auto state = session.task.load();
  ledger::require_consent(session.task, state.approved());
  checks::CommitChecks checks(session.workspace, session.task, state.plan, "rerun", commit,
                              session.author);
  const auto where = fmt::format("'{}' at {}", session.task.key().text(), git::abbreviated(commit));
  const auto passes_again = [&](std::string_view subject, const std::function<void()>& check) {
    const auto error = refusal_of(subject, check);
    ruling.add(error);
    return !error;
  };
  if (!passes_again(where, [&] { checks.run_setup(); })) {
    return;
  }
  for (const auto& id : stages) {
    const auto& stage = state.stage(id);
    const auto subject = fmt::format("{} of {}", ledger::label(stage), where);
    session.documents.context(session.task, state, stage, checks.checkout().path());
    if (passes_again(subject, [&] { checks.run_stage(stage); })) {
      session.user->tell(subject + ": its commands pass");
    }
    if (const auto proof = replay_proof(session, state, id)) {
      session.user->tell(
          fmt::format("{}: {}", subject, ledger::proof_verdict_names[verdict_of(*proof)]));
      ruling.add(object_to_proof(state, id, *proof, false));
    }
  }
  session.user->warn_of(checks.warnings());
}

}  // namespace okstra::stage
