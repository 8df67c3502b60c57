#include "bundle/instruction_set.hpp"
#include "bundle/task_folder.hpp"
#include "cli/approval.hpp"
#include "cli/commands.hpp"
#include "cli/outcome.hpp"
#include "cli/session.hpp"
#include "cli/terminal.hpp"
#include "cli/worker_flags.hpp"
#include "document/project.hpp"
#include "ledger/selection.hpp"
#include "stage/start.hpp"
#include "util/json.hpp"
#include "view/status.hpp"

namespace okstra::cli {
namespace {

/// A relative path that is not there falls back to `--project-root`.
Path located(const Arguments& arguments, std::string_view flag) {
  const Path path = arguments.value(flag);
  return fs::exists(path) ? path : arguments.value("--project-root") / path;
}

Task approved_task(Workspace& workspace, const Arguments& arguments, bool renders_only) {
  if (!arguments.has("--approved-plan")) {
    const auto key = key_choice(arguments);
    return select_task(workspace.location(), key.empty() ? "" : key.resolve("plans", "").text());
  }
  const auto pending = prepare_approval(
      workspace, approval_request(arguments, located(arguments, "--approved-plan")));
  if (!pending.is_recorded && !pending.snapshot.plan.approved && !arguments.has("--approve")) {
    throw refusal("'{}' is not approved: its front matter lacks 'approved: true'",
                  arguments.value("--approved-plan"))
        .hint("read it, then add --approve");
  }
  if (renders_only && !arguments.has("--yes")) {
    record_approval(workspace, pending);
  } else {
    approve_with_consent(workspace, pending, arguments);
  }
  return pending.task;
}

Exit render(Session& session, const Arguments& arguments, const RunOptions& options) {
  const auto bundle = prepare_bundle(
      session.workspace,
      {.type = std::string(implementation_type),
       .key = {.task = session.task.key().text()},
       .brief = arguments.has("--task-brief") ? located(arguments, "--task-brief") : Path(),
       .directive = options.directive});
  const auto reservation = reserve_stage(
      session, options.stage.empty() ? std::string(any_stage) : options.stage, Driver::person);
  const auto worktree = prepare_stage(session, reservation, Commands::withhold);
  const auto state = session.task.load();
  const auto prompt = write_stage_instructions(bundle, state, state.stage(reservation.stage));
  if (arguments.has("--json")) {
    answer_json(versioned({{"task", session.task.key().text()},
                           {"selected_stages", Strings{reservation.stage}},
                           {"worktree", worktree.native()},
                           {"launch_prompt", prompt.native()}}));
  } else {
    answer(fmt::format("selected stages: {}\nworktree: {}\nlaunch prompt: {}", reservation.stage,
                       worktree.native(), prompt.native()));
  }
  return Exit::done;
}

Exit implement(Session& session, const Arguments& arguments, const RunOptions& options) {
  RunResult result;
  drive(arguments, options, [&](const Run& run) { result = run_plan(session, run); });
  const auto status = read_status(session.workspace, session.task);
  narrate(totals_as_text(totals_of(status.state)));
  if (result.verification) {
    return announce_verification(session, *result.verification, arguments, result.report);
  }
  narrate("next: " + status.next);
  if (arguments.has("--json")) {
    answer_json(versioned({{"ok", true},
                           {"task", session.task.key().text()},
                           {"unfinished", status.state.unfinished()}}));
  }
  return Exit::done;
}

Exit run(const Arguments& arguments, bool renders_only) {
  const auto options = run_options(arguments);
  if (const auto type = arguments.value("--task-type");
      !type.empty() && type != implementation_type) {
    throw misuse("this version cannot run the task type '{}'", type);
  }
  Workspace workspace(arguments.has("--project-root") ? Git::at(arguments.value("--project-root"))
                                                      : Git::here());
  auto task = approved_task(workspace, arguments, renders_only);
  auto session = session_for(std::move(workspace), std::move(task));
  return renders_only ? render(session, arguments, options)
                      : implement(session, arguments, options);
}

std::vector<Parameter> run_parameters() {
  return combined(
      {{{"--task-type", "The kind of task (default implementation)", "TYPE"},
        {"--project-root", "The repository, if it is not the one around us", "DIR"},
        {"--task-brief", "The task's brief", "FILE"},
        {"--approved-plan", "The plan to carry out, approving it first", "FILE"},
        {"--approve", "Take that plan although it does not say 'approved: true'"},
        {"--stage", "Do exactly this stage, or with auto the first that is ready", "ID"},
        {"--render-only", "Only prepare the instruction set"}},
       approval_parameters(),
       implementation_parameters(),
       worker_parameters(),
       {json_flag()}});
}

}  // namespace

Command run_command() {
  return {.name = "run",
          .summary = "Drive workers through a plan, to a reviewed and verified branch",
          .example = "git okstra run --approved-plan plan.md --executor claude",
          .parameters = run_parameters(),
          .run = [](const Arguments& given) { return run(given, given.has("--render-only")); }};
}

Command render_bundle_command() {
  return {.name = "render-bundle",
          .summary = "Prepare the instruction set, and run nothing",
          .example = "git okstra render-bundle --approved-plan plan.md --stage auto",
          .parameters = run_parameters(),
          .run = [](const Arguments& given) { return run(given, true); }};
}

}  // namespace okstra::cli
