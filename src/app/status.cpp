#include "app/status.hpp"

#include <thread>

#include "contracts/contract.hpp"
#include "ledger/readiness.hpp"
#include "ledger/result.hpp"
#include "ledger/selection.hpp"
#include "ledger/snapshot.hpp"
#include "run/live/stopping.hpp"
#include "stage/base_movement.hpp"
#include "stage/merged_work.hpp"
#include "stage/verify.hpp"
#include "util/parallel.hpp"

namespace okstra::app {
namespace {

std::string result_branch(const TaskStatus& status) {
  return status.task.branches(status.state.rows).result();
}

Oid tip_or_last_verified(const Oid& tip, const TaskState& state) {
  const auto outcomes = state.all<ledger::Verified>();
  return tip.empty() && !outcomes.empty() ? outcomes.back()->commit : tip;
}

NextStep next_for_stages(const std::string& key, const TaskState& state,
                         const Strings& unfinished) {
  const ledger::ReadinessCheck readiness_check(state);
  const auto is_for_a_run = [&](const std::string& id) {
    const auto readiness = readiness_check.readiness(state.stage(id));
    return readiness == ledger::Readiness::started
               ? state.progress(id).start.driver == ledger::Driver::run
               : readiness == ledger::Readiness::ready;
  };
  // A run that is killed during its first dispatch has recorded none.
  const bool has_run = !state.all<ledger::Dispatched>().empty() ||
                       std::ranges::any_of(state.ids_with(ledger::Status::started), is_for_a_run);
  if (has_run && (state.ids_with(ledger::Status::started).empty() ||
                  std::ranges::any_of(unfinished, is_for_a_run))) {
    return {Action::run, key};
  }
  for (const auto& id : unfinished) {
    if (readiness_check.readiness(state.stage(id)) == ledger::Readiness::ready) {
      return {Action::start_stage, key, id};
    }
  }
  for (const auto& id : state.ids_with(ledger::Status::started)) {
    if (const auto& progress = state.progress(id); !progress.holder.is_elsewhere()) {
      return {
          progress.prepared && has_worktree(progress) ? Action::finish_stage : Action::start_stage,
          key, id};
    }
  }
  return {state.ids_with(ledger::Status::started).empty() ? Action::review : Action::sync, key};
}

NextStep next_for_result(Workspace& workspace, const TaskStatus& status, const Oid& result,
                         stage::MergedWork& merged) {
  const auto& state = status.state;
  auto& repository = workspace.repository();
  const auto key = status.task.key().text();
  if (state.planned_ids().empty()) {
    return {};
  }
  if (result.empty() && !state.all<ledger::Verified>().empty()) {
    return {status.verified ? Action::none : Action::integrate, key};
  }
  if (status.verified) {
    if (merged.holds_result(state, result)) {
      return {Action::clean, key};
    }
    return next_after_verification(status.task, status.lifecycle,
                                   !workspace.config().subsections("remote").empty());
  }
  if (!state.all<ledger::Attempted>().empty()) {
    return {Action::run, key};
  }
  const auto done = state.ids_with(ledger::Status::done);
  if (result.empty() || ledger::is_outdated_result(repository, state, result) ||
      !repository.is_ancestor(state.approved().base, result) ||
      !std::ranges::all_of(done, [&](const auto& id) {
        return repository.is_ancestor(state.progress(id).head(), result);
      })) {
    return {Action::integrate, key};
  }
  const ledger::Verdicts verdicts(state);
  const bool lacks_review =
      std::ranges::any_of(done, [&](auto& id) { return verdicts.shortfall(id).has_value(); });
  return {lacks_review ? Action::review : Action::verify, key};
}

void add_base_distance(Workspace& workspace, TaskStatus& status) {
  const auto& state = status.state;
  if (!state.approval || (status.verified && status.next.action == Action::clean)) {
    return;
  }
  const auto result = ledger::current_result(workspace, status.task, state);
  if (status.verified && workspace.branch_tip(result_branch(status)).empty()) {
    return;
  }
  status.distance = stage::base_distance(workspace, state, result);
  if (state.unfinished().empty() && !status.distance.conflicts.empty()) {
    status.next = {Action::update, status.task.key().text()};
  }
}

/// The part of a status that needs no git.
void add_state(TaskStatus& status) {
  status.state = status.task.load();
  status.live = read_liveness(status.task, status.state);
}

void add_phase(Workspace& workspace, TaskStatus& status, stage::MergedWork& merged) {
  const auto& task = status.task;
  const auto& state = status.state;
  if (!state.approval) {
    status.lifecycle = lifecycle_before_approval(task.task_dir(state));
    status.next = next_before_approval(task, status.lifecycle);
    return;
  }
  status.last_sync = team::last_sync(task);
  const auto unfinished = state.unfinished();
  // Agents poll while stages are open, and then there is no need to open the repository.
  const auto tip = unfinished.empty() ? workspace.branch_tip(result_branch(status)) : Oid();
  const auto result = unfinished.empty() ? tip_or_last_verified(tip, state) : Oid();
  status.verified = stage::is_verified(state, result);
  status.lifecycle = lifecycle_of_plan(task.task_dir(state), status.verified ? result : "");
  status.approval =
      ledger::edited_files(task, *state.approval).empty() ? Approval::current : Approval::lapsed;
  if (unfinished.empty()) {
    status.next = next_for_result(workspace, status, tip, merged);
  } else if (status.approval == Approval::lapsed ||
             (state.approval->elsewhere && !ledger::has_consent(task, state.approval->snapshot))) {
    status.next = {
        .action = Action::approve,
        .task = task.key().text(),
        .file = state.approval->elsewhere ? Path() : ledger::plan_path(task, *state.approval)};
  } else {
    status.next = next_for_stages(task.key().text(), state, unfinished);
  }
}

/// Threads share the tasks. They parse the ledgers while the `chores` wait for git.
std::vector<TaskStatus> statuses_of(Workspace& workspace, const std::vector<Task>& tasks,
                                    std::vector<std::function<void()>> chores) {
  constexpr std::size_t fewest_for_a_thread = 8;
  const auto threads = std::clamp<std::size_t>(tasks.size() / fewest_for_a_thread, 1,
                                               std::max(std::thread::hardware_concurrency(), 1U));
  if (threads > 1) {
    // Every thread needs these next.
    chores.emplace_back([&] { workspace.config(); });
    chores.emplace_back(contracts::built_in_contracts);
  }
  auto statuses = mapped(tasks, [](const Task& task) { return TaskStatus{task}; });
  auto jobs = std::move(chores);
  for (auto& status : statuses) {
    jobs.emplace_back([&] { add_state(status); });
  }
  for_each_in_parallel(jobs.size(), threads, [&](std::size_t job) { jobs[job](); });

  std::vector<Workspace> others;
  while (others.size() + 1 < threads) {
    others.push_back(workspace.fork());
  }
  for_each_in_parallel(threads, threads, [&](std::size_t share) {
    auto& own = share == 0 ? workspace : others[share - 1];
    stage::MergedWork merged(own);
    for (auto index = share; index < statuses.size(); index += threads) {
      add_phase(own, statuses[index], merged);
    }
    merged.save();
  });
  return statuses;
}

}  // namespace

bool has_worktree(const ledger::Progress& progress) {
  return progress.folded_into.empty() && !progress.start.worktree.empty() &&
         fs::exists(progress.start.worktree);
}

Oid last_result(Workspace& workspace, const Task& task, const TaskState& state) {
  return tip_or_last_verified(workspace.branch_tip(task.branches(state.rows).result()), state);
}

TaskStatus read_status(Workspace& workspace, const Task& task) {
  stage::MergedWork merged(workspace);
  TaskStatus status{task};
  add_state(status);
  add_phase(workspace, status, merged);
  return status;
}

std::vector<TaskStatus> show_status(Context& context, const StatusRequest& request) {
  Workspace workspace(context.git());  // A repeat has to see the repository as it is now.
  const auto warn = [&] {
    if (!request.is_repeat) {
      context.warn_of_lapsed_gates();
    }
  };
  std::vector<TaskStatus> statuses;
  if (request.task.empty()) {
    statuses = statuses_of(workspace, ledger::all_tasks(workspace.location().common_dir), {warn});
  } else {
    warn();
    statuses = statuses_of(workspace, {context.task(request.task)}, {});
    if (const auto& abandoned = statuses.front().state.abandoned) {
      throw ledger::abandoned_task(*abandoned);
    }
  }
  std::erase_if(statuses, [](const auto& status) { return status.state.abandoned.has_value(); });
  for (auto& status : statuses) {
    const auto& task = status.task;
    add_base_distance(workspace, status);
    if (!status.live.workers.empty() || !status.live.stages.empty()) {
      status.next = {Action::follow, task.key().text()};
    }
    if (request.is_repeat || !status.verified || !status.next ||
        status.next.action == Action::clean) {
      continue;
    }
    if (const auto moved = stage::base_movement(workspace, status.state,
                                                workspace.branch_tip(result_branch(status)))) {
      context.user().warn(fmt::format("{}: {}", task.key().text(), *moved));
    }
  }
  return statuses;
}

LogFile show_log(Context& context, const TaskRequest& request) {
  const auto task = context.task(request.task);
  if (!run::read_live(task).lost.empty()) {
    try {
      auto session = context.session(task);
      run::record_lost_dispatches(session);
    } catch (const Error& error) {
      context.user().warn("the dispatches of a killed run are not shown: " + error.message);
    }
  }
  return {task.key().text(), task.log_path(), read_file(task.log_path())};
}

}  // namespace okstra::app
