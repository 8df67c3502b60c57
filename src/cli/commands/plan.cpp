#include "app/by_hand.hpp"
#include "cli/commands.hpp"
#include "cli/run_flags.hpp"

namespace okstra::cli {
namespace {

Exit show_or_start_plan(const Call& call, const app::PlanFile& request) {
  auto& out = call.out;
  const bool is_mermaid = call.given.contains("--mermaid");
  if (call.given.contains("--new")) {
    if (out.is_json() || is_mermaid) {
      throw misuse("'--new' shows nothing, so it takes neither '--json' nor '--mermaid'");
    }
    return view::print(out, app::write_starter_plan(request));
  }
  if (out.is_json() && is_mermaid) {
    throw misuse("'--json' and '--mermaid' cannot be used together");
  }
  return view::print(out, app::show_plan(request), is_mermaid);
}

Exit approve(const Call& call, const app::ApproveRequest& request) {
  const auto approval = app::approve_plan(call.context, request);
  auto session = call.context.session(approval.task);
  return view::print(call.out, approval, app::step_by_hand(session));
}

}  // namespace

Command plan_command() {
  const auto request = std::make_shared<app::PlanFile>();
  return {.summary = "Show a plan's stages and waves, or start a new one",
          .example = "git okstra plan .okstra/plans/rate-limit.md",
          .parameters = {{.names = "FILE",
                          .help = "A Stage Map or a tasks.md",
                          .target = request->file,
                          .required = true},
                         json_flag(),
                         {"--mermaid", "Answer with a Mermaid flowchart"},
                         {"--new", "Write a starter plan to FILE instead"}},
          .run = handling(show_or_start_plan, request)};
}

Command import_command() {
  const auto request = std::make_shared<app::ImportRequest>();
  return {.summary = "Convert a superpowers, spec-kit or task-master plan",
          .example = "git okstra import specs/001-search/tasks.md -o plan.md --post 'make test'",
          .parameters = {{.names = "FILE",
                          .help = "The other tool's plan",
                          .target = request->file,
                          .required = true},
                         {"-o,--output", "The new file (default: standard output)", request->output,
                          "OUT"},
                         {"--post", "A test command for one stage, or for all that have none",
                          request->options.post, "[ID=]CMD"},
                         {"--all", "Keep the work that is done, deferred or cancelled",
                          request->options.all},
                         {"--tag", "The tag of a task-master file (default: master)",
                          request->options.tag, "TAG"}},
          .run = calling(app::import_plan, request)};
}

Command approve_command() {
  const auto request = std::make_shared<app::ApproveRequest>();
  return {.summary = "Show the commands that a plan will run, ask, and snapshot it",
          .example = "git okstra approve plan.md",
          .parameters = combined(
              {{{"FILE", "A Stage Map or a tasks.md; without it, the team's plan for --task",
                 request->file}},
               approval_parameters(*request),
               {{"--try", "Run the setup and the suite once in a scratch worktree first",
                 request->try_first},
                json_flag()}}),
          .run = handling(approve, request)};
}

}  // namespace okstra::cli
