#include "review/record.hpp"

#include <fmt/format.h>
#include "review/sandbox_levels.hpp"

#include <string>
#include "git/workspace.hpp"
#include "ledger/carry.hpp"
#include "ledger/retired_copies.hpp"
#include "ledger/task.hpp"
#include "ledger/verdicts.hpp"
#include "prompts/stage_context.hpp"
#include "prompts/task_folder.hpp"
#include "prompts/template_engine.hpp"
#include "review/record/log_entries.hpp"
#include "review/record/merge.hpp"
#include "review/record/metrics.hpp"
#include "review/record/review_files.hpp"
#include "stage/verify.hpp"
#include "stage/widen.hpp"
#include "text/encoding.hpp"
#include "text/markdown_write.hpp"
#include "util/files.hpp"

namespace okstra::review {
namespace {

Strings decided(const Task& task, const TaskState& state) {
  Strings items;
  for (const auto& id : state.ids_with(ledger::Status::done)) {
    const auto carry = ledger::read_carry(task, state.progress(id).done);
    auto item =
        fmt::format("{}: {} ({}, {})", ledger::review_id(id), text::escaped_text(carry.title),
                    counted(carry.files.size(), "file"), git::abbreviated(carry.head));
    for (const auto& note : carry.notes) {
      item += "\n  - " + text::escaped_quote(note);
    }
    items.push_back(std::move(item));
  }
  if (auto sandbox = sandbox_sentence(state, state.planned_ids()); !sandbox.empty()) {
    items.push_back(std::move(sandbox));
  }
  return items;
}

Strings rejected(const TaskState& state) {
  Strings items;
  for (const auto* attempt : state.all<ledger::Attempted>()) {
    if (attempt->result == ledger::AttemptResult::rejected) {
      items.push_back(fmt::format("{}: an attempt failed its checks: {}",
                                  ledger::review_id(attempt->stage),
                                  text::escaped_quote(attempt->detail)));
    }
  }
  for (const auto* fix : state.all<ledger::FixOpened>()) {
    items.push_back(fmt::format("{}: reworked in {}: {}", ledger::review_id(fix->fixes), fix->stage,
                                text::escaped_quote(fix->reason)));
  }
  return items;
}

Strings risks(const TaskState& state) {
  Strings items;
  for (const auto* attempt : state.all<ledger::Attempted>()) {
    for (const auto& concern : attempt->concerns) {
      items.push_back(
          fmt::format("{}: {}", ledger::review_id(attempt->stage), text::escaped_quote(concern)));
    }
  }
  for (const auto* widened : state.all<ledger::Widened>()) {
    append(items, mapped(stage::scope_moved_lines(*widened), text::stable_code_span));
  }
  for (const auto* dispatch : state.all<ledger::Dispatched>()) {
    if (is_degraded(*dispatch)) {
      items.push_back(fmt::format(
          "The {} used {} in place of {}.{}", dispatch->role, text::escaped_text(dispatch->model),
          text::escaped_text(dispatch->fallback_from),
          state.plan.risk == plan::Risk::strict ? " The risk is strict, so review it again." : ""));
    }
  }
  return items;
}

Strings remaining(const TaskState& state) {
  const auto outcomes = state.all<ledger::Verified>();
  if (!outcomes.empty() && stage::is_verified(state, outcomes.back()->commit)) {
    return {};
  }
  Strings items;
  const ledger::Verdicts verdicts(state);
  for (const auto& id : state.planned_ids()) {
    if (const auto& criteria = state.stage(id).criteria; !criteria.empty()) {
      items.push_back(fmt::format("{}: verify {}", ledger::review_id(id),
                                  text::escaped_text(join(criteria, ", "))));
    }
    if (const auto shortfall = verdicts.shortfall(id)) {
      items.push_back(fmt::format("{}: {}", ledger::review_id(id), *shortfall));
    }
  }
  items.emplace_back("Run `git okstra verify`.");
  return items;
}

/// The values of templates/record/implementing.md.
prompts::Placeholders handoff_values(const Task& task, const TaskState& state) {
  constexpr std::string_view nothing = "Nothing.";
  return {{"TASK", task.key().text()},
          {"DECIDED", text::bullets(decided(task, state), nothing)},
          {"REJECTED", text::bullets(rejected(state), nothing)},
          {"RISKS", text::bullets(risks(state), nothing)},
          {"REMAINING", text::bullets(remaining(state), nothing)}};
}

/// "- 2026-12-25 09:30 /implement DONE (…)", in which only the counts of verdicts change until
/// another stage is done.
std::string progress_line(const Task& task, const TaskState& state) {
  constexpr auto to_the_minute = std::string_view("2026-12-25T09:30").size();
  std::string finished;
  std::set<Oid> commits;
  for (const auto& row : state.rows) {
    if (const auto* done = std::get_if<ledger::Done>(&row.event)) {
      finished = row.at;
      commits.insert(done->commits.begin(), done->commits.end());
    }
  }
  const auto tids = mapped(state.planned_ids(), ledger::review_id);
  const auto fixes = state.ids_with(ledger::Status::done).size() - tids.size();
  std::vector<ledger::Judgement> verdicts;
  for (const auto* review : state.all<ledger::Reviewed>()) {
    append(verdicts, mapped(review->verdicts, &ledger::Verdict::judgement));
  }
  const auto passed = std::ranges::count_if(verdicts, ledger::passes);
  return fmt::format("- {} /implement DONE ({}; {}, {}, {}; {}..{}{}{} FAIL={})",
                     replace_all(finished.substr(0, to_the_minute), "T", " "), join(tids, ", "),
                     counted(tids.size(), "stage"), counted(fixes, "fix stage"),
                     counted(commits.size(), "commit"), git::abbreviated(state.approved().base),
                     task.branches(state.rows).result(), progress_counts, passed,
                     std::ssize(verdicts) - passed);
}

bool has_history(const TaskState& state) {
  return std::ranges::any_of(state.rows, [](const ledger::LogRow& row) {
    return std::holds_alternative<ledger::Dispatched>(row.event) ||
           std::holds_alternative<ledger::Reviewed>(row.event) ||
           std::holds_alternative<ledger::Widened>(row.event);
  });
}

/// A file that someone made unreadable is left as it is: no merge could be trusted to keep their
/// text. It catches up once it is mended, and the audit reports a log in that state.
void update_shared(const Path& path, const std::string& title,
                   const std::function<std::string(const Document&)>& merge) {
  Diagnostics ignored;
  const auto bytes = read_if_present(path).value_or(fmt::format("# {}\n", title));
  if (const auto document =
          text::read_document(bytes, Reporter(path, ignored), text::Wrapping::kept)) {
    const auto merged = merge(*document);
    if (merged != document->lines.text()) {
      write_file(path, merged);
    }
  }
}

void write_log(const Task& task, const TaskState& state) {
  const auto sections = log_sections(state, task.is_specops(state) ? specops_words : okstra_words);
  update_shared(task.task_dir(state) / record_name::log, "Dispatch log: " + task.key().id(),
                [&](const Document& log) { return merge_log(log, sections); });
}

void write_metrics(const Task& task, const TaskState& state) {
  const auto path = task.task_dir(state) / record_name::metrics;
  auto lines = split(text::as_utf8(read_if_present(path).value_or("")), '\n');
  if (const auto missing = missing_lines(metric_lines(task.key().id(), state), lines);
      !missing.empty()) {
    append(lines, missing);
    write_file(path, join(lines, "\n") + '\n');
  }
}

void write_auto_state(Session& session, const TaskState& state) {
  const auto& task = session.task;
  const auto count =
      std::ranges::count_if(state.all<ledger::RetryGranted>(), &ledger::RetryGranted::automatic);
  const auto path = task.task_dir(state) / "auto-state.md";
  if (count > 0 || (state.plan.mode == plan::Mode::automatic && !fs::exists(path))) {
    ledger::write_generated(
        session.workspace.git(), task, path,
        prompts::task_templates(task, state)
            .render("templates/record/auto-state.md",
                    {{"TASK", task.key().text()}, {"COUNT", std::to_string(count)}}),
        *session.user);
  }
}

void write_handoff(Session& session, const TaskState& state) {
  const auto& task = session.task;
  ledger::write_generated(
      session.workspace.git(), task, task.task_dir(state) / "handoffs" / "implementing.md",
      prompts::task_templates(task, state)
          .render("templates/record/implementing.md", handoff_values(task, state)),
      *session.user);
}

void write_progress(const Task& task, const TaskState& state) {
  // The tasks under .specops share one file, so this lock belongs to no task.
  const auto tasks_dir = task.state_dir().parent_path().parent_path();
  const auto lock = Lock::acquire(tasks_dir.parent_path() / "locks" / "session-progress");
  const auto folder = task.task_dir(state);
  update_shared((task.is_specops(state) ? folder.parent_path() : folder) / record_name::progress,
                "Session progress", [&](const Document& progress) {
                  return merge_progress(progress, task.key().id(), progress_line(task, state));
                });
}

void copy_suite_log(const Task& task, const TaskState& state) {
  if (const auto output = read_if_present(task.output_path("suite"))) {
    write_if_changed(task.task_dir(state) / "run-all.log", *output);
  }
}

/// The caller holds the lock, so the ledger that is read here is never older than the files.
void write_files(Session& session) {
  const auto& task = session.task;
  const auto state = task.load();
  if (!state.approval || !has_history(state)) {
    return;
  }
  prompts::hide_generated_files(task.task_dir(state));
  session.user->warn_of(publish_reviews(session.workspace.git(), task, state));
  write_metrics(task, state);
  write_log(task, state);
  write_auto_state(session, state);
  if (state.unfinished().empty()) {
    write_handoff(session, state);
    write_progress(task, state);
  }
  if (task.is_specops(state)) {
    copy_suite_log(task, state);
  }
}

}  // namespace

void write_record(Session& session) {
  const auto lock = Lock::acquire(session.task.lock_path("record"));
  write_files(session);
}

void restore_record(Session& session) {
  const auto lock = Lock::acquire(session.task.lock_path("record"));
  forget_published(session.task);
  write_files(session);
}

}  // namespace okstra::review
