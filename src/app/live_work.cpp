#include "app/live_work.hpp"

#include "agents/transcript.hpp"
#include "agents/worker.hpp"
#include "ledger/gate_cache.hpp"
#include "run/activity.hpp"
#include "util/unicode.hpp"

namespace okstra::app {
namespace {

std::chrono::milliseconds time_since(run::WallTime then) {
  const auto now = std::chrono::system_clock::now();
  return std::chrono::duration_cast<std::chrono::milliseconds>(now - std::min(then, now));
}

/// Only the end is read, since `status` is polled and a log may be large.
std::string last_activity_in(const Path& log, const std::string& program) {
  constexpr std::uintmax_t tail_bytes = mebibyte / 4;
  constexpr std::size_t widest = 200;
  const auto size = fs::file_size(log);
  agents::Transcript transcript(program);
  auto tail = read_from(log, size - std::min(size, tail_bytes));
  // A part of an event would be shown as raw JSON.
  if (transcript.reads_events()) {
    tail.erase(tail.rfind('\n') + 1);
    tail.erase(0, size > tail_bytes ? tail.find('\n') : 0);
  }
  auto entries = transcript.feed(tail);
  append(entries, transcript.finish());
  std::erase_if(entries, [](const auto& entry) { return entry.kind == agents::EntryKind::sees; });
  return entries.empty() ? "" : clipped(single_line(entries.back().text), widest);
}

LiveWorker live_worker(const Task& task, const TaskState& state, const run::FoundWork& work,
                       const ledger::Dispatched& dispatch) {
  auto tries = filtered(state.all<ledger::Dispatched>(), [&](const auto* earlier) {
    return earlier->role == dispatch.role && earlier->worker == dispatch.worker &&
           earlier->stages == dispatch.stages && earlier->log != dispatch.log;
  });
  tries.push_back(&dispatch);
  const auto spent = run::totals_of(tries);
  LiveWorker worker{.dispatch = dispatch,
                    .step = work.step,
                    .elapsed = time_since(work.started()),
                    .tokens = spent.tokens,
                    .cost_usd = spent.cost_usd};
  worker.log = run::output_of(task, dispatch).value_or(Path());
  if (const auto written = run::last_output(worker.log)) {
    worker.idle = time_since(*written);
    worker.last_activity = last_activity_in(worker.log, dispatch.program);
  }
  return worker;
}

}  // namespace

Liveness read_liveness(const Task& task, const TaskState& state) {
  const auto live = run::read_live(task);
  Liveness liveness{.is_running = !live.runs.empty(),
                    .was_killed = std::ranges::any_of(
                        live.lost, [](const auto& work) { return work.dispatch.has_value(); })};
  for (const auto& work : live.work) {
    if (work.dispatch) {
      liveness.workers.push_back(live_worker(task, state, work, *work.dispatch));
    } else if (work.stages.size() == 1) {
      liveness.stages.push_back({work.stages.front(), work.step, time_since(work.started())});
    }
  }
  std::erase_if(liveness.stages, [&](const BusyStage& stage) {
    return std::ranges::any_of(liveness.workers,
                               [&](const auto& worker) { return worker.belongs_to(stage.id); });
  });
  return liveness;
}

Task task_to_watch(Context& context, const std::string& key) {
  const auto& location = context.git().location();
  if (!key.empty() || ledger::marked_stage(location.git_dir)) {
    return context.task(key);
  }
  const auto tasks = ledger::all_tasks(location.common_dir);
  auto busy = filtered(tasks, [](const Task& task) { return !run::read_live(task).runs.empty(); });
  if (busy.empty()) {
    busy = filtered(tasks, [](const Task& task) { return !run::read_live(task).lost.empty(); });
  }
  if (busy.size() > 1) {
    const auto keys = mapped(busy, [](const Task& task) { return task.key().text(); });
    throw misuse("several tasks have a run: {}", quoted_list(keys))
        .hint("name one, as in: --task {}", keys.front());
  }
  if (busy.empty() && tasks.size() != 1) {
    return context.task(key);
  }
  return busy.empty() ? tasks.front() : busy.front();
}

}  // namespace okstra::app
