#include "contracts/contract.hpp"
#include "ledger/verdicts.hpp"
#include "view/results.hpp"

namespace okstra::view {
namespace {

Value request_as_json(const handoff::PullRequest& request) {
  return Value::object({{"stage", text_or_null(request.stage)},
                        {"stages", request.stages},
                        {"commit", request.commit},
                        {"tree", request.tree},
                        {"history", ledger::history_names[request.history]},
                        {"branch", request.branch},
                        {"base", text_or_null(request.base)},
                        {"title", request.title},
                        {"draft", request.draft.native()},
                        {"url", text_or_null(request.url)},
                        {"state", handoff::request_state_names[request.state]},
                        {"is_draft", request.is_draft}});
}

Value point_as_json(const handoff::Point& point) {
  const auto remarks = Value::list(point.remarks, [](const handoff::Remark& remark) {
    return Value::object({{"author", text_or_null(remark.author)}, {"text", remark.text}});
  });
  return Value::object({{"kind", handoff::point_kind_names[point.kind]},
                        {"url", point.request},
                        {"subject", text_or_null(point.subject)},
                        {"remarks", remarks}});
}

Value verdict_as_json(const review::ReviewBlock& block) {
  return Value::object({{"stage", block.stage},
                        {"tid", ledger::review_id(block.stage)},
                        {"phase", ledger::review_kind_names[block.kind]},
                        {"verdict", ledger::judgement_names[block.judgement]}});
}

Exit print(Printer& out, const app::Rendered& result) {
  const auto& prompt = result.launch_prompt.native();
  const auto folder = result.launch_prompt.parent_path().native();
  if (out.is_json() && result.stage.empty()) {
    return out.answer_json({{"task", result.task},
                            {"task_type", result.task_type},
                            {"instruction_set", folder},
                            {"launch_prompt", prompt}});
  }
  if (out.is_json()) {
    return out.answer_json({{"task", result.task},
                            {"selected_stages", Strings{result.stage}},
                            {"worktree", result.worktree.native()},
                            {"launch_prompt", prompt}});
  }
  out.answer(result.stage.empty()
                 ? fmt::format("task: {}\ninstruction set: {}", result.task, folder)
                 : fmt::format("selected stages: {}\nworktree: {}", result.stage,
                               result.worktree.native()));
  return out.answer("launch prompt: " + prompt);
}

Exit print(Printer& out, const app::PartlyDone& result) {
  out.tell_next(result.next);
  return out.is_json()
             ? out.answer_json(
                   {{"ok", true}, {"task", result.next.task}, {"unfinished", result.unfinished}})
             : Exit::done;
}

Exit print(Printer& out, const app::Analysed& result) {
  const auto& [report, verdict, open_items] = result.result;
  const bool is_blocked = verdict.token == contracts::blocked_token;
  Strings open_ids;
  for (const auto& item : open_items) {
    out.tell(fmt::format("{} blocks {}: {}", item.id, item.blocks, item.statement));
    open_ids.push_back(item.id);
  }
  out.answer_either({{"ok", !is_blocked},
                     {"task", result.task},
                     {"task_type", result.task_type},
                     {"verdict", verdict.token},
                     {"open_clarifications", open_ids},
                     {"report", report.native()},
                     {"next", text_or_null(command_line(result.next))}},
                    fmt::format("verdict: {}\nreport: {}", verdict.token, report.native()));
  out.tell_next(result.next);
  return is_blocked ? Exit::decision : Exit::done;
}

Exit print(Printer& out, const app::UpToDate& result) {
  out.answer_either({{"ok", true},
                     {"task", result.task},
                     {"base", result.base},
                     {"moved", result.has_moved},
                     {"merged", result.is_merged},
                     {"next", text_or_null(command_line(result.next))}},
                    result.is_merged
                        ? result.task + " is merged already"
                        : fmt::format("{} is up to date with {}", result.task,
                                      result.base_branch.empty() ? git::abbreviated(result.base)
                                                                 : result.base_branch));
  out.tell_next(result.next);
  return Exit::done;
}

Exit print(Printer& out, const app::FixAwaited& result) {
  const auto& fix = result.fix;
  out.story().emit(events::Failure{
      decision("{}", result.cause)
          .hint("mend it in {}, whose worktree is: {}", fix.label, fix.worktree.native())
          .hint("then: git okstra stage done {0} -m MESSAGE --task {1} && git okstra update --task "
                "{1}",
                fix.stage, fix.task)
          .hint("or give it to a worker: git okstra update --executor WORKER")});
  return out.answer_either({{"ok", false},
                            {"task", fix.task},
                            {"stage", fix.stage},
                            {"branch", fix.branch},
                            {"worktree", fix.worktree.native()},
                            {"cause", result.cause}},
                           fix.worktree.native(), Exit::decision);
}

}  // namespace

Exit print(Printer& out, const app::FixedTask& result) {
  if (const auto& feedback = result.feedback; !result.requests.empty()) {
    out.add_to_json({{"taken", Value::list(feedback.taken, point_as_json)},
                     {"left_out", Value::list(feedback.left_out, point_as_json)},
                     {"postponed", feedback.postponed}});
  }
  if (!result.outcome) {
    return out.answer_either({{"ok", true}, {"task", result.task}},
                             "nothing new to take from " + join(result.requests, ", "));
  }
  return std::visit([&](const auto& outcome) { return print(out, outcome); }, *result.outcome);
}

Exit print(Printer& out, const app::UpdateOutcome& result) {
  return std::visit([&](const auto& outcome) { return print(out, outcome); }, result);
}

Exit print(Printer& out, const app::RunOutcome& result) {
  return std::visit([&](const auto& outcome) { return print(out, outcome); }, result);
}

void tell_findings(Printer& out, const ledger::Verified& outcome) {
  for (const auto& failure : outcome.failures) {
    out.story().emit(events::Failure{refusal("{}", failure)});
  }
  out.story().warn_of(outcome.warnings);
}

std::string_view verdict_line(const ledger::Verified& outcome) {
  return outcome.passed ? "VERIFY: PASS" : "VERIFY: FAIL";
}

Exit print(Printer& out, const app::Verification& result) {
  const auto& [task, outcome, report, next] = result;
  tell_findings(out, outcome);
  out.tell(report.empty() ? "" : "the report is " + report.native());
  if (next) {
    out.tell_next(next);
  } else if (outcome.passed) {
    out.tell("take the result with: git merge " + task.branches().result());
  } else if (!outcome.stages.empty()) {
    out.tell("hint: mend it in a fix stage: git okstra stage fix " + outcome.stages[0]);
  }
  return out.answer_either({{"ok", outcome.passed},
                            {"task", task.key().text()},
                            {"result_branch", task.branches().result()},
                            {"commit", outcome.commit},
                            {"failures", outcome.failures},
                            {"warnings", outcome.warnings},
                            {"report", text_or_null(report)}},
                           verdict_line(outcome), done_if(outcome.passed));
}

Exit print(Printer& out, const app::HandedOff& result) {
  const auto& [requests, report] = result.handoff;
  out.tell("the report is " + report.native());
  if (out.is_json()) {
    out.answer_json({{"ok", true},
                     {"task", result.task.key().text()},
                     {"result_branch", result.task.branches().result()},
                     {"pull_requests", Value::list(requests, request_as_json)},
                     {"report", report.native()}});
  } else {
    for (const auto& request : requests) {
      out.answer(request.url.empty() ? request.draft.native() : request.url);
    }
  }
  out.tell(result.next ? "no pull request was opened; edit the draft as you like" : "");
  out.tell_next(result.next);
  return Exit::done;
}

Exit print(Printer& out, const app::ReviewsDone& result) {
  if (out.is_json()) {
    return out.answer_json({{"ok", result.passed}, {"reviews_dir", result.folder.native()}},
                           done_if(result.passed));
  }
  if (!result.passed) {
    out.tell("what has to change is in " + result.folder.native());
    out.tell("hint: to mend it yourself: git okstra stage fix N");
  }
  out.tell_next(result.next);
  return out.answer(result.passed ? "REVIEW: PASS" : "REVIEW: FAIL", done_if(result.passed));
}

Exit print(Printer& out, const app::Audited& result) {
  const bool passed = result.findings.empty();
  if (out.is_json()) {
    return out.answer_json({{"ok", passed}, {"findings", result.findings}}, done_if(passed));
  }
  out.answer(join(result.findings, "\n"));
  return out.answer(passed ? "REVIEW-AUDIT: PASS" : "REVIEW-AUDIT: FAIL", done_if(passed));
}

Exit print(Printer& out, const app::SavedReview& result) {
  return out.answer_either({{"task", result.task},
                            {"verdicts", Value::list(result.blocks, verdict_as_json)},
                            {"saved", result.paths}},
                           join(result.paths, "\n"));
}

}  // namespace okstra::view
