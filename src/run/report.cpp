#include "run/report.hpp"

#include "ledger/verdicts.hpp"
#include "prompts/stage_context.hpp"
#include "prompts/task_folder.hpp"
#include "stage/flakes.hpp"
#include "text/markdown_write.hpp"
#include "text/table.hpp"

namespace okstra::run {
namespace {

std::string reviews_cell(const ledger::Verdicts& verdicts, const std::string& stage) {
  Strings parts;
  for (const auto kind : ledger::review_kinds) {
    if (const auto& history = verdicts.history(stage, kind); !history.empty()) {
      parts.push_back(fmt::format("{} {}", ledger::review_kind_names[kind],
                                  ledger::judgement_names[history.back().verdict->judgement]));
    }
  }
  return parts.empty() ? "not required" : join(parts, ", ");
}

std::string stage_rows(const Task& task, const TaskState& state) {
  const ledger::Verdicts verdicts(state);
  const auto rows = mapped(state.ids_with(ledger::Status::done), [&](const auto& id) {
    const auto carry = ledger::read_carry(task, state.progress(id).done);
    return text::table_row({id, carry.title.empty() ? id : text::escaped_prose(carry.title),
                            git::abbreviated(carry.head),
                            carry.files.empty() ? "(none)" : join(text::as_code(carry.files), ", "),
                            counted(carry.validation.size(), "command") + " passed",
                            reviews_cell(verdicts, state.root_of(id))});
  });
  return std::string(trim(join(rows, "")));
}

std::string review_summary(const TaskState& state) {
  Strings rounds;
  for (const auto* review : state.all<ledger::Reviewed>()) {
    if (review->verdicts.empty()) {
      continue;
    }
    const auto passed =
        std::ranges::count_if(review->verdicts, ledger::passes, &ledger::Verdict::judgement);
    rounds.push_back(fmt::format("Phase {} by {}: passed {} of {}.",
                                 ledger::review_kind_names[review->verdicts.front().kind],
                                 text::code_span(trim(review->reviewer + ' ' + review->model)),
                                 passed, counted(review->verdicts.size(), "stage")));
  }
  return text::bullets(rounds, "No review was required.");
}

std::string flake_list(const TaskState& state) {
  return text::bullets(mapped(stage::flake_warnings(state, state.planned_ids()),
                              [](const auto& line) { return text::escaped_prose(line); }),
                       "");
}

}  // namespace

Path implementation_report(Session& session, const TaskState& state) {
  const auto& task = session.task;
  const auto branch = task.branches().result();
  const auto text = prompts::task_templates(task, state)
                        .render("templates/reports/implementation-result.md",
                                {{"TASK", task.key().text()},
                                 {"TASK_GROUP", task.key().group()},
                                 {"TASK_ID", task.key().id()},
                                 {"BRANCH", branch},
                                 {"BASE", git::abbreviated(state.approved().base)},
                                 {"COMMIT", git::abbreviated(session.workspace.branch_tip(branch))},
                                 {"SUITE", state.plan.suite},
                                 {"FLAKES", flake_list(state)},
                                 {"REVIEWS", review_summary(state)},
                                 {"STAGE_ROWS", stage_rows(task, state)}});
  return prompts::write_report(task.task_dir(state), prompts::implementation_type, text);
}

}  // namespace okstra::run
