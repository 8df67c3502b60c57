#include "stage/reserve.hpp"

#include <utility>

#include "checks/pool.hpp"
#include "checks/worktrees.hpp"
#include "gate/objections.hpp"
#include "git/worktree_registry.hpp"
#include "ledger/readiness.hpp"
#include "ledger/snapshot.hpp"
#include "stage/branch_names.hpp"
#include "stage/discard.hpp"
#include "stage/merging.hpp"
#include "util/path_names.hpp"

namespace okstra::stage {
namespace {

Error taken(const TaskState& state, const Stage& stage) {
  const auto& holder = state.progress(stage.id).holder;
  if (holder.is_elsewhere()) {
    return refusal("{} is already taken by {}", ledger::label(stage), holder.describe())
        .hint("if that clone will never finish it: git okstra stage release --force {}", stage.id);
  }
  return refusal("{} is already taken: {} started it at {}", ledger::label(stage), holder.by,
                 holder.since)
      .hint("work in it: cd \"$(git okstra stage path {})\"", stage.id)
      .hint("or give it up, keeping its work: git okstra stage release {}", stage.id);
}

Error nothing_ready(const TaskState& state, const ledger::ReadinessCheck& readiness_check) {
  constexpr std::size_t most_reasons = 10;
  const auto unfinished = state.unfinished();
  if (unfinished.empty()) {
    return refusal("no stage is ready: all are done").hint("next: git okstra integrate");
  }
  auto error = refusal("no stage is ready");
  for (std::size_t i = 0; i < std::min(most_reasons, unfinished.size()); ++i) {
    const auto& stage = state.stage(unfinished[i]);
    error.hints.push_back(fmt::format("{} {}", ledger::label(stage),
                                      state.is(ledger::Status::started, stage.id)
                                          ? "is taken"
                                          : readiness_check.obstacle(stage).value_or("")));
  }
  return error;
}

Reservation claim_first(const Task& task, const TaskState& state, ledger::Driver driver) {
  const ledger::ReadinessCheck readiness_check(state);
  for (const auto& id : state.unfinished()) {
    const auto readiness = readiness_check.readiness(state.stage(id));
    const auto& progress = state.progress(id);
    const bool abandoned = readiness == ledger::Readiness::started &&
                           is_resumable(progress, driver) &&
                           (!progress.prepared || progress.start.driver == driver);
    if (readiness == ledger::Readiness::ready || abandoned) {
      if (auto lock = try_hold_stage(task, id)) {
        return {id, std::move(*lock)};
      }
    }
  }
  throw nothing_ready(state, readiness_check);
}

Reservation claim(const Task& task, const TaskState& state, const Stage& stage,
                  ledger::Driver driver) {
  refuse_unless_free(state, stage, driver);
  if (!state.is(ledger::Status::started, stage.id)) {
    return {stage.id, hold_stage(task, stage.id)};
  }
  if (auto lock = try_hold_stage(task, stage.id)) {
    return {stage.id, std::move(*lock)};
  }
  throw taken(state, stage);
}

void refuse_if_lapsed(const Task& task, const TaskState& state) {
  if (const auto edited = ledger::edited_files(task, state.approved()); !edited.empty()) {
    throw refusal("the approval has lapsed: {} changed since", quoted_list(edited))
        .hint("see the difference and approve again: {}",
              ledger::approve_command(task, state.approved()));
  }
}

bool has_lost_its_worktree(const ledger::Progress& progress) {
  return progress.start.worktree.empty() || !fs::exists(Path(progress.start.worktree) / ".git");
}

Merged base_of(Session& session, const TaskState& state, const Stage& stage) {
  const auto& progress = state.progress(stage.id);
  if (progress.fix && progress.fix->merge) {
    return {progress.fix->merge->ours};
  }
  if (progress.status == ledger::Status::released &&
      session.workspace.repository().find_commit(progress.start.base)) {
    return merge_stages(session, state, progress.start.base, ledger::foundations(state, stage));
  }
  return progress.fix || progress.is_task_fix()
             ? merge_result(session, state)
             : merge_stages(session, state, state.approved().base,
                            ledger::foundations(state, stage));
}

/// Neither the branch nor the folder of a new stage may be someone else's.
void refuse_if_occupied(Workspace& workspace, const ledger::Started& start) {
  if (const auto name = branch_in_the_way(workspace, start.branch)) {
    throw refusal("branch '{}' is in the way of stage {}, and the log does not know it", *name,
                  start.stage)
        .hint("rename it: git branch -m {} NEW-NAME", *name);
  }
  if (!list_directory(start.worktree).empty()) {
    throw refusal("'{}' exists, and the log does not know it", start.worktree)
        .hint("move it out of the way");
  }
}

bool has_own_worktree(Session& session, const ledger::Started& start) {
  const auto git = checks::find_worktree(session.workspace, start.worktree);
  const auto mark = git ? ledger::marked_stage(git->location().git_dir) : std::nullopt;
  return mark && mark->task == session.task.key() && mark->stage == start.stage;
}

/// Where the stage's worktree goes. It stays where the log says if there is anything to go back to.
Path place_of(Session& session, const ledger::Started& start) {
  // The pool keeps that place for it, whether anything is there yet or not.
  if (const Path path = start.worktree;
      checks::is_pooled(path) &&
      path.parent_path() == checks::worktree_home(session.workspace, session.task)) {
    return path;
  }
  if (!start.worktree.empty()) {
    const auto entries = checks::entries_at(session.workspace, start.worktree);
    if (entries.empty() ? fs::is_directory(start.worktree) && git::holds_files(start.worktree)
                        : !std::ranges::all_of(entries, git::is_unfilled)) {
      return start.worktree;
    }
  }
  for (const auto& path : checks::pool_of(session.workspace, session.task)) {
    if (has_own_worktree(session, {.stage = start.stage, .worktree = path})) {
      return path;
    }
  }
  return named_worktree(session, start.stage);
}

/// A stage has none until this clone has held it, nor in a log that came back from the remote.
void give_worktree(Session& session, const ledger::Progress& progress, ledger::Started& start) {
  if (std::exchange(start.worktree, place_of(session, start)).empty()) {
    start.branch = session.task.branches().stage(start.stage);
    if (!progress.was_prepared && !has_own_worktree(session, start)) {
      refuse_if_occupied(session.workspace, start);
    }
  }
}

ledger::Started new_reservation(Session& session, const TaskState& state, const Stage& stage) {
  const auto& progress = state.progress(stage.id);
  if (!progress.fix && !progress.is_task_fix()) {
    refuse_if_lapsed(session.task, state);
  }
  ledger::carry_in(session.task, state, stage);
  // A crash, or a drop in another clone, leaves the earlier work here.
  if (progress.status == ledger::Status::untouched && progress.reopened_at > 0) {
    discard_stage(session, stage.id);
  }
  ledger::Started start = progress.start;
  start.stage = stage.id;
  give_worktree(session, progress, start);
  const auto base = base_of(session, state, stage);
  if (base.conflict) {
    throw ConflictError(*base.conflict);
  }
  start.base = base.commit;
  return start;
}

}  // namespace

bool is_resumable(const ledger::Progress& progress, ledger::Driver driver) {
  return !progress.holder.is_elsewhere() &&
         (!progress.prepared ||
          (driver == ledger::Driver::run && progress.start.driver == ledger::Driver::run) ||
          (driver == ledger::Driver::person && has_lost_its_worktree(progress)));
}

void refuse_unless_free(const TaskState& state, const Stage& stage, ledger::Driver driver) {
  const auto& progress = state.progress(stage.id);
  if (progress.status == ledger::Status::done || progress.status == ledger::Status::dropped) {
    throw gate::closed_stage(ledger::rules_of(state, stage.id));
  }
  if (progress.status == ledger::Status::started) {
    if (!is_resumable(progress, driver)) {
      throw taken(state, stage);
    }
  } else if (const auto obstacle = ledger::ReadinessCheck(state).obstacle(stage)) {
    throw refusal("{} is not ready: it {}", ledger::label(stage), *obstacle)
        .hint("see what is: git okstra status");
  }
}

Reservation reserve_stage(Session& session, std::string_view stage, ledger::Driver driver,
                          Commands commands) {
  std::optional<checks::PoolClaim> pooled;  // Until the ledger says whose it is.
  return session.transact([&](team::Transaction& transaction) {
    pooled.reset();
    const auto& state = transaction.state();
    // The fetch may have brought a newer approval, whose commands nobody here has seen.
    if (commands == Commands::run) {
      ledger::require_consent(session.task, state.approved());
    }
    auto reservation = stage == any_stage ? claim_first(session.task, state, driver)
                                          : claim(session.task, state, state.stage(stage), driver);
    const auto& progress = state.progress(reservation.stage);
    const bool resumes = progress.status == ledger::Status::started;
    // A worktree that has to be made again is not ready, which a new row says.
    if (resumes && !progress.start.worktree.empty() &&
        (progress.prepared ? !has_lost_its_worktree(progress)
                           : progress.start.driver == driver &&
                                 place_of(session, progress.start) == progress.start.worktree)) {
      if (progress.paused && progress.prepared) {
        // Other clones are to wait for it again.
        transaction.record(ledger::Prepared{reservation.stage, progress.needs_setup});
      }
      return reservation;
    }
    auto start =
        resumes ? progress.start : new_reservation(session, state, state.stage(reservation.stage));
    // The remote may have taken a row that never reached our disk.
    give_worktree(session, progress, start);
    if (driver == ledger::Driver::run && start.worktree != progress.start.worktree &&
        !is_present(start.worktree)) {
      const auto tip = session.workspace.branch_tip(start.branch);
      pooled =
          checks::claim_from_pool(session.workspace, session.task, tip.empty() ? start.base : tip);
      start.worktree = pooled ? pooled->path.native() : start.worktree;
    }
    start.driver = driver;
    transaction.record(std::move(start));
    return reservation;
  });
}

void check_can_start(Session& session, const TaskState& state, const Stage& stage) {
  refuse_unless_free(state, stage, ledger::Driver::person);
  new_reservation(session, state, stage);
}

std::optional<ledger::Conflict> conflict_in_base(Session& session, const TaskState& state,
                                                 const Stage& stage) {
  return base_of(session, state, stage).conflict;
}

}  // namespace okstra::stage
