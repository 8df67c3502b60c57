#include "app/run_task.hpp"

#include "app/run_choices.hpp"
#include "app/status.hpp"
#include "prompts/plan_references.hpp"
#include "prompts/task_folder.hpp"
#include "run/run.hpp"
#include "stage/start.hpp"
#include "text/decode.hpp"

namespace okstra::app {
namespace {

/// The task that the request's plan belongs to. Only an implementation approves it.
Task task_of_plan(Context& context, const RunRequest& request) {
  auto approval = request.approval;
  approval.file = context.locate(approval.file);
  const auto pending = stage::prepare_approval(context.workspace(), approval);
  if (request.task_type() != prompts::implementation_type) {
    return pending.task;
  }
  prompts::check_request(context.workspace(), request.instruction_request(context));
  const bool is_approved = pending.is_recorded || pending.snapshot.plan.approved || request.approve;
  if (!is_approved && (!context.user().can_answer() || approval.yes)) {
    throw refusal("'{}' is not approved: its front matter lacks 'approved: true'",
                  request.approval.file.native())
        .hint("read it, then add --approve");
  }
  if (is_approved && request.render_only && !approval.yes) {
    context.user().tell(join(prompts::check_references(context.workspace(), pending), "\n"));
    context.user().tell(
        join(contract_change_lines(stage::record_approval(context.workspace(), pending)), "\n"));
  } else {
    approve_with_consent(context, pending, approval);
  }
  return pending.task;
}

Rendered render_stage(Session& session, const prompts::InstructionSet& instructions,
                      const RunRequest& request) {
  prompts::check_approved_references(session.task, session.task.load());
  const auto& wanted = request.options.stage;
  const auto reservation = stage::reserve_stage(session, wanted.empty() ? stage::any_stage : wanted,
                                                ledger::Driver::person, stage::Commands::withhold);
  const auto worktree = stage::prepare_stage(session, reservation, stage::Commands::withhold);
  const auto state = session.task.load();
  prompts::write_instructions(session.workspace, *session.user, instructions);
  prompts::update_manifest(instructions.task, instructions.task_dir,
                           {{"options", request.launch_options}});
  return {session.task.key().text(), instructions.type,
          prompts::write_stage_instructions(session, instructions, state,
                                            state.stage(reservation.stage)),
          reservation.stage, worktree};
}

/// With no engine to act on them, the user's choices have to be in the input.
std::string directive_with_choices(const analysis::AnalysisOptions& options) {
  Strings parts{options.directive};
  if (!options.implementation_option.empty()) {
    parts.push_back("Plan this option: " + options.implementation_option);
  }
  if (const auto& file = options.clarification_response) {
    parts.push_back("Answers to the last report's clarification items:\n\n" +
                    prompts::decoded_file(read_file(*file, text::max_document_bytes), *file));
  }
  return std::string(trim(join(parts, "\n\n")));
}

Rendered render_phase(Context& context, const RunRequest& request) {
  auto wanted = request.instruction_request(context);
  wanted.directive = directive_with_choices(request.analysis_options(context));
  const auto instructions = prompts::draft_instructions(context.workspace(), wanted);
  prompts::write_instructions(context.workspace(), context.user(), instructions);
  prompts::update_manifest(instructions.task, instructions.task_dir,
                           {{"options", request.launch_options}});
  return {instructions.task.key().text(), instructions.type, instructions.launch_prompt};
}

Analysed analyse(Context& context, Session& session, const RunRequest& request) {
  const auto& task = session.task;
  Analysed analysed{task.key().text(), request.task_type()};
  drive(context, [&] {
    analysed.result = analysis::run_analysis(session, request.instruction_request(context),
                                             request.analysis_options(context));
  });
  if (const auto report = analysis::latest_report(task.task_dir(task.load()), analysed.task_type)) {
    analysed.next = next_after_analysis(task, *report);
    analysed.next.language = request.instructions.language;
  }
  return analysed;
}

}  // namespace

std::string RunRequest::task_type() const {
  return instructions.type.empty() ? std::string(prompts::implementation_type) : instructions.type;
}

prompts::InstructionRequest RunRequest::instruction_request(const Context& context) const {
  auto whole = instructions;
  whole.type = task_type();
  whole.key = approval.key;
  whole.brief = context.locate(instructions.brief);
  whole.directive = options.directive;
  whole.base_ref = approval.base_ref;
  return whole;
}

analysis::AnalysisOptions RunRequest::analysis_options(const Context& context) const {
  auto whole = analysis;
  whole.default_worker = options.executor;
  whole.models = options.models;
  whole.directive = options.directive;
  whole.limits = options.limits;
  whole.yes = approval.yes;
  if (whole.clarification_response) {
    whole.clarification_response = context.locate(*whole.clarification_response);
  }
  return whole;
}

RunOutcome implement_plan(Context& context, Session& session,
                          const prompts::InstructionSet& instructions,
                          const run::RunOptions& options) {
  prompts::write_instructions(session.workspace, *session.user, instructions);
  session.documents = prompts::with_background(std::move(session.documents), instructions);
  run::RunResult result;
  const auto rows_before = session.task.load().rows.size();
  drive(context, [&] { result = run::run_plan(session, {options}); });
  if (!options.directive.empty() &&
      session.task.load().all<ledger::Dispatched>(rows_before).empty()) {
    context.user().warn(
        "--directive reached no one: there was no work for a worker\n"
        "hint: to change finished work: git okstra fix \"...\"");
  }
  context.user().emit(run::totals_of(session.task.load()));
  if (result.verification) {
    return verification_of(session, *result.verification, result.report);
  }
  const auto status = read_status(session.workspace, session.task);
  return PartlyDone{status.state.unfinished(), status.next};
}

RunOutcome run_task(Context& context, RunRequest request) {
  const auto type = request.task_type();
  context.warn_of_settings();
  if (!request.approval.file.empty() && prompts::follows_a_plan(type)) {
    request.approval.key = {.task = task_of_plan(context, request).key().text()};
  }
  const auto draft = [&] {
    return prompts::draft_instructions(context.workspace(), request.instruction_request(context));
  };
  auto instructions = draft();
  context.user().tell(join(instructions.warnings, "\n"));
  auto session = context.session(instructions.task);
  auto& language = request.instructions.language;
  if (type == prompts::implementation_type && !request.render_only) {
    settle_choices(session, request.options, language);
  } else {
    settle_language(session, language);
  }
  // The first draft had to name the task before its language could be known.
  if (!language.empty() && language != instructions.language) {
    instructions = draft();
  }
  context.ensure_gates();
  if (type == prompts::implementation_type) {
    return request.render_only ? render_stage(session, instructions, request)
                               : implement_plan(context, session, instructions, request.options);
  }
  if (request.render_only) {
    return render_phase(context, request);
  }
  if (analysis::is_analysis_type(type)) {
    return analyse(context, session, request);
  }
  prompts::write_instructions(session.workspace, *session.user, instructions);
  request.handoff.stages = split_list(request.options.stage, ", ");
  return hand_off(context, {instructions.task.key().text(), request.handoff});
}

}  // namespace okstra::app
