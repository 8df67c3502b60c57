#include "agents/worker_choice.hpp"
#include "app/run_choices.hpp"
#include "app/run_task.hpp"
#include "app/status.hpp"
#include "contracts/contract.hpp"
#include "git/settings.hpp"
#include "handoff/push.hpp"
#include "prompts/brief_file.hpp"
#include "prompts/task_folder.hpp"
#include "util/unicode.hpp"

namespace okstra::app {
namespace {

// Each step first looks at what the task has already, so that the same command resumes.

/// The implementer plans too, in every role that nothing else fills.
analysis::AnalysisOptions planners(Context& context, const RunRequest& request) {
  const auto& config = context.settings();
  auto options = request.analysis_options(context);
  options.default_worker =
      run::Run{request.options}.worker_for(config, agents::Role::implementer).worker;
  if (options.workers.empty() && !git::is_set(config, Setting::role_worker, "analyser")) {
    options.workers = {options.default_worker};
  }
  return options;
}

std::optional<analysis::LatestReport> finished_planning(const Task& task) {
  const auto folder = task.task_dir(task.load());
  return task.exists() && !analysis::awaits_report(folder, analysis::planning_type)
             ? analysis::latest_report(folder, analysis::planning_type)
             : std::nullopt;
}

analysis::LatestReport run_planning(Context& context, Session& session,
                                    const prompts::InstructionRequest& request,
                                    const analysis::AnalysisOptions& options) {
  drive(context, [&] { analysis::run_analysis(session, request, options); });
  if (auto report = finished_planning(session.task)) {
    return std::move(*report);
  }
  throw refusal("the planning's report has gone").hint("repeat this command");
}

bool is_held_up(const analysis::LatestReport& plan) {
  return plan.verdict == contracts::blocked_token || !plan.blocking_items().empty();
}

Error questions_of(const analysis::LatestReport& plan) {
  const auto questions = mapped(plan.blocking_items(), [](const auto& item) {
    return fmt::format("{}: {}", item.id, single_line(item.statement));
  });
  return decision("the planning needs your answers: see '{}'", plan.path.native())
      .with_details(questions)
      .hint("repeat this on a terminal, or with --clarification-response FILE");
}

Path plan_for_request(Context& context, Session& session, const RunRequest& request,
                      const std::string& words) {
  // With nobody to do the work, nothing is written.
  auto options = planners(context, request);
  run::preflight_before_planning(session);
  const auto brief = prompts::write_request_brief(session.workspace, session.task.key(), words);
  context.user().tell(
      fmt::format("task {}, from the brief {}", session.task.key().text(), brief.native()));
  auto planning = request.instruction_request(context);
  planning.type = analysis::planning_type;
  planning.brief = brief;

  auto plan = finished_planning(session.task);
  // Answers come in a file, or are written into the report itself.
  if (!plan ||
      (is_held_up(*plan) && (options.clarification_response || plan->blocking_items().empty()))) {
    plan = run_planning(context, session, planning, options);
  }
  options.resume_clarification = true;
  while (is_held_up(*plan)) {
    if (!context.user().confirm("The planning has questions. Answer them now?")) {
      throw questions_of(*plan);
    }
    plan = run_planning(context, session, planning, options);
  }
  return plan->path;
}

/// Nothing if the approval that the task has still stands, or is of a file in another clone.
std::optional<Path> plan_to_approve(Context& context, Session& session, const RunRequest& request,
                                    const std::string& words) {
  const auto& task = session.task;
  team::fetch_rows(session.workspace, task);
  const auto status = read_status(session.workspace, task);
  if (!status.state.approval) {
    return plan_for_request(context, session, request, words);
  }
  const auto& approval = *status.state.approval;
  const auto plan = ledger::plan_path(task, approval);
  if (plan.filename() != prompts::report_name) {
    throw refusal("task '{}' belongs to another plan, '{}'", task.key().text(), plan.native())
        .hint("give this request its own key with --task GROUP/ID");
  }
  // This refuses another request under the same key.
  prompts::write_request_brief(session.workspace, task.key(), words);
  if (status.verified && session.workspace.branch_tip(task.branches().result()).empty()) {
    throw refusal("task '{}' is finished, and its branch is gone", task.key().text())
        .hint("to ask for the same again, give it a new key with --task GROUP/ID");
  }
  if (approval.elsewhere) {
    return std::nullopt;
  }
  const bool has_lapsed = status.approval == Approval::lapsed && !status.verified;
  return has_lapsed || !ledger::has_consent(task, approval.snapshot) ? std::optional(plan)
                                                                     : std::nullopt;
}

}  // namespace

RunOutcome do_request(Context& context, std::string words, RunRequest request) {
  stage::forbid_to_workers(context.host(), "start a run");
  auto& user = context.user();
  // A wrong flag is refused now, and not after all the work.
  const auto handoff = checked_options(context, request.handoff);
  context.warn_of_settings();
  prompts::check_request(context.workspace(), request.instruction_request(context));
  const auto destination =
      handoff::choose_destination(context.workspace(), {}, handoff.remote, handoff.base);
  if (!handoff.branch.empty()) {
    handoff::check_branch_name(context.workspace(), destination, handoff.branch);
  }
  if (trim(words).empty()) {
    words = user.ask("What is to be done?", "").value_or("");
  }
  if (trim(words).empty()) {
    throw misuse("there is no request")
        .hint("say what you want, as in: git okstra do \"add a --json flag\"");
  }
  auto& approval = request.approval;
  const Task task(context.git().location().common_dir,
                  approval.key.resolve("do", prompts::id_for_request(words)));
  approval.key.task = task.key().text();
  auto session = context.session(task);
  settle_choices(session, request.options, request.instructions.language);
  context.ensure_gates();

  if (const auto plan = plan_to_approve(context, session, request, words)) {
    user.tell("the plan is " + plan->native());
    approval.file = *plan;
    approve_with_consent(context, stage::prepare_approval(session.workspace, approval), approval);
  } else if (task.load().approved().elsewhere) {
    user.tell(fmt::format("task {} has a plan that another clone approved", task.key().text()));
    approve_with_consent(context, stage::recorded_approval(session.workspace, task), approval);
  }

  // Planning and approval can take long enough for another tool to replace the hooks.
  context.restore_gates(context.git());
  auto outcome = implement_plan(
      context, session,
      prompts::draft_instructions(session.workspace, request.instruction_request(context)),
      request.options);
  const auto* verification = std::get_if<Verification>(&outcome);
  if (verification == nullptr || !verification->outcome.passed) {
    return outcome;
  }
  user.warn_of(session.task.load().all<ledger::Verified>().back()->warnings);
  user.tell("verified; take the result with: git merge " + task.branches().result());
  return hand_off(context, {task.key().text(), handoff, request.options});
}

}  // namespace okstra::app
