#include "view/html/page.hpp"

#include <map>

#include "analysis/analysis.hpp"
#include "contracts/contract.hpp"
#include "ledger/log.hpp"
#include "prompts/task_folder.hpp"
#include "proof/description.hpp"
#include "run/activity.hpp"
#include "view/printer.hpp"

namespace okstra::view {
namespace {

Value dispatches_data(const TaskState& state) {
  Value::List dispatches;
  for (const auto& row : state.rows) {
    if (std::holds_alternative<ledger::Dispatched>(row.event)) {
      dispatches.push_back(ledger::encode_row(row));
    }
  }
  return dispatches;
}

/// The times for which people held stages that they then finished.
Value handwork_data(const TaskState& state) {
  std::map<std::string, const ledger::LogRow*> starts;
  Value::List spans;
  for (const auto& row : state.rows) {
    if (const auto* started = std::get_if<ledger::Started>(&row.event)) {
      starts[started->stage] = started->driver == ledger::Driver::person ? &row : nullptr;
    } else if (const auto* done = std::get_if<ledger::Done>(&row.event)) {
      if (const auto* start = starts[done->stage]) {
        spans.push_back(Value::object(
            {{"stage", done->stage}, {"by", row.by}, {"from", start->at}, {"to", row.at}}));
      }
    }
  }
  return spans;
}

/// What has happened to the task as a whole, which no stage shows.
Value history_data(const TaskState& state) {
  const auto is_of_task = []<typename Kind>(const Kind& /*event*/) {
    return std::disjunction_v<
        std::is_same<Kind, ledger::Approved>, std::is_same<Kind, ledger::Verified>,
        std::is_same<Kind, ledger::TaskFixOpened>, std::is_same<Kind, ledger::BaseMoved>,
        std::is_same<Kind, ledger::Rewritten>, std::is_same<Kind, ledger::Dropped>,
        std::is_same<Kind, ledger::PartVerified>, std::is_same<Kind, ledger::HandoffBranch>,
        std::is_same<Kind, ledger::Abandoned>>;
  };
  Value::List entries;
  for (auto row : state.rows) {
    if (auto* approval = std::get_if<ledger::Approved>(&row.event)) {
      // A plan from outside the worktree has a path that is nothing to other people.
      approval->files.at(0).path = Path(approval->files.at(0).path).filename();
    }
    if (std::visit(is_of_task, row.event)) {
      entries.push_back(
          Value::object({{"at", row.at}, {"by", row.by}, {"what", describe_row(row)}}));
    }
  }
  return entries;
}

/// In the order of the lifecycle.
std::vector<analysis::LatestReport> latest_reports(const Path& task_dir, EventSink& user) {
  std::vector<analysis::LatestReport> reports;
  for (const auto& type : contracts::built_in_contracts().task_types()) {
    if (auto report = analysis::latest_report(task_dir, type)) {
      if (report->verdict.empty()) {
        user.warn(fmt::format("'{}' has no verdict that can be read", report->path.native()));
      }
      reports.push_back(std::move(*report));
    }
  }
  return reports;
}

/// A phase that has no report yet takes up the questions of the one before.
Value open_questions(const app::TaskStatus& status,
                     const std::vector<analysis::LatestReport>& reports) {
  const auto& [phase, verdict, report] = status.lifecycle;
  if (!analysis::is_analysis_type(phase) || reports.empty()) {
    return {};
  }
  return questions_data((report ? *report : reports.back()).document, phase,
                        status.task.key().text());
}

Value totals_data(const events::Totals& totals) {
  return Value::object({{"done", totals.done},
                        {"stages", totals.stages},
                        {"tokens", totals.tokens},
                        {"cost_usd", totals.cost_usd}});
}

}  // namespace

Value task_page_data(const app::PageSubject& subject, EventSink& user) {
  const auto& status = *subject.task;
  const auto& state = status.state;
  const auto task_dir = status.task.task_dir(state);
  const auto reports = latest_reports(task_dir, user);
  const auto verifications = state.all<ledger::Verified>();

  auto task = Value::object(
      {{"approval", app::approval_names[status.approval]},
       {"verified", status.verified},
       {"abandoned", state.abandoned.has_value()},
       {"failures", verifications.empty() ? Strings() : verifications.back()->failures},
       {"next", command_line(status.next)},
       {"totals", totals_data(run::totals_of(state))}});
  task.set("proof", subject.proof ? Value::object(proof::as_json(*subject.proof)) : Value());
  task.set("stages", stages_data(status, user));
  task.set("changes", changes_data(status.task, subject.changes));
  task.set("dispatches", dispatches_data(state));
  task.set("handwork", handwork_data(state));
  task.set("history", history_data(state));

  auto data = Value::object({{"name", status.task.key().text()},
                             {"title", state.plan.title},
                             {"phase", status.lifecycle.phase},
                             {"verdict", status.lifecycle.verdict}});
  data.set("task", std::move(task));
  data.set("questions", open_questions(status, reports));
  const auto scan =
      std::ranges::find_if(reports, prompts::scans_the_codebase, &analysis::LatestReport::type);
  data.set("candidates", scan == reports.end() ? Value() : candidates_data(scan->document));
  data.set("reports", Value::list(reports, [&](const analysis::LatestReport& report) {
             return report_entry(report.document, report.path.lexically_relative(task_dir));
           }));
  return data;
}

}  // namespace okstra::view
