#include "view/status.hpp"

#include "checks/worktrees.hpp"
#include "ledger/readiness.hpp"
#include "run/activity.hpp"
#include "util/clock.hpp"
#include "util/unicode.hpp"
#include "view/events.hpp"
#include "view/live_work.hpp"
#include "view/printer.hpp"

namespace okstra::view {
namespace {

constexpr std::size_t widest_title = 48;

std::string remark_on_released(const TaskState& state, const std::string& id) {
  if (state.is_reopened(id)) {
    return "open again, since its contract changed; its work is kept";
  }
  return state.is_released_fix(id) && contains(state.unfinished(), id)
             ? "released, with its work kept; to drop it: `stage start`, then `stage done "
               "--allow-empty`"
             : "released, with its work kept";
}

std::string remark_on(const TaskState& state, const ledger::ReadinessCheck& readiness_check,
                      const ledger::Verdicts& verdicts, const Stage& stage) {
  const auto& progress = state.progress(stage.id);
  if (progress.status == ledger::Status::done) {
    const auto lacking = progress.fix ? std::nullopt : verdicts.shortfall(stage.id);
    return git::abbreviated(progress.head()) + (lacking ? "; " + *lacking : "");
  }
  if (progress.status == ledger::Status::dropped) {
    return "";
  }
  if (progress.status != ledger::Status::started) {
    return readiness_check.obstacle(stage).value_or(
        progress.status == ledger::Status::released ? remark_on_released(state, stage.id) : "");
  }
  if (progress.holder.is_elsewhere()) {
    return progress.holder.describe() + (progress.paused ? "; its run has stopped" : "");
  }
  if (!app::has_worktree(progress)) {
    return "its worktree is missing; `stage start` makes it again";
  }
  if (checks::is_cut_off(progress.start.worktree)) {
    return "the repository has moved, or lost this worktree; `stage path` links it again";
  }
  return progress.prepared ? fmt::format("{} in {}", progress.holder.by, progress.start.worktree)
                           : "its start has not finished; `stage start` resumes it";
}

Value holder_as_json(const ledger::Holder& holder) {
  return Value::object({{"by", holder.by},
                        {"since", holder.since},
                        {"clone", holder.is_elsewhere() ? Value(holder.clone) : Value()}});
}

Value remote_as_json(const app::TaskStatus& status) {
  if (!status.last_sync) {
    return {};
  }
  Value::Map claims;
  for (const auto& [claim, holder] : status.state.claims) {
    claims.emplace_back(claim, holder_as_json(holder));
  }
  return Value::object({{"name", status.last_sync->remote},
                        {"seen_at", status.last_sync->at},
                        {"age_seconds", status.last_sync->age.count()},
                        {"duties", Value::object(std::move(claims))}});
}

Strings remote_as_text(const app::TaskStatus& status) {
  Strings lines;
  for (const auto& [claim, holder] : status.state.claims) {
    lines.push_back(fmt::format("{}: {}", claim, holder.describe()));
  }
  if (const auto& seen = status.last_sync) {
    lines.push_back(fmt::format("remote: '{}' as it was {} ago; `git okstra sync` looks again",
                                seen->remote, format_duration(seen->age)));
  }
  return lines;
}

Strings distance_as_text(const stage::BaseDistance& distance) {
  constexpr std::size_t most_files = 5;
  if (distance.behind == 0) {
    return {};
  }
  auto files = distance.conflicts;
  if (files.size() > most_files) {
    files.resize(most_files);
    files.push_back(fmt::format("and {} more", distance.conflicts.size() - most_files));
  }
  return {fmt::format("{} behind {}{}", distance.behind, distance.branch,
                      files.empty() ? "" : ", conflicts in " + single_line(join(files, ", ")))};
}

Value stage_as_json(const app::TaskStatus& status, const ledger::ReadinessCheck& readiness_check,
                    const ledger::Verdicts& verdicts, const Stage& stage) {
  const auto& state = status.state;
  const auto& progress = state.progress(stage.id);
  const auto standing = [&](ledger::ReviewKind kind) {
    return ledger::review_state_names[verdicts.standing(state.root_of(stage.id), kind)];
  };
  const auto& workers = status.live.workers;
  const auto worker =
      std::ranges::find_if(workers, [&](const auto& one) { return one.belongs_to(stage.id); });
  return Value::object(
      {{"id", stage.id},
       {"title", stage.title},
       {"state", ledger::readiness_names[readiness_check.readiness(stage)]},
       {"depends_on", stage.depends_on},
       {"branch", progress.start.branch.empty()
                      ? status.task.branches(status.state.rows).stage(stage.id)
                      : progress.start.branch},
       {"worktree", app::has_worktree(progress) ? Value(progress.start.worktree) : Value()},
       {"holder",
        progress.status == ledger::Status::started ? holder_as_json(progress.holder) : Value()},
       {"worker", worker == workers.end() ? Value() : worker_as_json(*worker)},
       {"reviews", ledger::needs_review(state, stage.id)
                       ? Value::object({{"B", standing(ledger::ReviewKind::spec)},
                                        {"C", standing(ledger::ReviewKind::code)}})
                       : Value()},
       {"remark", remark_on(state, readiness_check, verdicts, stage)}});
}

Value clarification_as_json(const contracts::Clarification& item) {
  return Value::object({{"id", item.id},
                        {"statement", item.statement},
                        {"expected_form", item.expected_form},
                        {"blocks", item.blocks}});
}

Strings lifecycle_as_text(const app::Lifecycle& lifecycle) {
  if (lifecycle.phase.empty()) {
    return {};
  }
  Strings lines{fmt::format("phase: {}, {}", lifecycle.phase,
                            lifecycle.verdict.empty() ? "no verdict yet" : lifecycle.verdict)};
  if (!lifecycle.report) {
    return lines;
  }
  for (const auto& item : lifecycle.report->open_items) {
    lines.push_back(fmt::format("  open {}{}: {}", item.id,
                                item.is_blocking() ? ", blocks " + item.blocks : "",
                                single_line(item.statement)));
  }
  for (const auto& row : lifecycle.pull_requests()) {
    const auto url = row.value("URL");
    lines.push_back(fmt::format("  {}: {}", row.value("Branch"), url.empty() ? "drafted" : url));
  }
  return lines;
}

}  // namespace

std::string status_as_text(const app::TaskStatus& status) {
  const auto& state = status.state;
  Strings lines{fmt::format("{}: {}{}{}", status.task.key().text(),
                            state.approval ? totals_as_text(run::totals_of(state)) : "no plan",
                            status.verified ? ", verified" : "",
                            status.approval == app::Approval::lapsed ? ", approval lapsed" : "")};
  const ledger::ReadinessCheck readiness_check(state);
  const ledger::Verdicts verdicts(state);
  const auto rows = mapped(state.plan.stages, [&](const Stage& stage) {
    return Strings{stage.id, std::string(ledger::readiness_names[readiness_check.readiness(stage)]),
                   clipped(single_line(stage.title), widest_title),
                   remark_on(state, readiness_check, verdicts, stage)};
  });
  append(lines, in_columns(rows, "  "));
  append(lines, liveness_as_text(status.live));
  append(lines, distance_as_text(status.distance));
  append(lines, remote_as_text(status));
  append(lines, lifecycle_as_text(status.lifecycle));
  if (status.next) {
    lines.push_back("next: " + command_line(status.next));
  }
  return join(lines, "\n");
}

Value status_as_json(const app::TaskStatus& status) {
  const auto& state = status.state;
  const ledger::ReadinessCheck readiness_check(state);
  const ledger::Verdicts verdicts(state);
  const auto totals = run::totals_of(state);
  auto json = Value::object({{"task", status.task.key().text()},
                             {"approval", app::approval_names[status.approval]},
                             {"state_dir", status.task.state_dir().native()},
                             {"task_dir", status.task.task_dir(state).native()},
                             {"result_branch", status.task.branches(state.rows).result()},
                             {"verified", status.verified},
                             {"behind", status.distance.behind},
                             {"conflicts", status.distance.conflicts},
                             {"dispatches", totals.dispatches},
                             {"tokens", totals.tokens},
                             {"cost_usd", totals.cost_usd},
                             {"next", text_or_null(command_line(status.next))},
                             {"remote", remote_as_json(status)}});
  json.set("stages", Value::list(state.plan.stages, [&](const Stage& stage) {
             return stage_as_json(status, readiness_check, verdicts, stage);
           }));
  json.set("running", status.live.is_running);
  json.set("workers", Value::list(status.live.workers, worker_as_json));
  const auto& [phase, verdict, report] = status.lifecycle;
  json.set("phase", text_or_null(phase)).set("verdict", text_or_null(verdict));
  json.set("report", report ? Value(report->path.native()) : Value());
  json.set("open_clarifications",
           report ? Value::list(report->open_items, clarification_as_json) : Value(Value::List{}));
  return json;
}

}  // namespace okstra::view
