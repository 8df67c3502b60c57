#include "stage/result_checks.hpp"

#include "checks/commit_checks.hpp"
#include "checks/foreign_code.hpp"
#include "git/settings.hpp"
#include "ledger/snapshot.hpp"
#include "stage/flakes.hpp"
#include "stage/result_proof.hpp"
#include "util/clock.hpp"

namespace okstra::stage {
namespace {

/// A stage's receipt will not do, even for the same command: it was earned among a worker's
/// ignored files.
std::optional<ledger::Receipt> suite_receipt(Session& session, const TaskState& state,
                                             const Oid& commit) {
  auto receipt =
      ledger::find_receipt(session.task, session.workspace.commit(commit).tree, {state.plan.suite});
  return receipt && receipt->snapshot == state.approved().snapshot ? receipt : std::nullopt;
}

/// A pass with a warning earns no receipt, so that each verification meets the warning.
void earn_suite_receipt(Session& session, const TaskState& state, checks::CommitChecks& checks,
                        const Oid& commit) {
  const auto run = checks.run_suite();
  if (checks.warnings().empty()) {
    ledger::write_receipt(session.task, {.tree = session.workspace.commit(commit).tree,
                                         .shell = state.plan.shell,
                                         .at = timestamp(),
                                         .validation = {run},
                                         .snapshot = state.approved().snapshot});
  }
}

/// What the last verification of this commit failed for, under the plan as it is.
Strings last_failures(const TaskState& state, const Oid& commit) {
  Strings failures;
  for (const auto& row : state.rows) {
    if (std::holds_alternative<ledger::Approved>(row.event)) {
      failures.clear();
    } else if (const auto* verified = std::get_if<ledger::Verified>(&row.event);
               verified != nullptr && verified->commit == commit) {
      failures = verified->failures;
    }
  }
  return failures;
}

/// One run of the checks on a commit, in a checkout of its own. A check that passes, and is among
/// the earlier failures, is logged as a flake at once, whatever comes of the others.
class CheckRound {
 public:
  CheckRound(Session& session, const TaskState& state, const Oid& commit, Strings earlier_failures)
      : session_(session),
        state_(state),
        tree_(session.workspace.commit(commit).tree),
        earlier_failures_(std::move(earlier_failures)),
        outcome_{.commit = commit} {}

  /// One failure hides no other.
  void run(const Strings& stages) {
    checks::CommitChecks checks(session_.workspace, session_.task, state_.plan, "verify",
                                outcome_.commit, session_.author);
    if (survives("setup", "", [&] { checks.run_setup(); })) {
      run_in(checks, stages);
    }
  }

  /// For a checkout that has had its setup.
  void run_in(checks::CommitChecks& checks, const Strings& stages) {
    // The suite goes first, so that it cannot pass on what a stage's check has built.
    check_suite(checks);
    const auto suite_failures = std::ssize(outcome_.failures);
    for (const auto& id : stages) {
      check_stage(checks, id);
    }
    std::ranges::rotate(outcome_.failures, outcome_.failures.begin() + suite_failures);
    outcome_.warnings = checks.warnings();
    append(outcome_.warnings,
           checks::checkout_path_warnings(checks.checkout().git(),
                                          session_.task.locate(state_.created.origin)));
    check_tests_as_left(session_, state_, checks.checkout(), outcome_);
  }

  [[nodiscard]] const ledger::Verified& outcome() const { return outcome_; }
  /// Empty unless every failure may have been a flake.
  [[nodiscard]] std::vector<ledger::Flaked> suspects() const {
    return suspects_.size() == outcome_.failures.size() ? suspects_ : std::vector<ledger::Flaked>();
  }

 private:
  void log_flake(std::string_view subject, const std::string& stage) {
    const auto prefix = fmt::format("{}: ", subject);
    for (const auto& failure : earlier_failures_) {
      if (!failure.starts_with(prefix)) {
        continue;
      }
      if (const auto flake =
              possible_flake(state_, stage, tree_, refusal("{}", failure.substr(prefix.size())))) {
        session_.record(*flake);
      }
    }
  }

