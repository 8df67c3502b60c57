#include "app/lifecycle.hpp"

#include <set>
#include "contracts/contract.hpp"
#include "handoff/branch.hpp"
#include "handoff/choices.hpp"
#include "prompts/task_folder.hpp"
#include "util/regex.hpp"

namespace okstra::app {
namespace {

Lifecycle ended_with(analysis::LatestReport report) {
  return {report.type, report.verdict, std::move(report)};
}

/// Only its path and its open items are wanted, and of every finished task. So it is parsed only
/// if its table of questions is no longer the empty one that okstra wrote.
std::optional<analysis::LatestReport> implementation_report_in(const Path& task_dir) {
  static const Regex empty_table(R"(Clarification Items\n\n\|[^\n]*\n\|[-|]+\n\n## )");
  const auto path = prompts::last_report(task_dir, prompts::implementation_type);
  if (path && empty_table.occurs_in(read_file(*path))) {
    return analysis::LatestReport{std::string(prompts::implementation_type), *path};
  }
  return analysis::latest_report(task_dir, prompts::implementation_type);
}

/// The step that ends a phase which has not ended well.
NextStep next_to_finish(const Task& task, const analysis::LatestReport& report) {
  if (!report.blocking_items().empty()) {
    return {Action::answer_questions, task.key().text(), report.type};
  }
  const bool has_failed = report.verdict.empty() || report.verdict == contracts::blocked_token;
  return {has_failed ? Action::run_phase : Action::none, task.key().text(), report.type};
}

/// The best route, else the verdict's direction. Whatever needs a plan has to wait for one.
std::string phase_after(const analysis::LatestReport& report) {
  const auto routes = contracts::records_under(report.document, "Routing");
  const auto named = routes.empty() ? report.direction : routes.front().value("Next phase");
  const bool can_start = contains(contracts::built_in_contracts().task_types(), named) &&
                         !prompts::follows_a_plan(named);
  return can_start ? named : std::string(analysis::planning_type);
}

NextStep next_to_publish(const Task& task, const Lifecycle& lifecycle) {
  std::set<std::string> drafted;
  for (const auto& row : lifecycle.pull_requests()) {
    if (row.value("URL").empty()) {
      drafted.insert(row.value("Branch"));
    }
  }
  if (drafted.empty()) {
    return {};
  }
  const auto state = task.load();
  const auto branches = ledger::request_branches(state);
  auto stages = filtered(state.planned_ids(), [&](auto& id) {
    return drafted.contains(handoff::handoff_branch(task, id)) ||
           std::ranges::any_of(branches, [&](const auto& branch) {
             return branch.latest.stage == id && drafted.contains(branch.name);
           });
  });
  if (handoff::last_choices(state).stack) {
    stages.clear();
  }
  return {.action = Action::publish, .task = task.key().text(), .handoff = {.stages = stages}};
}

}  // namespace

std::vector<contracts::Record> Lifecycle::pull_requests() const {
  return report ? contracts::records_under(report->document, "Pull Requests")
                : std::vector<contracts::Record>{};
}

Lifecycle lifecycle_before_approval(const Path& task_dir) {
  const auto& types = contracts::built_in_contracts().task_types();
  if (const auto named = prompts::read_manifest(task_dir)["taskType"].text();
      contains(types, named)) {
    auto report = analysis::awaits_report(task_dir, named)
                      ? std::nullopt
                      : analysis::latest_report(task_dir, named);
    return report ? ended_with(std::move(*report)) : Lifecycle{named};
  }
  Lifecycle furthest;
  for (const auto& type : types) {
    if (auto report = analysis::latest_report(task_dir, type)) {
      furthest = ended_with(std::move(*report));
    }
  }
  return furthest;
}

Lifecycle lifecycle_of_plan(const Path& task_dir, const Oid& verified) {
  if (verified.empty()) {
    return {std::string(prompts::implementation_type)};
  }
  auto acceptance = analysis::latest_report(task_dir, analysis::acceptance_type);
  if (acceptance && handoff::blocks_handoff(*acceptance)) {
    return ended_with(std::move(*acceptance));
  }
  if (auto handoff = analysis::latest_report(task_dir, handoff::handoff_type);
      handoff && handoff->is_about(verified)) {
    return ended_with(std::move(*handoff));
  }
  if (acceptance && acceptance->is_about(verified)) {
    return ended_with(std::move(*acceptance));
  }
  return {std::string(prompts::implementation_type),
          contracts::built_in_contracts().task(prompts::implementation_type).verdicts.front(),
          implementation_report_in(task_dir)};
}

NextStep next_after_analysis(const Task& task, const analysis::LatestReport& report) {
  const auto key = task.key().text();
  if (auto step = next_to_finish(task, report)) {
    return step;
  }
  if (prompts::scans_the_codebase(report.type)) {
    const auto rows = contracts::records_under(report.document, "Improvement Candidates");
    return rows.empty() ? NextStep{}
                        : NextStep{Action::brief_candidate, key, rows.front().value("Cand ID"),
                                   fs::proximate(report.path)};
  }
  if (report.type == analysis::planning_type) {
    return {.action = Action::approve_and_run, .task = key, .file = fs::proximate(report.path)};
  }
  return report.type == analysis::acceptance_type
             ? NextStep{Action::hand_off, key}
             : NextStep{Action::run_phase, key, phase_after(report)};
}

NextStep next_before_approval(const Task& task, const Lifecycle& lifecycle) {
  if (lifecycle.report) {
    return next_after_analysis(task, *lifecycle.report);
  }
  return {lifecycle.phase.empty() ? Action::none : Action::run_phase, task.key().text(),
          lifecycle.phase};
}

NextStep next_after_verification(const Task& task, const Lifecycle& lifecycle, bool has_remote) {
  const auto key = task.key().text();
  if (lifecycle.report && lifecycle.phase == analysis::acceptance_type &&
      handoff::blocks_handoff(*lifecycle.report)) {
    const auto step = next_to_finish(task, *lifecycle.report);
    return step ? step : NextStep{Action::run_phase, key, lifecycle.phase};
  }
  if (lifecycle.phase == prompts::implementation_type || !has_remote) {
    return {Action::merge, key, task.branches().result()};
  }
  return lifecycle.phase == handoff::handoff_type ? next_to_publish(task, lifecycle)
                                                  : NextStep{Action::hand_off, key};
}

}  // namespace okstra::app
