#include "app/stop_run.hpp"

#include "run/live/stopping.hpp"

namespace okstra::app {
namespace {

void check_stop_request(const StopRequest& request) {
  if (request.directive.empty()) {
    return;
  }
  if (request.stage.empty()) {
    throw misuse("--directive is for the worker of one stage, and none is named")
        .hint("name it, as in: git okstra stop 2 --directive \"...\"");
  }
  if (trim(request.directive).empty()) {
    throw misuse("the directive is blank");
  }
}

bool is_all_quiet(Context& context) {
  return std::ranges::all_of(ledger::all_tasks(context.git().location().common_dir),
                             [](const Task& task) {
                               const auto live = run::read_live(task);
                               return live.runs.empty() && live.lost.empty();
                             });
}

std::vector<ledger::Dispatched> dispatches_among(const std::vector<run::FoundWork>& work,
                                                 const std::string& stage) {
  std::vector<ledger::Dispatched> dispatches;
  for (const auto& one : work) {
    if (one.dispatch && (stage.empty() || one.stages == Strings{stage})) {
      dispatches.push_back(*one.dispatch);
    }
  }
  return dispatches;
}

Error unheard_directive(const Task& task, const std::string& stage) {
  auto error = refusal("the directive reached no one: stage {} has no worker", stage);
  return task.load().is(ledger::Status::done, stage)
             ? std::move(error).hint("to change finished work: git okstra fix \"...\" --task {}",
                                     task.key().text())
             : std::move(error).hint(
                   "start one: git okstra run --stage {} --directive \"...\" --task {}",
                   shell_quote(stage), task.key().text());
}

}  // namespace

Stopped stop_run(Context& context, const StopRequest& request) {
  stage::forbid_to_workers(context.host(), "stop a run or another worker");
  check_stop_request(request);
  if (request.task.empty() && request.stage.empty() && is_all_quiet(context)) {
    return {};
  }
  auto session = context.session(task_to_watch(context, request.task));
  const auto& task = session.task;
  const auto live = run::read_live(task);
  Stopped stopped{.task = task.key().text(), .stage = request.stage, .had_run = !live.runs.empty()};
  if (request.stage.empty()) {
    run::stop_runs(live.runs);
    stopped.has_stopped = stopped.had_run;
  } else {
    std::ignore = task.load().stage(request.stage);
    const auto work = run::work_of_stage(live.work, request.stage);
    stopped.has_stopped = !work.empty() && run::stop_work(task, work, request.directive);
  }
  if (stopped.has_stopped) {
    stopped.workers = dispatches_among(live.work, request.stage);
    stopped.has_restarted = !request.directive.empty();
  } else if (!request.directive.empty()) {
    throw unheard_directive(task, request.stage);
  }
  stopped.orphans = dispatches_among(run::clear_lost_work(session, request.stage), request.stage);
  return stopped;
}

}  // namespace okstra::app
