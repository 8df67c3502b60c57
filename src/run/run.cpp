#include "run/run.hpp"

#include <future>

#include "ledger/snapshot.hpp"
#include "prompts/plan_references.hpp"
#include "review/audit.hpp"
#include "review/record.hpp"
#include "run/job_claim.hpp"
#include "run/live/presence.hpp"
#include "run/other_clones.hpp"
#include "run/outside/watch.hpp"
#include "run/position.hpp"
#include "run/report.hpp"
#include "run/review_loop.hpp"
#include "run/review_round.hpp"
#include "run/scheduler.hpp"
#include "stage/fix.hpp"
#include "stage/result_proof.hpp"
#include "stage/verify.hpp"

namespace okstra::run {
namespace {

using SuiteRun = std::future<std::unique_ptr<stage::SuiteCheckout>>;

/// A failure is shown and holds nothing up: verification will meet it again.
SuiteRun start_suite(const Session& session, const Oid& commit) {
  return std::async(std::launch::async, [commit, own = session.fork()]() mutable {
    const Activity activity(*own.user, "suite");
    activity.step("running beside the reviews");
    std::unique_ptr<stage::SuiteCheckout> checkout;
    try {
      checkout = stage::run_suite(own, commit);
      own.user->emit(events::SuitePassed{});
    } catch (const Error& error) {
      own.user->emit(events::CheckOutput{error.details});
      own.user->warn(error.message);
    }
    return checkout;
  });
}

/// The scheduler has left only those per-task reviews that were another run's or another stage's.
bool review_result(Session& session, const Run& run, const TaskState& state) {
  if (state.plan.review_mode != plan::ReviewMode::per_task) {
    return review_end_loaded(session, run, state);
  }
  return review_each(session, run, Fixing::allowed) && !review_whole(session, run);
}

/// What went wrong, as a file of the state directory.
std::string keep_failures(const Task& task, const ledger::Verified& outcome) {
  auto name = fmt::format("reviews/verify-{}.md", git::abbreviated(outcome.commit));
  write_file(task.state_dir() / name, stage::describe_failures(task, outcome));
  return name;
}

/// Opens fix stages if a retry is to be had, and returns whether it did.
bool retry_after(Session& session, const Run& run, const ledger::Verified& outcome,
                 RetryBudget budget) {
  const auto move = move_after_failure(budget);
  const auto state = session.task.load();
  if (move == ReviewMove::hard_gate || !review::audit_reviews(session, state).empty()) {
    return false;
  }
  if (move == ReviewMove::auto_hard_gate) {
    throw HardGate(decision("verification has failed, and the automatic retry is used up")
                       .with_details(outcome.failures)
                       .hint("mend it yourself: git okstra stage fix N")
                       .hint("or grant one more round: git okstra run --retry"),
                   {"VERIFY: FAIL", "AUTO-HARD-GATE: verify"});
  }
  // A failure of the suite names no stage; the last one's fixer can ask for other files.
  const auto stages = outcome.stages.empty() ? Strings{state.planned_ids().back()} : outcome.stages;
  Strings feedback{keep_failures(session.task, outcome)};
  if (move == ReviewMove::debug) {
    diagnose(session, run, stages, outcome.commit, feedback);
    budget = budget_after_verification(session.task.load(), budget.mode);
  }
  if (!budget.diagnosis.empty()) {
    feedback.push_back(budget.diagnosis);
  }
  for (const auto& id : stages) {
    stage::open_fix(session, {.fixes = id, .reason = "verification failed", .feedback = feedback});
  }
  return true;
}

class PlanRun {
 public:
  PlanRun(Session& session, Run run) : session_(session), run_(std::move(run)) {}

  RunResult run() {
    while (true) {
      run_stages(session_, run_);
      const auto state = session_.task.load();
      const auto asked_for = std::exchange(run_.options.stage, "");
      if (!state.unfinished().empty()) {
        if (!asked_for.empty()) {
          return {};
        }
        throw nothing_more_ready(state);
      }
      if (auto result = conclude()) {
        return std::move(*result);
      }
      // In a team, the clone that starts to conclude sees it through. Here, any run may go on.
      if (!session_.is_shared()) {
        claim_.reset();
      }
    }
  }