  /// Shows a refusal, and adds it to the failures.
  bool survives(std::string_view subject, const std::string& stage,
                const std::function<void()>& check) try {
    check();
    log_flake(subject, stage);
    return true;
  } catch (const Error& error) {
    if (error.exit() != Exit::refused) {
      throw;
    }
    session_.user->emit(events::CheckOutput{error.details});
    outcome_.failures.push_back(fmt::format("{}: {}", subject, error.message));
    if (auto flake = possible_flake(state_, stage, tree_, error)) {
      suspects_.push_back(std::move(*flake));
    }
    return false;
  }

  void check_suite(checks::CommitChecks& checks) {
    if (state_.plan.suite.empty()) {
      return;
    }
    if (suite_receipt(session_, state_, outcome_.commit)) {
      session_.user->emit(events::SuitePassed{.earlier = true});
      log_flake("suite", "");
      return;
    }
    const auto earlier_failure = take_failed_suite(session_.task, tree_);
    const bool passed = survives(
        "suite", "", [&] { earn_suite_receipt(session_, state_, checks, outcome_.commit); });
    if (earlier_failure && passed) {
      session_.record(*earlier_failure);
    } else if (earlier_failure) {
      suspects_.clear();  // This was its second run.
    }
  }

  void check_stage(checks::CommitChecks& checks, const std::string& id) {
    if (state_.progress(id).is_task_fix()) {
      return;  // Its commands are those of the others.
    }
    const auto& stage = state_.stage(id);
    session_.documents.context(session_.task, state_, stage, checks.checkout().path());
    if (!survives(ledger::label(stage), id, [&] { checks.run_stage(stage); })) {
      outcome_.stages.push_back(id);
    }
  }

  Session& session_;
  const TaskState& state_;
  Oid tree_;
  Strings earlier_failures_;
  ledger::Verified outcome_;
  std::vector<ledger::Flaked> suspects_;
};

/// Whether a failure would go to a worker. A person sees it, and can repeat the command.
bool has_workers(Session& session, const TaskState& state) {
  return !state.all<ledger::Dispatched>().empty() ||
         git::is_set(session.workspace.config(), Setting::role_worker, "implementer");
}

}  // namespace

ledger::Verified run_checks(Session& session, const TaskState& state, const Strings& stages,
                            const Oid& commit, std::unique_ptr<SuiteCheckout> suite) {
  CheckRound first(session, state, commit, last_failures(state, commit));
  if (suite && suite->commit == commit && suite_receipt(session, state, commit) &&
      suite->checks.resume(session.task.output_path("checkout-verify"))) {
    first.run_in(suite->checks, stages);
    suite.reset();
  } else {
    suite.reset();
    first.run(stages);
  }
  const auto flakes = first.suspects();
  if (flakes.empty() || !has_workers(session, state)) {
    return first.outcome();
  }
  announce_second_run(session, flakes.front());
  CheckRound second(session, state, commit, first.outcome().failures);
  second.run(filtered(stages, [&](auto& id) { return !has_irreversible_commands(state, id); }));
  auto outcome = second.outcome();
  append_new(outcome.warnings, first.outcome().warnings);
  return outcome;
}

SuiteCheckout::SuiteCheckout(const Session& parent, TaskState consented, Oid checked)
    : session(parent.fork()),
      state(std::move(consented)),
      commit(std::move(checked)),
      checks(session.workspace, session.task, state.plan, "suite", commit, session.author) {}

std::unique_ptr<SuiteCheckout> run_suite(Session& session, const Oid& commit) {
  const auto state = session.task.load();
  ledger::require_consent(session.task, state.approved());
  if (suite_receipt(session, state, commit)) {
    return nullptr;
  }
  const auto tree = session.workspace.commit(commit).tree;
  auto suite = std::make_unique<SuiteCheckout>(session, state, commit);
  auto& checks = suite->checks;
  checks.run_setup();
  try {
    earn_suite_receipt(session, state, checks, commit);
  } catch (const Error& error) {
    if (const auto flake = possible_flake(state, "", tree, error)) {
      note_failed_suite(session.task, *flake);
    }
    throw;
  }
  if (const auto flake = take_failed_suite(session.task, tree)) {
    session.record(*flake);
  }
  return suite_receipt(session, state, commit) ? std::move(suite) : nullptr;
}

}  // namespace okstra::stage
