#include "app/do_request.hpp"
#include "cli/commands.hpp"
#include "cli/run_flags.hpp"

namespace okstra::cli {
namespace {

Exit complete_and_run(const Call& call, app::RunRequest request) {
  app::complete_request(call.context, request);
  for (const auto& flag : idle_flags(request, call.given)) {
    call.terminal.warn(fmt::format("{} has no effect on {}", flag, request.task_type()));
  }
  request.launch_options = launch_options(call.given);
  return view::print(call.out, app::run_task(call.context, std::move(request)));
}

/// Those of `run`, less the ones that choose a phase or what it starts from, and of `handoff`.
std::vector<Parameter> do_parameters(app::DoRequest& request) {
  const Strings settled{"--task-type",
                        "--task-brief",
                        "--render-only",
                        "--approved-plan",
                        "--approve",
                        "--stage",
                        "--pr-template-path",
                        "--resume-clarification",
                        "--implementation-option"};
  auto of_run = run_parameters(request.run);
  std::erase_if(of_run, [&](const Parameter& flag) { return contains(settled, flag.names); });
  return combined(
      {{{.names = "REQUEST",
         .help = "What is to be done",
         .target = request.words,
         .repeats = true},
        {"--quick", "No planner: one stage, the project's tests, and one review", request.quick},
        {"--thorough", "Have the request analysed, and the plan checked", request.thorough},
        {"--revise", "Plan again with this change, before the approval", request.revise, "TEXT"},
        {"--from", "Start from a Markdown plan, or a folder of them (- for stdin)", request.from,
         "FILE"},
        {"--issue", "Start from this GitHub issue, by number or URL", request.issue, "N"},
        {"--files", "With --quick, all that may change (default: anything)",
         comma_list(request.files), "PATHS"}},
       of_run,
       handoff_parameters(request.run.handoff)});
}

}  // namespace

Command run_command() {
  const auto request = std::make_shared<app::RunRequest>();
  return {.summary = "Drive workers through a plan, or through another task type",
          .example = "git okstra run --approved-plan plan.md --executor claude",
          .parameters = run_parameters(*request),
          .run = handling(complete_and_run, request)};
}

Command render_bundle_command() {
  const auto request = std::make_shared<app::RunRequest>();
  request->render_only = true;
  return {.summary = "Prepare the instruction set, and run nothing",
          .example = "git okstra render-bundle --approved-plan plan.md --stage auto",
          .parameters = run_parameters(*request),
          .run = handling(complete_and_run, request)};
}

Command do_command() {
  const auto request = std::make_shared<app::DoRequest>();
  return {.summary = "Take a request to a verified branch and a pull request, with one approval",
          .example = "git okstra do \"add a --json flag\"",
          .parameters = do_parameters(*request),
          .run = calling(app::do_request, request)};
}

}  // namespace okstra::cli
