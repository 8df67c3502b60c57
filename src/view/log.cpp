#include "ledger/log.hpp"
#include "git/workspace.hpp"
#include "ledger/verdicts.hpp"
#include "stage/widen.hpp"
#include "util/clock.hpp"
#include "view/results.hpp"
#include "view/status.hpp"

namespace okstra::view {
namespace {

std::string describe(const ledger::TaskCreated& row) {
  return "created the task in " + row.task_dir;
}

std::string describe(const ledger::Approved& row) {
  return fmt::format("approved {} as {} on {}{}{}", row.files.at(0).path,
                     git::abbreviated(row.snapshot), git::abbreviated(row.base),
                     row.reopened.empty() ? "" : "; reopened stage " + join(row.reopened, ", "),
                     row.kept_done.empty()
                         ? ""
                         : "; kept done, though changed: stage " + join(row.kept_done, ", "));
}

std::string describe(const ledger::Started& row) {
  return fmt::format("stage {} started on {}", row.stage, git::abbreviated(row.base));
}

std::string describe(const ledger::Prepared& row) {
  return fmt::format("stage {} has its worktree", row.stage);
}

std::string describe(const ledger::Done& row) {
  auto text = fmt::format("stage {} done at {}{}{}", row.stage, git::abbreviated(row.head),
                          row.empty_reason.empty() ? "" : ", empty: " + row.empty_reason,
                          row.proof.empty() ? "" : ", " + row.proof);
  for (const auto& test : row.accepted_tests) {
    text += fmt::format("; may break '{}': {}", test.name, test.accepted.value_or(""));
  }
  return text;
}

std::string describe(const ledger::EditedByHand& row) {
  return fmt::format("{} changed by hand; reviews are due for stage {}", quoted_list(row.paths),
                     join(row.stages, ", "));
}

std::string describe(const ledger::TestsAccepted& row) {
  return fmt::format("stage {} may change the tests {}", row.stage,
                     quoted_list(mapped(row.tests, &plan::TestChange::subject)));
}

std::string describe(const ledger::Released& row) {
  return fmt::format("stage {} released{}", row.stage,
                     row.taken_from.empty() ? "" : " by force, from " + row.taken_from);
}

std::string describe(const ledger::Widened& row) {
  return join(stage::scope_moved_lines(row), "; ");
}

std::string describe(const ledger::FixOpened& row) {
  return fmt::format("stage {} opened{}", row.stage, row.reason.empty() ? "" : ": " + row.reason);
}

std::string describe(const ledger::Folded& row) {
  return fmt::format("stages {} folded: {}", join(row.stages, ", "), row.reason);
}

std::string describe(const ledger::ByProductsSeen& row) {
  return "by-products: " + quoted_list(row.paths);
}

std::string describe(const ledger::Dispatched& row) {
  const bool was_interrupted = row.outcome == agents::outcome_names[agents::Outcome::interrupted];
  return fmt::format("{} {} {}{}: {} after {}{}{}{}", row.role, row.worker, row.model,
                     row.stages.empty() ? "" : " on " + join(row.stages, " "), row.outcome,
                     format_duration(std::chrono::milliseconds(row.duration_ms)),
                     row.fallback_from.empty() ? "" : ", as fallback for " + row.fallback_from,
                     row.took_over_from.empty() ? "" : ", taking over from " + row.took_over_from,
                     was_interrupted ? ": " + row.cause : "");
}

std::string describe(const ledger::Attempted& row) {
  return fmt::format("stage {} {} {}", row.stage, ledger::attempt_result_names[row.result],
                     first_line(error_line(row.detail)));
}

std::string describe(const ledger::Reviewed& row) {
  const auto parts = mapped(row.verdicts, [](const auto& verdict) {
    return fmt::format("{}:{} {}", ledger::review_kind_names[verdict.kind],
                       ledger::review_id(verdict.stage),
                       ledger::judgement_names[verdict.judgement]);
  });
  return "reviewed " + join(parts, ", ");
}

std::string describe(const ledger::LastReviewSkipped& row) {
  return "skipped the last review: " + row.reason;
}

std::string describe(const ledger::RetryGranted& row) {
  return row.automatic ? "used the automatic retry" : "granted a retry with --retry";
}

std::string describe(const ledger::Verified& row) {
  return fmt::format("verified {}: {}", git::abbreviated(row.commit), row.passed ? "PASS" : "FAIL");
}

std::string describe(const ledger::ClaimMoved& row) {
  return fmt::format("{} the {}{}", row.held ? "took up" : "laid down", row.claim,
                     row.taken_from.empty() ? "" : " by force, from " + row.taken_from);
}

std::string describe(const ledger::Paused& row) {
  return "ended its run while holding stage " + quoted_list(row.stages);
}

std::string describe(const ledger::TaskFixOpened& row) {
  return fmt::format("stage {} opened for the whole task: {}", row.stage, row.title);
}

std::string describe(const ledger::BaseMoved& row) {
  return "moved the base to " + git::abbreviated(row.base);
}

std::string describe(const ledger::Rewritten& row) {
  return fmt::format("rewrote the history of {}{}", counted(row.copies.size(), "stage"),
                     row.onto ? " and " + describe(*row.onto) : "");
}

std::string describe(const ledger::Dropped& row) {
  return fmt::format("dropped stage {}{}", join(row.stages, ", "),
                     row.redone.empty() ? "" : "; to be redone: " + join(row.redone, ", "));
}

std::string describe(const ledger::Flaked& row) {
  return fmt::format("flake in {}: exited with {}, then passed: {}",
                     row.stage.empty() ? "the suite" : "stage " + row.stage, row.exit_code,
                     row.command);
}

std::string describe(const ledger::PartVerified& row) {
  return fmt::format("verified stage {} without the others", join(row.stages, ", "));
}

std::string describe(const ledger::HandoffChosen& row) {
  const auto what = row.stages.empty() ? "the task" : "stage " + join(row.stages, ", ");
  return fmt::format("chose to hand off {}{}{}", what, row.stack ? " as a stack" : "",
                     row.history ? fmt::format(", {}", ledger::history_names[*row.history]) : "");
}

std::string describe(const ledger::HandoffBranch& row) {
  return fmt::format("{} '{}' at {}{}", ledger::branch_step_names[row.step], row.branch,
                     git::abbreviated(row.commit), row.url.empty() ? "" : ", for " + row.url);
}

std::string describe(const ledger::Abandoned& /*row*/) {
  return "abandoned the task";
}

/// One line a row: when, who and what.
std::string log_as_text(const std::vector<ledger::LogRow>& rows) {
  const auto cells = mapped(
      rows, [](const ledger::LogRow& row) { return Strings{row.at, row.by, describe_row(row)}; });
  return join(in_columns(cells), "\n");
}

}  // namespace

std::string describe_row(const ledger::LogRow& row) {
  return std::visit([](const auto& event) { return describe(event); }, row.event);
}

Exit print(Printer& out, const app::LogFile& result) {
  if (!out.is_json()) {
    return out.answer(log_as_text(ledger::parse_rows(result.bytes, result.path)));
  }
  Value::List rows;
  ledger::for_each_line(result.bytes, result.path,
                        [&](Value row) { rows.push_back(std::move(row)); });
  return out.answer_json({{"task", result.task}, {"rows", std::move(rows)}});
}

}  // namespace okstra::view
