#include "run/live/stopping.hpp"

#include "agents/reply.hpp"
#include "util/clock.hpp"
#include "util/job.hpp"
#include "util/signals.hpp"

namespace okstra::run {
namespace {

constexpr std::chrono::seconds stop_patience(30);

/// False if it has not come true in time.
bool await_in_time(const std::function<bool()>& has_come) {
  for (const Stopwatch waited; !has_come();) {
    if (waited.elapsed() > stop_patience) {
      return false;
    }
    sleep_unless_interrupted(std::chrono::milliseconds(20));
  }
  return true;
}

Error no_answer() {
  return refusal("the run has not answered in {}", format_duration(stop_patience))
      .hint("if it is suspended, continue it with 'fg' in its terminal");
}

void record_dispatches(Session& session, const std::vector<FoundWork>& lost) {
  for (const auto& work : lost) {
    if (!work.dispatch) {
      continue;
    }
    auto transaction = session.begin();
    if (std::ranges::none_of(transaction.state().rows, [&](const ledger::LogRow& row) {
          const auto* known = std::get_if<ledger::Dispatched>(&row.event);
          return known != nullptr && row.clone.empty() && known->log == work.dispatch->log;
        })) {
      transaction.record(row_of_lost(session.task, work, *work.dispatch));
    }
  }
}

void forget(const Path& file) {
  fs::remove(stop_request(file));
  fs::remove(file);
}

}  // namespace

void stop_runs(const std::vector<Path>& runs) {
  for (const auto& run : runs) {
    write_file(stop_request(run), "", FileKind::derived);
  }
  if (!await_in_time([&] { return std::ranges::none_of(runs, Lock::is_held); })) {
    throw no_answer().hint("it will stop as soon as it can");
  }
  for (const auto& run : runs) {
    fs::remove(stop_request(run));
  }
}

std::vector<FoundWork> work_of_stage(const std::vector<FoundWork>& work, const std::string& stage) {
  const auto own = filtered(work, [&](const auto& one) { return one.stages == Strings{stage}; });
  const auto driven = filtered(own, [](const auto& one) { return !one.dispatch; });
  return driven.empty() ? own : driven;
}

bool stop_work(const Task& task, const std::vector<FoundWork>& work, const std::string& directive) {
  // A second request would take the place of the first, whose words would be lost.
  const auto turn = Lock::acquire(task.lock_path("stop"));
  for (const auto& one : work) {
    write_file(stop_request(one.file), directive, FileKind::derived);
  }
  const bool is_settled = await_in_time([&] {
    const auto living = mapped(read_live(task).work, &FoundWork::file);
    return std::ranges::none_of(work, [&](const auto& one) {
      return contains(living, one.file) && fs::exists(stop_request(one.file));
    });
  });
  bool was_accepted = false;
  for (const auto& one : work) {
    was_accepted |= !fs::remove(stop_request(one.file));
  }
  if (!is_settled) {
    throw no_answer().hint("then repeat this");
  }
  return was_accepted;
}

ledger::Dispatched row_of_lost(const Task& task, const FoundWork& work, ledger::Dispatched row) {
  const auto output = output_of(task, row);
  const auto last_seen = (output ? last_output(*output) : std::nullopt).value_or(work.started());
  const auto lasted = std::max(last_seen, work.started()) - work.started();
  row.outcome = agents::outcome_names[agents::Outcome::interrupted];
  row.cause = "its run was killed";
  row.duration_ms = std::chrono::duration_cast<std::chrono::milliseconds>(lasted).count();
  return row;
}

void record_lost_dispatches(Session& session) {
  record_dispatches(session, read_live(session.task).lost);
}

std::vector<FoundWork> clear_lost_work(Session& session, const std::string& stage) {
  const auto live = read_live(session.task);
  const auto lost = filtered(
      live.lost, [&](const auto& work) { return stage.empty() || work.stages == Strings{stage}; });
  record_dispatches(session, lost);
  std::vector<FoundWork> ended;
  for (const auto& work : lost) {
    if (!job_members(work.file.native()).empty()) {
      end_job(work.file.native());
      ended.push_back(work);
    }
    forget(work.file);
  }
  std::ranges::for_each(live.dead_runs, forget);
  return ended;
}

}  // namespace okstra::run