 private:
  /// Nothing if there are stages to run again first.
  std::optional<RunResult> conclude() {
    const auto is_over = [](const TaskState& state) {
      return verified_elsewhere(state).has_value();
    };
    if (!claim_ && !is_over(session_.task.load())) {
      if (auto claim = JobClaim::await(session_, conclusion_job, run_.options.take_over, is_over)) {
        claim_.emplace(std::move(*claim));
      } else {
        await_conclusion(session_);
      }
    }
    const auto state = session_.task.load();
    if (const auto outcome = verified_elsewhere(state)) {
      announce_verified_elsewhere(session_, *outcome);
      return RunResult{std::get<ledger::Verified>(outcome->event),
                       implementation_report(session_, state)};
    }
    if (!claim_ || !state.unfinished().empty()) {
      return std::nullopt;
    }
    Oid result;
    try {
      result = stage::integrate(session_);
    } catch (const stage::ConflictError& error) {
      hand_over_conflict(session_, error.conflict);
      return std::nullopt;
    }
    if (stage::is_verified(state, result)) {
      return RunResult{*state.all<ledger::Verified>().back(),
                       implementation_report(session_, state)};
    }
    if (!state.plan.suite.empty() && run_.mode(state.plan) != plan::Mode::batch &&
        !std::exchange(suite_started_, true)) {
      suite_ = start_suite(session_, result);
    }
    stage::report_on_result(session_, state, result);
    return review_result(session_, run_, state) ? verify() : std::nullopt;
  }

  std::optional<RunResult> verify() {
    auto suite = suite_.valid() ? suite_.get() : nullptr;
    review::write_record(session_);
    const auto before = session_.task.load();
    const auto budget = budget_after_verification(before, run_.mode(before.plan));
    const Activity activity(*session_.user, "result");
    activity.step("verifying");
    const auto outcome = stage::verify_result(session_, review::audit_reviews, std::move(suite));
    if (outcome.passed) {
      return RunResult{outcome, implementation_report(session_, session_.task.load())};
    }
    if (retry_after(session_, run_, outcome, budget)) {
      return std::nullopt;
    }
    return RunResult{outcome};
  }

  Session& session_;
  Run run_;
  std::optional<JobClaim> claim_;
  bool suite_started_ = false;
  SuiteRun suite_;
};

/// The readable record and the remote are brought up to date however the work ends.
auto keeping_record(Session& session, auto work) {
  const auto finish = [&] {
    repeat_outside_changes(*session.user);
    review::write_record(session);
    announce_pause(session);
  };
  try {
    auto result = work();
    finish();
    return result;
  } catch (...) {
    finish();
    throw;
  }
}

}  // namespace

RunResult run_plan(Session& session, const Run& run) {
  stage::forbid_to_workers(session.workspace.host(), "start a run");
  session.task = session.task.with_log_cache();
  announce_run(session);
  team::fetch_rows(session.workspace, session.task);
  const auto state = session.task.load();
  ledger::require_consent(session.task, state.approved());
  prompts::check_approved_references(session.task, state);
  if (!state.unfinished().empty()) {
    run.check_workers(session.workspace.config());
  }
  contain_commands(session, run, agents::Role::implementer);
  for (const auto& id : run.options.allow_irreversible) {
    std::ignore = state.stage(id);
  }
  stage::hand_idle_fixes_to_run(session);
  follow_new_prefix(session);
  if (run.options.fold) {
    session.transact([&](team::Transaction& transaction) {
      for (const auto& chain : foldable_chains(transaction.state())) {
        transaction.record(chain);
        session.user->emit(events::StagesFolded{chain.stages, chain.reason});
      }
    });
  }
  if (run.options.retry) {
    grant_retry(session, run);
  }
  return keeping_record(session, [&] { return PlanRun(session, run).run(); });
}

bool review_plan(Session& session, const Run& run) {
  stage::forbid_to_workers(session.workspace.host(), "run reviews");
  contain_commands(session, run, agents::Role::code_reviewer);
  announce_run(session);
  const auto claim = JobClaim::take(session, conclusion_job, run.options.take_over);
  const auto state = session.task.load();
  const auto unfinished = state.unfinished();
  const bool is_per_task = state.plan.review_mode == plan::ReviewMode::per_task;
  if (!is_per_task && !unfinished.empty()) {
    throw refusal("the reviews come after all stages, and stage {} is not done",
                  quoted_list(unfinished))
        .hint("see what is left: git okstra status");
  }
  return keeping_record(session, [&] {
    if (is_per_task && !review_each(session, run, Fixing::withheld)) {
      return false;
    }
    if (!unfinished.empty()) {
      return true;
    }
    stage::integrate(session);
    if (is_per_task) {
      return !review_whole(session, run) || review_each(session, run, Fixing::withheld);
    }
    // A person who asks for reviews gets them, even where none is required.
    const auto required = ledger::reviewed_stages(state);
    return review_stages(session, run, required.empty() ? state.planned_ids() : required,
                         Fixing::withheld);
  });
}

bool review_part(Session& session, const Run& run, const Strings& stages) {
  contain_commands(session, run, agents::Role::code_reviewer);
  announce_run(session);
  const auto review = [&](std::string_view job, const Strings& some) {
    const auto claim = JobClaim::take(session, job, run.options.take_over);
    return review_stages(session, run, some, Fixing::withheld);
  };
  return keeping_record(session, [&] {
    return session.task.load().plan.review_mode == plan::ReviewMode::per_task
               ? std::ranges::all_of(stages, [&](auto& id) { return review(review_job(id), {id}); })
               : review(conclusion_job, stages);
  });
}

}  // namespace okstra::run
