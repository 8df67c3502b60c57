#include "app/by_hand.hpp"

#include "app/status.hpp"
#include "ledger/gate_cache.hpp"
#include "ledger/readiness.hpp"
#include "util/unicode.hpp"

namespace okstra::app {

NextStep step_to_finish(const std::string& task, const Stage& stage) {
  auto message = single_line(stage.title);
  // A word that starts with a dash would be taken for a flag.
  if (message.empty() || message.starts_with('-')) {
    message = "Finish stage " + stage.id;
  }
  return {.action = Action::finish_stage,
          .task = task,
          .subject = stage.id,
          .message = std::move(message),
          .goes_on = true};
}

NextStep step_by_hand(Session& session) {
  const auto status = read_status(session.workspace, session.task);
  const auto& state = status.state;
  auto step = status.next;
  if (step.action == Action::finish_stage) {
    return step_to_finish(step.task, state.stage(step.subject));
  }
  step.goes_on = step.action == Action::start_stage ||
                 (step.action == Action::integrate && !awaits_review(state));
  // In a stage's worktree, a plain `git merge` would merge into the stage's branch.
  if (step.action == Action::merge && ledger::marked_stage(session.workspace.location().git_dir)) {
    step.project_root = session.task.locate(state.approved().origin);
  }
  return step;
}

NextStep step_after(Session& session, const ledger::Verified& outcome) {
  const auto fix = [&](const std::string& id) {
    return NextStep{.action = Action::fix_stage,
                    .task = session.task.key().text(),
                    .subject = id,
                    .goes_on = true};
  };
  if (!outcome.stages.empty()) {
    return fix(outcome.stages.front());
  }
  // A failure of the suite names no stage.
  if (std::ranges::any_of(outcome.failures, [](auto& one) { return one.starts_with("suite: "); })) {
    return fix(session.task.load().planned_ids().back());
  }
  return step_by_hand(session);
}

std::string stage_to_go_on_with(const TaskState& state) {
  const ledger::ReadinessCheck check(state);
  for (const auto& id : state.unfinished()) {
    if (check.readiness(state.stage(id)) == ledger::Readiness::ready) {
      return id;
    }
  }
  for (const auto& id : state.ids_with(ledger::Status::started)) {
    if (const auto& progress = state.progress(id);
        !progress.holder.is_elsewhere() && progress.start.driver == ledger::Driver::person) {
      return id;
    }
  }
  return "";
}

bool awaits_review(const TaskState& state) {
  const ledger::Verdicts verdicts(state);
  return std::ranges::any_of(state.ids_with(ledger::Status::done),
                             [&](const auto& id) { return verdicts.shortfall(id).has_value(); });
}

}  // namespace okstra::app
