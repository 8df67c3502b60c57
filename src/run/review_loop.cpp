#include "run/review_loop.hpp"

#include "run/job_claim.hpp"
#include "run/position.hpp"
#include "run/review_round.hpp"
#include "stage/fix.hpp"
#include "stage/merging.hpp"

namespace okstra::run {
namespace {

constexpr std::size_t most_open_lines = 40;

/// The result when end-loaded; else the stage with its fixes, the latest of which holds the others.
Oid commit_to_judge(Session& session, const TaskState& state, const Strings& stages) {
  if (state.plan.review_mode == plan::ReviewMode::per_task) {
    return state.unit_tip(stages.front());
  }
  if (state.unfinished().empty()) {
    return stage::integrate(session);
  }
  // They are handed off before the others, which may not even merge yet.
  Strings parts;
  for (const auto& id : stages) {
    append_new(parts, state.reviewed_parts(id));
  }
  const auto merged = stage::merge_stages(session, state, state.approved().base, parts);
  return merged.conflict ? stage::integrate(session) : merged.commit;
}

/// The reports on the stages as they are now that have something to mend, and a C that was dropped.
Strings open_reports(const TaskState& state, const Strings& stages) {
  const ledger::Verdicts verdicts(state);
  Strings reports;
  for (const auto& stage : stages) {
    for (const auto kind : ledger::review_kinds) {
      const auto& history = verdicts.history(stage, kind);
      if (!history.empty() && history.back().verdict->heads == state.unit_heads(stage) &&
          (!ledger::passes(history.back().verdict->judgement) || !history.back().counts())) {
        reports.push_back(history.back().verdict->report);
      }
    }
  }
  return reports;
}

Strings open_points(const Task& task, const TaskState& state, const ReviewStep& step) {
  const ledger::Verdicts verdicts(state);
  return mapped(step.stages, [&](const auto& stage) {
    const auto& report = verdicts.history(stage, step.kind).back().verdict->report;
    auto lines = split_list(read_file(task.state_dir() / report), "\n");
    lines.resize(std::min(lines.size(), most_open_lines));
    return fmt::format("{}, phase {}:\n  {}", ledger::label(state.stage(stage)),
                       ledger::review_kind_names[step.kind], join(lines, "\n  "));
  });
}

HardGate hard_gate(const Task& task, const TaskState& state, const ReviewStep& step) {
  auto lines = mapped(step.stages, [&](const auto& stage) {
    return fmt::format("{}HARD-GATE: {} phase {}",
                       step.move == ReviewMove::auto_hard_gate ? "AUTO-" : "",
                       ledger::review_id(stage), ledger::review_kind_names[step.kind]);
  });
  append(lines, open_points(task, state, step));
  return {decision("phase {} has failed, and its attempts are used up",
                   ledger::review_kind_names[step.kind])
              .blaming(ErrorKind::worker)
              .hint("the reports are in {}", (task.task_dir(state) / "reviews").native())
              .hint("mend it yourself: git okstra stage fix {}", step.stages.front())
              .hint("or grant one more round: git okstra run --retry"),
          std::move(lines)};
}

/// What the user says to a reviewer who wants a decision.
std::string ask_for_decision(Session& session, const TaskState& state, const ReviewStep& step,
                             std::string directive) {
  const auto points = open_points(session.task, state, step);
  if (directive.empty()) {
    directive = session.user->ask(join(points, "\n") + "\nYour decision:", "").value_or("");
  }
  if (directive.empty()) {
    throw decision("the phase {} reviewer needs a person's decision",
                   ledger::review_kind_names[step.kind])
        .with_details(points)
        .hint("give it with: git okstra run --directive \"...\"")
        .hint("or give the verdict yourself: git okstra review save");
  }
  return directive;
}

void open_fixes(Session& session, const TaskState& state, const ReviewStep& step,
                const std::string& diagnosis) {
  for (const auto& stage : step.stages) {
    auto feedback = open_reports(state, {stage});
    if (!diagnosis.empty()) {
      feedback.push_back(diagnosis);
    }
    const auto id = stage::open_fix(
        session, {.fixes = stage, .reason = "a review failed", .feedback = feedback});
    session.user->emit(events::FixOpened{id});
  }
}

bool is_at_gate(const TaskState& state, const Strings& stages, plan::Mode mode) {
  const auto move = next_step(review_position(state, stages, mode)).move;
  return move == ReviewMove::hard_gate || move == ReviewMove::auto_hard_gate;
}

void skip_last_review(Session& session, const TaskState& state, const std::string& reason) {
  if (state.all<ledger::LastReviewSkipped>().empty()) {
    session.record(ledger::LastReviewSkipped{reason});
  }
  session.user->tell("the final review is skipped: " + reason);
}

}  // namespace

bool review_stages(Session& session, const Run& run, const Strings& stages, Fixing fixing) {
  // A directive answers a dispute from before this run, not one from a reviewer who has read it.
  auto unread_directive = run.options.directive;
  // Only once: a reviewer who leaves a phase out is asked for that one alone.
  bool may_combine = true;
  while (true) {
    const auto state = session.task.load();
    session.user->emit(totals_of(state));
    if (!std::ranges::all_of(stages, [&](const auto& id) { return state.is_unit_done(id); })) {
      return false;  // Someone has opened a fix meanwhile.
    }
    const auto position = review_position(state, stages, run.mode(state.plan));
    const auto step = next_step(position);
    if (step.move == ReviewMove::finished) {
      return true;
    }
    ReviewRound round{.stages = step.stages,
                      .commit = commit_to_judge(session, state, step.stages),
                      .kind = step.kind,
                      .directive = run.options.directive};
    if (state.plan.review_mode == plan::ReviewMode::combined && opens_both_phases(step) &&
        std::exchange(may_combine, false)) {
      round.kind.reset();
      review_round(session, run, round);
      unread_directive.clear();
      continue;
    }
    switch (step.move) {
      case ReviewMove::pair:
        review_in_parallel(session, run, round);
        break;
      case ReviewMove::discuss:
        round.directive = ask_for_decision(session, state, step, unread_directive);
        [[fallthrough]];
      case ReviewMove::review:
        review_round(session, run, round);
        break;
      case ReviewMove::debug:
        if (fixing == Fixing::withheld) {
          return false;
        }
        diagnose(session, run, step.stages, round.commit, open_reports(state, step.stages));
        break;
      case ReviewMove::fix:
        if (fixing == Fixing::allowed) {
          open_fixes(session, state, step, position.budget.diagnosis);
        }
        return false;
      default:
        throw hard_gate(session.task, state, step);
    }
    unread_directive.clear();
  }
}

bool review_end_loaded(Session& session, const Run& run, const TaskState& state) {
  const auto stages = ledger::reviewed_stages(state);
  const bool passed = review_stages(session, run, stages, Fixing::allowed);
  if (passed && stages.size() == state.planned_ids().size()) {
    skip_last_review(session, state, "the end-loaded reviews already cover the whole change");
  }
  return passed;
}

bool review_each(Session& session, const Run& run, Fixing fixing) {
  const auto state = session.task.load();
  const ledger::Verdicts verdicts(state);
  bool passed = true;
  for (const auto& id : state.planned_ids()) {
    if (state.is_unit_done(id) && verdicts.shortfall(id)) {
      // A run goes back to its scheduler, which waits for another clone that came first.
      const auto claim =
          fixing == Fixing::allowed
              ? JobClaim::await(session, review_job(id), run.options.take_over)
              : std::optional(JobClaim::take(session, review_job(id), run.options.take_over));
      passed &= claim && review_stages(session, run, {id}, fixing);
    }
  }
  return passed;
}

bool review_whole(Session& session, const Run& run) {
  const auto state = session.task.load();
  const auto stages = state.planned_ids();
  if (stages.size() == 1) {
    skip_last_review(session, state, "there is only one stage, and it has had its own review");
  }
  if (!ledger::lacks_last_review(state)) {
    return false;
  }
  review_round(session, run,
               {.stages = stages,
                .commit = stage::integrate(session),
                .kind = ledger::ReviewKind::code,
                .last = true,
                .directive = run.options.directive});
  return true;
}

void grant_retry(Session& session, const Run& run) {
  session.transact([&](team::Transaction& transaction) {
    const auto& state = transaction.state();
    const auto mode = run.mode(state.plan);
    const auto stages = ledger::reviewed_stages(state);
    const auto verifications = state.all<ledger::Verified>();
    const bool is_stuck =
        (!verifications.empty() && !verifications.back()->passed) ||
        (state.plan.review_mode == plan::ReviewMode::per_task
             ? std::ranges::any_of(stages, [&](auto& id) { return is_at_gate(state, {id}, mode); })
             : is_at_gate(state, stages, mode));
    if (is_stuck) {
      transaction.record(ledger::RetryGranted{});
      session.user->tell("--retry grants one more round");
    }
  });
}

}  // namespace okstra::run
