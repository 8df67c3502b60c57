#include "app/stage_commands.hpp"

#include "app/by_hand.hpp"
#include "app/status.hpp"
#include "checks/pool.hpp"
#include "gate/objections.hpp"
#include "handoff/branch.hpp"
#include "ledger/dependents.hpp"
#include "ledger/selection.hpp"
#include "plan/subfolder.hpp"
#include "proof/description.hpp"
#include "review/record.hpp"
#include "run/job_claim.hpp"
#include "stage/fix.hpp"
#include "stage/merging.hpp"
#include "stage/release.hpp"
#include "stage/start.hpp"
#include "stage/test.hpp"
#include "stage/widen.hpp"
#include "util/path_names.hpp"

namespace okstra::app {
namespace {

std::string chosen_stage(const Session& session, const StageRequest& request) {
  return ledger::select_stage(session.workspace.location(), session.task, request.stage);
}

StartedStage enter_stage(Context& context, Session& session, std::string_view id) {
  context.restore_gates(context.git());
  const auto reservation =
      stage::reserve_stage(session, id, ledger::Driver::person, stage::Commands::run);
  const auto worktree = stage::prepare_stage(session, reservation, stage::Commands::run);
  const auto state = session.task.load();
  context.warn_unless_gates_run(context.git().at(worktree));
  return {{session.task.key().text(), reservation.stage, worktree},
          ledger::label(state.stage(reservation.stage)),
          state.progress(reservation.stage).start.branch,
          step_to_finish(session.task.key().text(), state.stage(reservation.stage))};
}

/// For a command inside a stage. It goes no further than that stage, which may be all that the
/// caller was given to do.
NextStep step_within(const Session& session, const TaskState& state, const std::string& id) {
  if (!state.is(ledger::Status::started, id) ||
      state.progress(id).start.driver != ledger::Driver::person) {
    return {};
  }
  auto step = step_to_finish(session.task.key().text(), state.stage(id));
  step.goes_on = false;
  return step;
}

void check_finish_request(const Context& context, const FinishStageRequest& request) {
  if (const auto& reason = request.options.proof.accept_tests; !reason.empty()) {
    stage::forbid_to_workers(context.host(), "accept changed tests");
    if (trim(reason).empty()) {
      throw misuse("'--accept-tests' needs a reason");
    }
  }
  if (request.go_on && request.verify) {
    throw misuse("'--next' and '--verify' do not go together")
        .hint("'--next' verifies too, after the last stage");
  }
  if (request.go_on || request.verify) {
    stage::forbid_to_workers(context.host(), "go on after its stage");
  }
}

void go_on_after(Context& context, Session& session, FinishedStage& finished) {
  const auto state = session.task.load();
  if (const auto id = stage_to_go_on_with(state); !id.empty()) {
    finished.started = resume_or_start_stage(context, session, id);
    finished.destination = finished.started->worktree;
    finished.next = finished.started->next;
    return;
  }
  if (state.unfinished().empty() && awaits_review(state)) {
    stage::integrate(session);
  } else if (state.unfinished().empty()) {
    finished.verification = integrate_and_verify(session);
  }
  finished.destination = session.task.locate(state.approved().origin);
  finished.next = finished.verification ? finished.verification->next : step_by_hand(session);
  finished.next.project_root.clear();  // The shell is about to be there.
}

}  // namespace

StartedStage start_stage(Context& context, const StageRequest& request) {
  context.warn_of_settings();
  auto session = context.session_of(request.task);
  return enter_stage(context, session, request.stage.empty() ? stage::any_stage : request.stage);
}

StartedStage resume_or_start_stage(Context& context, Session& session, const std::string& stage) {
  const auto state = session.task.load();
  const auto& progress = state.progress(stage);
  if (progress.status != ledger::Status::started || progress.holder.is_elsewhere() ||
      stage::is_resumable(progress, ledger::Driver::person)) {
    return enter_stage(context, session, stage);
  }
  return {{session.task.key().text(), stage, progress.start.worktree},
          ledger::label(state.stage(stage)),
          progress.start.branch,
          step_to_finish(session.task.key().text(), state.stage(stage))};
}

StartedStage fix_stage(Context& context, const FixStageRequest& request) {
  stage::forbid_to_workers(context.host(), "open a fix stage");
  auto session = context.session_of(request.task);
  if (!request.merge) {
    const auto fixes = chosen_stage(session, request);
    return enter_stage(context, session,
                       stage::open_fix(session, {.fixes = fixes, .reason = request.reason},
                                       stage::Opening::at_once));
  }
  const auto conflict = stage::find_conflict(session, request.stage);
  if (!conflict) {
    throw refusal("there is no conflict to resolve").hint("see what is next: git okstra status");
  }
  return enter_stage(context, session,
                     stage::open_merge_fix(session, *conflict, stage::Opening::at_once));
}

StageWorktree find_stage_path(Context& context, const StageRequest& request) {
  auto session = context.session_of(request.task);
  const auto state = session.task.load();
  const auto rules = ledger::rules_of(state, chosen_stage(session, request));
  const auto& start = state.progress(rules.stage).start;
  const auto& lead = state.progress(rules.stage).folded_into;
  const auto& owner = lead.empty() ? rules.stage : lead;
  // Its worktree would be here still, as `clean` has not emptied the pool.
  const bool was_pooled = state.progress(owner).done.left_worktree &&
                          !session.workspace.branch_tip(start.branch).empty() &&
                          !checks::pool_of(session.workspace, session.task).empty();
  if (rules.status != ledger::Status::started && !was_pooled && !fs::exists(start.worktree)) {
    throw gate::closed_stage(rules);
  }
  const auto git = was_pooled ? stage::visit_done_stage(session, state, owner)
                              : stage::open_worktree(session, start);
  context.restore_gates(git);
  return {session.task.key().text(), rules.stage, git.location().top};
}

TestedStage test_stage(Context& context, const StageRequest& request) {
  auto session = context.session_of(request.task);
  const auto open = stage::open_stage(session, chosen_stage(session, request));
  return {open.rules.label, stage::test_stage(session, open).receipt,
          step_within(session, open.state, open.rules.stage)};
}

FinishedStage finish_stage(Context& context, const FinishStageRequest& request) {
  check_finish_request(context, request);
  auto session = context.session_of(request.task);
  const auto id = chosen_stage(session, request);
  FinishedStage finished{ledger::label(session.task.load().stage(id))};
  context.restore_gates(context.git());
  context.warn_of_lapsed_gates();
  {
    const auto lock = stage::hold_stage(session.task, id);
    finished.carry = stage::finish_stage(session, id, request.options);
    stage::finish_folded_stages(session);
    review::write_record(session);
    finished.carry_path =
        session.task.state_dir() / session.task.load().progress(id).done.carry_path;
  }
  if (!request.go_on && !request.verify) {
    finished.next = step_by_hand(session);
    return finished;
  }
  // Said now, since it holds whatever comes of the rest.
  const auto& carry = finished.carry;
  context.user().emit(events::StageDone{finished.label, carry.files.size(),
                                        git::abbreviated(carry.head),
                                        proof::verdict_word(carry.proof)});
  if (request.go_on) {
    go_on_after(context, session, finished);
  } else {
    finished.verification = integrate_and_verify(session);
    finished.next = finished.verification->next;
  }
  return finished;
}

ReleasedStage release_stage(Context& context, const ReleaseStageRequest& request) {
  auto session = context.session_of(request.task);
  const auto id = chosen_stage(session, request);
  stage::release_stage(session, id, request.force ? stage::TakeOver::yes : stage::TakeOver::no);
  return {id, step_by_hand(session)};
}

DroppedStages drop_stage(Context& context, const DropStageRequest& request) {
  stage::forbid_to_workers(context.host(), "take a stage out");
  auto session = context.session_of(request.task);
  const auto key = session.task.key().text();
  if (request.publish) {
    handoff::refuse_if_moved_by_others(session);
  }
  const auto row = [&] {
    const auto claim = run::JobClaim::take(session, run::conclusion_job, stage::TakeOver::no);
    return stage::drop_stage(session, request.stage, request.options);
  }();
  review::write_record(session);
  const auto dropped = filtered(row.stages, [&](auto& id) { return !contains(row.redone, id); });
  if (const auto waiting = ledger::waiting_for(session.task.load(), dropped); !waiting.empty()) {
    context.user().warn(fmt::format(
        "stage {} cannot start without it\nhint: drop that too, or take it out of the plan",
        quoted_list(waiting)));
  }
  if (request.publish) {
    for (const auto& one : hand_off(context, {key, {.publish = true}}).handoff.requests) {
      context.user().tell(one.url);
    }
  }
  return {key, dropped, row.redone, read_status(session.workspace, session.task).next};
}

std::string path_from_top(Context& context, const std::string& path) {
  for (const std::string_view magic : {":/", ":(top)"}) {
    if (path.starts_with(magic)) {
      return path.substr(magic.size());
    }
  }
  const auto& top = context.git().location().top;
  if (top.empty()) {
    return path;
  }
  const auto folder = plan::folder_below(top, fs::current_path());
  if (!folder.empty() && path.starts_with(folder + '/') && !is_present(folder)) {
    return path;
  }
  std::string meant = (fs::current_path() / path).lexically_relative(top);
  if (!is_present(path) && is_present(top / path)) {
    context.user().warn(
        fmt::format("'{0}' is taken as the new '{1}'; the one at the top is ':/{0}'", path, meant));
  }
  return meant;
}

WidenedStage widen_stage(Context& context, const WidenStageRequest& request) {
  if (request.reason.empty()) {
    throw misuse("widening a stage needs a reason").hint("add: --reason \"...\"");
  }
  auto session = context.session_of(request.task);
  auto paths = request.words;
  std::string id;
  if (!paths.empty() &&
      (session.task.load().find(paths[0]) != nullptr || parse_integer(paths[0]))) {
    id = paths.front();
    paths.erase(paths.begin());
  }
  if (paths.empty()) {
    throw misuse("name at least one path to add").hint("see: git okstra stage widen -h");
  }
  const auto& location = session.workspace.location();
  for (auto& path : paths) {
    path = path_from_top(context, path);
  }
  id = ledger::select_stage(location, session.task, id);
  auto moves = stage::widen_stage(session, id, paths, request.reason);
  review::write_record(session);
  return {id, std::move(moves), step_within(session, session.task.load(), id)};
}

}  // namespace okstra::app
