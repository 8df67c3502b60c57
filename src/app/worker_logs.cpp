#include "app/worker_logs.hpp"

#include "agents/worker.hpp"
#include "run/live/stopping.hpp"

namespace okstra::app {

LogsReader::LogsReader(Context& context, LogsRequest request)
    : request_(std::move(request)), task_(task_to_watch(context, request_.task).with_log_cache()) {
  if (!request_.stage.empty()) {
    std::ignore = task_.load().stage(request_.stage);
  }
}

WorkerLogs LogsReader::read() {
  // In this order, a dispatch that ends meanwhile is found twice, and never missed.
  const auto live = run::read_live(task_);
  const auto state = task_.load();
  note_whether_over(state, live);
  WorkerLogs logs{.task = task_.key().text()};
  for (const auto& dispatch : dispatches(state, live)) {
    if (auto part = read_part(dispatch)) {
      part->continues = std::exchange(last_read_, part->log) == part->log;
      logs.parts.push_back(std::move(*part));
    }
  }
  return logs;
}

bool LogsReader::is_wanted(const Strings& stages) const {
  return request_.stage.empty() || contains(stages, request_.stage);
}

std::vector<ledger::Dispatched> LogsReader::dispatches(const TaskState& state,
                                                       const run::LiveState& live) const {
  std::vector<ledger::Dispatched> found;
  for (const auto& row : state.rows) {
    if (const auto* dispatch = std::get_if<ledger::Dispatched>(&row.event);
        dispatch != nullptr && row.clone.empty()) {
      found.push_back(*dispatch);
    }
  }
  for (const auto& work : live.lost) {
    if (work.dispatch) {
      found.push_back(run::row_of_lost(task_, work, *work.dispatch));
    }
  }
  for (const auto& work : live.work) {
    if (work.dispatch) {
      found.push_back(*work.dispatch);
    }
  }
  return filtered(found, [&](const auto& dispatch) { return is_wanted(dispatch.stages); });
}

void LogsReader::note_whether_over(const TaskState& state, const run::LiveState& live) {
  is_over_ = live.runs.empty();
  if (request_.stage.empty()) {
    return;
  }
  const bool is_busy =
      std::ranges::any_of(live.work, [&](const auto& work) { return is_wanted(work.stages); });
  has_seen_stage_ |= is_busy;
  is_over_ |= !is_busy && (has_seen_stage_ || !contains(state.unfinished(), request_.stage));
}

std::optional<LogPart> LogsReader::read_part(const ledger::Dispatched& dispatch) {
  const auto log = run::output_of(task_, dispatch);
  if (!log) {
    return std::nullopt;
  }
  const auto [found, is_new] =
      places_.try_emplace(*log, Place{agents::Transcript(dispatch.program)});
  auto& place = found->second;
  if (place.is_closed) {
    return std::nullopt;
  }
  place.is_closed = !dispatch.outcome.empty();
  LogPart part{.dispatch = dispatch, .log = *log};
  if (fs::is_regular_file(*log)) {
    const auto bytes = read_from(*log, place.offset);
    place.offset += bytes.size();
    part.entries = place.transcript.feed(bytes);
  } else if (place.is_closed) {
    part.entries = {{agents::EntryKind::notice, "its output is no longer kept"}};
  }
  if (place.is_closed || !request_.follow) {
    append(part.entries, place.transcript.finish());
  }
  return is_new || place.is_closed || !part.entries.empty() ? std::optional(std::move(part))
                                                            : std::nullopt;
}

}  // namespace okstra::app
