#include "app/do_request.hpp"

#include "analysis/written_plans.hpp"
#include "app/request_planner.hpp"
#include "app/run_choices.hpp"
#include "app/status.hpp"
#include "handoff/push.hpp"
#include "prompts/brief_file.hpp"

namespace okstra::app {
namespace {

// Each step first looks at what the task has already, so that the same command resumes.

/// A wrong flag is refused now, and not after all the work.
handoff::HandoffOptions checked_handoff(Context& context, const RunRequest& request) {
  auto handoff = checked_options(context, request.handoff);
  prompts::check_request(context.workspace(), request.instruction_request(context));
  const auto destination =
      handoff::choose_destination(context.workspace(), {}, handoff.remote, handoff.base);
  if (handoff.publish && context.workspace().config().subsections("remote").empty()) {
    handoff::require_remote(destination);
  }
  if (!handoff.branch.empty()) {
    handoff::check_branch_name(context.workspace(), destination, handoff.branch);
  }
  return handoff;
}

void refuse_to_take_over(Session& session, const TaskStatus& status) {
  const auto& task = session.task;
  const auto plan = ledger::plan_path(task, status.state.approved());
  if (!is_plan_of_request(plan, task.key())) {
    throw refusal("task '{}' belongs to another plan, '{}'", task.key().text(), plan.native())
        .hint("give this request its own key with --task GROUP/ID")
        .hint("or add to that task: git okstra fix \"...\" --task {}", task.key().text());
  }
  if (status.verified && session.workspace.branch_tip(task.branches().result()).empty()) {
    throw refusal("task '{}' is finished, and its branch is gone", task.key().text())
        .hint("give this request a new key with --task GROUP/ID");
  }
}

/// Whether the approved plan is for these words. Otherwise they are new, and continue the task.
bool is_approved_for(Session& session, const ledger::Approved& approval, const DoRequest& request,
                     const RequestText& asked) {
  auto& workspace = session.workspace;
  if (prompts::has_brief_for(workspace, asked.key, asked.text()) ||
      analysis::plan_quotes_request(
          ledger::approved_bytes(session.task, approval, ledger::snapshot_name::plan),
          asked.text())) {
    return true;
  }
  const bool is_named = request.run.approval.key.names_task();
  if (is_named && fs::exists(prompts::brief_file(workspace, asked.key))) {
    return false;
  }
  if (is_named) {
    session.user->warn(
        "the task's brief is not here, so these words are taken for the request that it was "
        "planned from");
  }
  // This refuses another request that happens to give the same key.
  prompts::write_request_brief(workspace, asked.key, asked.brief);
  return true;
}

void approve_new_plan(Context& context, Session& session, const DoRequest& request,
                      const RequestText& asked) {
  RequestPlanner planner(context, session, request, asked);
  auto approval = request.run.approval;
  if (request.quick) {
    approval.added_commands.post.clear();  // They are in the plan.
  }
  for (approval.file = planner.plan();;) {
    context.user().tell("the plan is " + approval.file.native());
    auto pending = stage::prepare_approval(session.workspace, approval);
    // That a quick change may touch any file is meant, and the approval shows it.
    std::erase_if(pending.warnings, [&](const auto& line) {
      return line.ends_with("[stage-files]") && approval.file.filename() != prompts::report_name;
    });
    for (const auto& check : checks_left_out(approval.added_commands.post, pending.snapshot.plan)) {
      pending.warnings.push_back(
          fmt::format("warning: --post {0} has no effect, since every stage has a check\n"
                      "hint: add it to a stage with --post {1}={0}",
                      shell_quote(check), pending.snapshot.plan.stages.back().id));
    }
    const auto change = seek_consent(context, pending, approval,
                                     request.quick ? Showing::stages : Showing::revisable);
    if (!change) {
      record_with_consent(context, pending, approval);
      return;
    }
    approval.file = planner.revised(*change);
  }
}

/// Gets a yes again if the plan was edited since, or was approved in another clone.
void renew_approval(Context& context, Session& session, const DoRequest& request,
                    const TaskStatus& status) {
  const auto& task = session.task;
  const auto& approved = status.state.approved();
  if (!request.revise.empty() && !was_revised_with(task, request.revise)) {
    throw refusal("the plan of '{}' is approved, so --revise comes too late", task.key().text())
        .hint("ask for more: git okstra do {} --task {}", shell_quote(request.revise),
              task.key().text());
  }
  auto approval = request.run.approval;
  if (request.quick) {
    approval.added_commands.post.clear();
  }
  approval.file = ledger::plan_path(task, approved);
  if (approved.elsewhere) {
    context.user().tell(
        fmt::format("task {} has a plan that another clone approved", task.key().text()));
  } else if ((status.approval == Approval::lapsed && !status.verified) ||
             !ledger::has_consent(task, approved.snapshot)) {
    context.user().tell("the plan is " + approval.file.native());
  } else {
    check_late_flags(context, request, task, status.state);
    return;
  }
  const auto pending = approved.elsewhere ? stage::recorded_approval(session.workspace, task)
                                          : stage::prepare_approval(session.workspace, approval);
  seek_consent(context, pending, approval, Showing::stages);
  record_with_consent(context, pending, approval);
  check_late_flags(context, request, task, task.load());
}

/// Whether the command only names a task, whose quick plan waits for its yes.
bool resumes_quick_plan(Session& session, const DoRequest& request, const TaskState& state) {
  return request.words.empty() && request.from.empty() && request.issue.empty() &&
         request.run.approval.key.names_task() && planning_flags(request).empty() &&
         !state.approval && state.all<ledger::Dispatched>().empty() &&
         fs::exists(written_plan_file(session.workspace, session.task.key(), 0));
}

}  // namespace

RunOutcome do_request(Context& context, DoRequest request) {
  stage::forbid_to_workers(context.host(), "start a run");
  check_do_flags(request);
  auto& run = request.run;
  const auto handoff = checked_handoff(context, run);
  context.warn_of_settings();
  const auto asked = read_request_text(context, request);
  auto session = context.session({context.git().location().common_dir, asked.key});
  const auto& task = session.task;
  team::fetch_rows(session.workspace, task);
  const auto status = read_status(session.workspace, task);
  if (status.state.approval) {
    refuse_to_take_over(session, status);
  }
  request.quick = request.quick || resumes_quick_plan(session, request, status.state);
  const bool is_approved =
      status.state.approval && is_approved_for(session, *status.state.approval, request, asked);
  run.approval.key.task = task.key().text();
  settle_choices(session, run.options, run.instructions.language);
  if (run.options.executor.empty()) {
    complete_executor(context, run);
    settle_choices(session, run.options, run.instructions.language);
  }
  context.ensure_gates();
  if (is_approved) {
    renew_approval(context, session, request, status);
  } else {
    approve_new_plan(context, session, request, asked);
  }

  // Planning and approval can take long enough for another tool to replace the hooks.
  context.restore_gates(context.git());
  auto outcome = implement_plan(
      context, session,
      prompts::draft_instructions(session.workspace, run.instruction_request(context)),
      run.options);
  const auto* verification = std::get_if<Verification>(&outcome);
  if (verification == nullptr || !verification->outcome.passed) {
    return outcome;
  }
  context.user().warn_of(task.load().all<ledger::Verified>().back()->warnings);
  context.user().tell("verified; take the result with: git merge " + task.branches().result());
  return hand_off(context, {task.key().text(), handoff, run.options});
}

}  // namespace okstra::app
