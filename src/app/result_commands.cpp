#include "app/result_commands.hpp"

#include "app/by_hand.hpp"
#include "app/handoff_reviews.hpp"
#include "app/status.hpp"
#include "handoff/choices.hpp"
#include "prompts/task_folder.hpp"
#include "review/audit.hpp"
#include "run/other_clones.hpp"
#include "stage/base_movement.hpp"
#include "stage/merging.hpp"
#include "stage/verify.hpp"

namespace okstra::app {
namespace {

Verification verified_by_hand(Session& session, ledger::Verified outcome) {
  auto verification = verification_of(session, std::move(outcome));
  verification.next = step_after(session, verification.outcome);
  return verification;
}

}  // namespace

Integration integrate(Context& context, const IntegrateRequest& request) {
  auto session = context.session_of(request.task);
  session.share();
  const auto verification =
      request.verify ? std::optional(integrate_and_verify(session)) : std::nullopt;
  const auto commit = verification ? verification->outcome.commit : stage::integrate(session);
  return {session.task.branches().result(), commit,
          session.task.load().ids_with(ledger::Status::done), step_by_hand(session), verification};
}

Verification verify(Context& context, const TaskRequest& request) {
  auto session = context.session_of(request.task);
  run::fetch_reviews(session);
  return verified_by_hand(session, stage::verify_result(session, review::audit_reviews));
}

Verification integrate_and_verify(Session& session) {
  run::fetch_reviews(session);
  const auto result = stage::integrate(session);
  const auto state = session.task.load();
  return verified_by_hand(session, stage::is_verified(state, result)
                                       ? *state.all<ledger::Verified>().back()
                                       : stage::verify_result(session, review::audit_reviews));
}

Verification verification_of(Session& session, ledger::Verified outcome, Path report) {
  if (auto moved = stage::base_movement(session.workspace, session.task.load(), outcome.commit)) {
    outcome.warnings.push_back(std::move(*moved));
  }
  return {session.task, std::move(outcome), std::move(report)};
}

handoff::HandoffOptions checked_options(const Context& context, handoff::HandoffOptions options) {
  handoff::check_options(options);
  options.template_file = context.locate(options.template_file);
  if (const auto& file = options.template_file; !file.empty() && !fs::is_regular_file(file)) {
    throw misuse("there is no pull request template '{}'", file.native())
        .hint("correct --pr-template-path");
  }
  return options;
}

HandedOff hand_off(Context& context, const HandoffRequest& request) {
  auto session = context.session_of(request.task);
  const auto options = checked_options(context, request.options);
  HandedOff result{session.task, handoff::hand_off(session, options, [&](const Strings& stages) {
                     review_for_handoff(context, session, request.workers, stages);
                   })};
  if (std::ranges::any_of(result.handoff.requests, [](auto& one) { return one.url.empty(); })) {
    // With the same options, so that what is published is what was drafted.
    result.next = {
        .action = Action::publish, .task = session.task.key().text(), .handoff = options};
  }
  return result;
}

std::optional<Git> worktree_of_task_folder(Session& session) {
  const auto folder = session.task.task_dir(session.task.load());
  return fs::is_directory(folder) ? git::work_tree_around(session.workspace.host(), folder)
                                  : std::nullopt;
}

void put_reports_away(Session& session, bool dry_run) {
  const auto origin = worktree_of_task_folder(session);
  if (!origin) {
    return;
  }
  const auto folder = session.task.task_dir(session.task.load());
  if (!dry_run) {
    prompts::hide_generated_files(folder);
  }
  const auto runs = prompts::uncommitted_runs(*origin, folder);
  for (const auto& run : dry_run ? Strings() : runs) {
    prompts::hide_run(origin->location().top / run);
  }
  if (!runs.empty()) {
    session.user->tell(fmt::format(
        "git {} the reports that were not committed\nhint: to commit them: git add --force {}",
        dry_run ? "would ignore" : "now ignores",
        join(mapped(runs, [](const auto& run) { return shell_quote(run); }), " ")));
  }
}

Cleaned clean(Context& context, const CleanRequest& request) {
  Cleaned cleaned{request.dry_run};
  for (const auto& task : request.all ? ledger::all_tasks(context.git().location().common_dir)
                                      : std::vector{context.task(request.task)}) {
    auto session = context.session(task);
    append(cleaned.leftovers, stage::clean_task(session, request.dry_run));
    const auto state = task.load();
    if (state.abandoned && !request.all) {
      context.user().tell(fmt::format(
          "task '{0}' was abandoned\nhint: to remove what this clone has of it: git okstra abandon "
          "--task {0}",
          task.key().text()));
    } else if (stage::is_task_merged(session, state)) {
      put_reports_away(session, request.dry_run);
    }
  }
  return cleaned;
}

}  // namespace okstra::app
