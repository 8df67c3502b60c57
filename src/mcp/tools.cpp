#include "mcp/tools.hpp"

#include "proof/acceptance.hpp"
#include "view/results.hpp"

namespace okstra::mcp {
namespace {

using enum ArgumentType;

constexpr Argument task_argument{
    "task", text, "GROUP/ID, where the worktree or the only unfinished task does not tell"};
constexpr Argument worktree_argument{
    "worktree", text,
    "The path of the worktree of this repository to work in (default: where the server started)"};
constexpr Argument stage_argument{"stage", text,
                                  "The stage's id (default: the stage whose worktree this is)"};

app::StageRequest stage_request(const Value& given) {
  return {given["task"].text(), given["stage"].text()};
}

Exit run_status(app::Context& context, const Value& given, view::Printer& out) {
  return view::print(out, app::show_status(context, {.task = given["task"].text()}));
}

Exit run_prove(app::Context& context, const Value& given, view::Printer& out) {
  app::ProveRequest request{.range = given["range"].text(), .require = given["require"].flag()};
  if (const auto seconds = given["budget"].integer()) {
    request.budget = std::chrono::seconds(*seconds);
  }
  return view::print(out, app::prove(context, request));
}

/// A model has room for only so much. Returns whether any lines were left out.
bool shorten_patch(std::string& patch) {
  constexpr std::size_t longest_patch = std::size_t{64} * 1024;
  if (patch.size() <= longest_patch) {
    return false;
  }
  patch.resize(patch.rfind('\n', longest_patch - 1) + 1);
  return true;
}

Exit run_diff(app::Context& context, const Value& given, view::Printer& out) {
  Strings options{"--no-textconv"};
  if (given["stat"].flag()) {
    options.emplace_back("--stat");
  }
  options.emplace_back("--");
  append(options, given["paths"].texts());
  auto diff = app::read_diff(context, {given["task"].text(), given["stage"].text(), options});
  const bool is_truncated = shorten_patch(diff.patch);
  if (is_truncated) {
    out.story().warn("the patch is cut short; to see the rest, name some files in 'paths'");
  }
  out.add_to_json({{"truncated", is_truncated}});
  return view::print(out, diff);
}

Exit run_stage_start(app::Context& context, const Value& given, view::Printer& out) {
  return view::print(out, app::start_stage(context, stage_request(given)));
}

Exit run_stage_test(app::Context& context, const Value& given, view::Printer& out) {
  return view::print(out, app::test_stage(context, stage_request(given)));
}

Exit run_stage_done(app::Context& context, const Value& given, view::Printer& out) {
  const auto message = given["message"].text();
  if (!proof::changes_in_trailers(message).empty()) {
    throw decision(
        "'message' has an Okstra-Changes-Tests line, and only a person accepts changed tests")
        .hint("leave the line out, and tell the person which tests have to change");
  }
  app::FinishStageRequest request{stage_request(given)};
  request.options.message = message;
  request.options.identifiers = given["identifiers"].texts();
  request.options.notes = given["notes"].texts();
  request.go_on = given["next"].flag();
  return view::print(out, app::finish_stage(context, request));
}

}  // namespace

const std::vector<Tool>& all_tools() {
  static const std::vector<Tool> tools{
      {"status",
       "Show the tasks",
       "Shows where each task and its stages stand, and what is next.",
       Effect::reads,
       {{"task", text, "GROUP/ID (default: every task)"}, worktree_argument},
       run_status},
      {"prove",
       "Prove a change",
       "Finds out whether a change's tests mean something: they pass, they fail without the "
       "change, and the old tests still hold. It runs the project's own test command in a "
       "throwaway checkout, and needs no task.",
       Effect::runs_commands,
       {{"range", text,
         "A..B, or a base (default: the work since the default branch, with uncommitted edits)"},
        {"require", flag, "Also fail if the change is unproven"},
        {"budget", count, "The seconds to take in all (default: 60; 0 for the verdict alone)"},
        worktree_argument},
       run_prove},
      {"diff",
       "Show the changes",
       "Shows what a task or one of its stages has changed.",
       Effect::reads,
       {{"stage", text, "The stage's id (default: the whole task)"},
        {"paths", texts, "Limit the patch to these paths, from the top of the worktree"},
        {"stat", flag, "Count the changed lines of each file, in place of the patch"},
        task_argument,
        worktree_argument},
       run_diff},
      {"stage_start",
       "Start a stage",
       "Reserves a stage of an approved plan, and makes its worktree. Edit only there, after "
       "reading .okstra/context/context.md in it.",
       Effect::runs_commands,
       {{"stage", text, "The stage's id (default: the first that is ready)"},
        task_argument,
        worktree_argument},
       run_stage_start},
      {"stage_test",
       "Test a stage",
       "Runs a started stage's approved checks on the work in its worktree. Name the stage, or "
       "its worktree.",
       Effect::runs_commands,
       {stage_argument, task_argument, worktree_argument},
       run_stage_test},
      {"stage_done",
       "Finish a stage",
       "Checks a started stage's work against the plan, and finishes the stage. With a message it "
       "tests and commits the work first. Name the stage, or its worktree.",
       Effect::runs_commands,
       {stage_argument,
        {"message", text, "The commit message for the work that is not committed yet"},
        {"identifiers", texts, "Names that later stages will use"},
        {"notes", texts, "What later stages must know"},
        {"next", flag, "Then start the next stage or, after the last, integrate and verify"},
        task_argument,
        worktree_argument},
       run_stage_done}};
  return tools;
}

const Tool* find_tool(std::string_view name) {
  const auto found = std::ranges::find(all_tools(), name, &Tool::name);
  return found == all_tools().end() ? nullptr : &*found;
}

Value describe(const Tool& tool) {
  const bool only_reads = tool.effect == Effect::reads;
  return Value::object({{"name", tool.name},
                        {"title", tool.title},
                        {"description", tool.description},
                        {"inputSchema", input_schema(tool.arguments)},
                        {"annotations", Value::object({{"readOnlyHint", only_reads},
                                                       {"destructiveHint", false},
                                                       {"idempotentHint", only_reads},
                                                       {"openWorldHint", !only_reads}})}});
}

}  // namespace okstra::mcp
