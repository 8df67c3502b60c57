#include "app/fix_task.hpp"

#include <algorithm>

#include "app/status.hpp"
#include "app/take_feedback.hpp"
#include "handoff/feedback_commits.hpp"
#include "ledger/verdicts.hpp"
#include "plan/scope.hpp"
#include "prompts/template_engine.hpp"
#include "review/audit.hpp"
#include "review/record.hpp"
#include "run/position.hpp"
#include "stage/done.hpp"
#include "stage/fix.hpp"
#include "stage/merging.hpp"
#include "stage/start.hpp"
#include "stage/verify.hpp"
#include "text/decode.hpp"
#include "util/unicode.hpp"

namespace okstra::app {
namespace {

/// The text goes into the log, which most commands read.
constexpr std::size_t most_request_bytes = 256 * std::size_t{1024};
constexpr std::size_t widest_fix_title = 60;

std::string read_request(const Context& context, const FixTaskRequest& request) {
  Strings parts{prompts::decoded_file(join(request.words, " "), "the request")};
  if (const auto& from = request.from; !from.empty()) {
    parts.push_back(prompts::decoded_file(
        from == "-" ? read_standard_input(text::max_document_bytes)
                    : read_file(context.locate(from), text::max_document_bytes),
        from == "-" ? "standard input" : from));
    if (trim(parts.back()).empty()) {
      throw misuse("'--from {}' has no text", from);
    }
  }
  std::string text(trim(join(parts, "\n\n")));
  if (text.empty() && !request.from_pr) {
    throw misuse("say what is to be fixed")
        .hint(
            "as in: git okstra fix \"reject a negative limit\", or with --from FILE or --from-pr");
  }
  if (text.size() > most_request_bytes) {
    throw misuse("the request has {} KiB, and may have {}", text.size() / 1024,
                 most_request_bytes / 1024)
        .hint("give the part that matters, as in: tail -n 500 FILE | git okstra fix --from -");
  }
  return text;
}

Strings further_files(Context& context, const Strings& files) {
  return mapped(files, [&](const auto& file) {
    const auto pattern = plan::normalise_pattern(path_from_top(context, file));
    if (!pattern) {
      throw misuse("'--files {}' is outside the repository", file);
    }
    return *pattern;
  });
}

bool has_open_planned_stages(const TaskState& state) {
  return std::ranges::any_of(state.unfinished(), [&](const auto& id) {
    return !state.progress(id).fix && !state.progress(id).is_task_fix();
  });
}

/// The latest fix for a pull request, unless it has come as far as the command would take it.
std::string interrupted_round(const TaskState& state, bool is_to_publish) {
  std::string fix;
  for (const auto& row : state.rows) {
    const auto* opened = std::get_if<ledger::TaskFixOpened>(&row.event);
    const auto* verified = std::get_if<ledger::Verified>(&row.event);
    const auto* branch = std::get_if<ledger::HandoffBranch>(&row.event);
    if (opened != nullptr && !opened->taken.empty() &&
        !state.is(ledger::Status::dropped, opened->stage)) {
      fix = opened->stage;
    } else if ((verified != nullptr && verified->passed && !is_to_publish) ||
               (branch != nullptr && branch->step == ledger::BranchStep::pushed &&
                state.is(ledger::Status::done, fix))) {
      fix.clear();
    }
  }
  const bool waits_for_run = state.is_unit_done(fix) && has_open_planned_stages(state);
  return waits_for_run && !is_to_publish ? "" : fix;
}

/// Adopted commits that pass the task's checks leave nothing for an implementer to do.
void finish_if_only_commits(Context& context, Session& session, const std::string& fix,
                            bool has_implementer) {
  const auto state = session.task.load();
  const auto& opened = *filtered(state.all<ledger::TaskFixOpened>(), [&](const auto* row) {
                          return row->stage == fix;
                        }).front();
  const auto& progress = state.progress(fix);
  const auto driver = has_implementer ? ledger::Driver::run : ledger::Driver::person;
  if (!opened.only_commits || progress.starts_with.empty() ||
      progress.status == ledger::Status::done || !run::attempts_on(state, fix).empty() ||
      (progress.status == ledger::Status::started && !stage::is_resumable(progress, driver))) {
    return;
  }
  context.restore_gates(context.git());
  const auto reservation = stage::reserve_stage(session, fix, driver, stage::Commands::run);
  stage::prepare_stage(session, reservation, stage::Commands::run);
  try {
    stage::finish_stage(session, fix, {.empty_reason = "the adopted commits add no change"});
    review::write_record(session);
  } catch (const Error& error) {
    if (error.exit() != Exit::refused) {
      throw;
    }
    context.user().tell(join(error.details, "\n"));
    context.user().warn("the adopted commits need more work: " + error.message);
  }
}

/// Verifies the task if no stage is open.
RunOutcome conclude_without_workers(Session& session) {
  if (const auto status = read_status(session.workspace, session.task);
      !status.state.unfinished().empty()) {
    return PartlyDone{status.state.unfinished(), status.next};
  }
  stage::integrate(session);
  return verification_of(session, stage::verify_result(session, review::audit_reviews));
}

}  // namespace

FixOutcome carry_out_fix(Context& context, Session& session, const std::string& fix,
                         const FollowUpRequest& request) {
  const auto state = session.task.load();
  auto options = with_implementer(session, request.options);
  const bool is_done = state.is(ledger::Status::done, fix);
  if (!options && !is_done) {
    if (request.publish) {
      context.user().tell("nothing is published yet; repeat this command when the fix is done");
    }
    return resume_or_start_stage(context, session, fix);
  }
  // The stages of the plan that are still open wait for `run`.
  if (!options ||
      (is_done && has_open_planned_stages(state) && !ledger::Verdicts(state).shortfall(fix))) {
    return conclude_without_workers(session);
  }
  if (has_open_planned_stages(state)) {
    options->stage = fix;
  }
  RunRequest run{.options = *options};
  run.approval.key.task = session.task.key().text();
  return run_task(context, run);
}

RunOutcome published_if_asked(Context& context, const Task& task, const FollowUpRequest& request,
                              RunOutcome outcome) {
  const auto* verification = std::get_if<Verification>(&outcome);
  if (verification == nullptr ? !std::holds_alternative<PartlyDone>(outcome)
                              : !verification->outcome.passed) {
    return outcome;
  }
  if (request.publish) {
    context.user().warn_of(verification == nullptr ? Strings() : verification->outcome.warnings);
    outcome = hand_off(context, {task.key().text(), {.publish = true}, request.options});
  }
  stage::end_round_of_fixing(task);
  return outcome;
}

FixedTask fix_task(Context& context, const FixTaskRequest& request) {
  stage::forbid_to_workers(context.host(), "open a fix stage");
  const auto text = read_request(context, request);
  const auto files = further_files(context, request.files);
  auto session = context.session_of(request.task);
  session.share();
  const auto state = session.task.load();
  const auto options = with_implementer(session, request.options);
  if (options) {
    run::Run{*options}.check_workers(context.settings());
  }
  ledger::require_consent(session.task, state.approved());
  auto taken = request.from_pr ? take_feedback(session, text, request.yes) : TakenFeedback{};
  FixedTask result{session.task.key().text(), {}, taken.requests, taken.selection};
  auto& wanted = taken.fix;
  if (wanted.text.empty()) {
    wanted = {.title = "Fix: " + clipped(single_line(first_line(text)), widest_fix_title),
              .text = text};
  }
  append_new(wanted.files, files);
  const auto fix = wanted.text.empty() ? interrupted_round(session.task.load(), request.publish)
                                       : stage::open_task_fix(session, wanted,
                                                              options ? stage::Opening::queued
                                                                      : stage::Opening::at_once);
  if (fix.empty()) {
    return result;
  }
  handoff::record_adoptions(session);
  finish_if_only_commits(context, session, fix, options.has_value());
  result.outcome = carry_out_fix(context, session, fix, request);
  if (auto* run = std::get_if<RunOutcome>(&*result.outcome)) {
    *run = published_if_asked(context, session.task, request, std::move(*run));
  }
  return result;
}

}  // namespace okstra::app
