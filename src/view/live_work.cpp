#include "view/live_work.hpp"

#include "agents/worker_choice.hpp"
#include "util/clock.hpp"
#include "util/unicode.hpp"
#include "view/results.hpp"

namespace okstra::view {
namespace {

constexpr std::size_t widest_activity = 60;

/// Before each line of an entry, so that nothing which a worker prints can pose as a heading.
constexpr auto entry_marks = names_of<agents::EntryKind>("  ", "  ~ ", "  > ", "  < ", "  ! ");

std::string stages_label(const Strings& stages) {
  return stages.empty()
             ? "task"
             : fmt::format("stage{} {}", stages.size() > 1 ? "s" : "", join(stages, ", "));
}

/// "the implementer of stage 2 (claude/sonnet)"
std::string dispatch_label(const ledger::Dispatched& dispatch) {
  return single_line(
      fmt::format("the {}{} ({})", dispatch.role,
                  dispatch.stages.empty() ? "" : " of " + stages_label(dispatch.stages),
                  agents::worker_label(dispatch)));
}

std::string spending_of(const app::LiveWorker& worker) {
  Strings parts;
  if (worker.tokens > 0) {
    parts.push_back(fmt::format("{} tokens", worker.tokens));
  }
  if (worker.cost_usd) {
    parts.push_back(fmt::format("${:.2f}", *worker.cost_usd));
  }
  return parts.empty() ? "no cost reported" : join(parts, ", ");
}

std::string activity_of(const app::LiveWorker& worker) {
  if (!worker.idle) {
    return "no output yet";
  }
  const auto when = format_duration(*worker.idle) + " ago";
  return worker.last_activity.empty()
             ? "last output " + when
             : fmt::format("{}: {}", when, clipped(worker.last_activity, widest_activity));
}

Value dispatch_as_json(const ledger::Dispatched& dispatch) {
  return Value::object({{"role", dispatch.role},
                        {"name", dispatch.worker},
                        {"model", text_or_null(dispatch.model)},
                        {"stages", dispatch.stages},
                        {"attempt", dispatch.attempt}});
}

Value part_as_json(const app::LogPart& part) {
  auto json = dispatch_as_json(part.dispatch);
  json.set("log", part.log.native()).set("outcome", text_or_null(part.dispatch.outcome));
  json.set("entries", Value::list(part.entries, [](const agents::Entry& entry) {
             return Value::object(
                 {{"kind", agents::entry_kind_names[entry.kind]}, {"text", entry.text}});
           }));
  return json;
}

std::string part_as_text(const app::LogPart& part) {
  const auto& dispatch = part.dispatch;
  std::string text = part.continues ? "" : fmt::format("== {}\n", dispatch_label(dispatch));
  for (const auto& entry : part.entries) {
    for (const auto& line : split(entry.text, '\n')) {
      text += line.empty() ? "\n" : fmt::format("{}{}\n", entry_marks[entry.kind], line);
    }
  }
  if (!dispatch.outcome.empty()) {
    text +=
        single_line(fmt::format("-- {} after {}{}", dispatch.outcome,
                                format_duration(std::chrono::milliseconds(dispatch.duration_ms)),
                                dispatch.cause.empty() ? "" : ": " + dispatch.cause)) +
        '\n';
  }
  return text;
}

std::string what_stopped(const app::Stopped& result) {
  const auto workers = join(mapped(result.workers, dispatch_label), " and ");
  if (result.stage.empty()) {
    return fmt::format("stopped the run of {}{}; the edits are kept", result.task,
                       workers.empty() ? "" : ", with " + workers);
  }
  return fmt::format(
      "stopped {}; {}", workers.empty() ? "stage " + result.stage : workers,
      result.has_restarted ? "the work starts again with your directive" : "the edits are kept");
}

std::string stopped_as_text(const app::Stopped& result) {
  auto lines = mapped(result.orphans, [](const auto& orphan) {
    return fmt::format("ended {}, which had outlived its run", dispatch_label(orphan));
  });
  if (result.has_stopped) {
    lines.push_back(what_stopped(result));
  } else if (result.had_run) {
    lines.push_back(
        fmt::format("nothing is running for stage {} alone; `git okstra stop` ends the whole run",
                    result.stage));
  }
  return lines.empty() ? "nothing is running" : join(lines, "\n");
}

}  // namespace

Strings liveness_as_text(const app::Liveness& liveness) {
  auto rows = mapped(liveness.workers, [](const app::LiveWorker& worker) {
    return Strings{
        stages_label(worker.dispatch.stages),
        worker.step,
        format_duration(worker.elapsed),
        fmt::format("{} {}", worker.dispatch.role, agents::worker_label(worker.dispatch)),
        spending_of(worker),
        activity_of(worker)};
  });
  for (const auto& stage : liveness.stages) {
    rows.push_back({stages_label({stage.id}), stage.step, format_duration(stage.elapsed)});
  }
  std::ranges::sort(rows);
  Strings lines;
  if (liveness.is_running) {
    lines.emplace_back("a run is at work; `git okstra stop` ends it");
  }
  append(lines, in_columns(rows, "  "));
  if (liveness.was_killed) {
    lines.emplace_back("a run was killed; `git okstra stop` ends any process that it has left");
  }
  return lines;
}

Value worker_as_json(const app::LiveWorker& worker) {
  const auto seconds = [](std::chrono::milliseconds time) { return Value(time.count() / 1000); };
  auto json = dispatch_as_json(worker.dispatch);
  json.set("log", worker.log.native())
      .set("step", worker.step)
      .set("elapsed_seconds", seconds(worker.elapsed))
      .set("idle_seconds", worker.idle ? seconds(*worker.idle) : Value())
      .set("last_activity", text_or_null(worker.last_activity))
      .set("tokens", worker.tokens)
      .set("cost_usd", worker.cost_usd);
  return json;
}

Exit print(Printer& out, const app::Stopped& result) {
  auto workers = result.workers;
  append(workers, result.orphans);
  out.answer_either({{"task", text_or_null(result.task)},
                     {"stage", text_or_null(result.stage)},
                     {"stopped", result.has_stopped || !workers.empty()},
                     {"restarted", result.has_restarted},
                     {"workers", Value::list(workers, dispatch_as_json)}},
                    stopped_as_text(result));
  if (result.has_stopped && !result.has_restarted && !out.is_json()) {
    out.tell("the command that was stopped picks up from here when you repeat it");
  }
  return Exit::done;
}

Exit print(Printer& out, const app::WorkerLogs& result) {
  if (out.is_json()) {
    return out.answer_json(
        {{"task", result.task}, {"dispatches", Value::list(result.parts, part_as_json)}});
  }
  if (result.parts.empty()) {
    out.tell("no worker has been started for it in this clone");
  }
  return out.answer(join(mapped(result.parts, part_as_text), ""));
}

}  // namespace okstra::view
