#include "view/plan.hpp"

#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "document/decode.hpp"
#include "plan/read.hpp"
#include "util/files.hpp"

namespace okstra::cli {
namespace {

Exit show_plan(const Arguments& arguments) {
  if (arguments.has("--json") && arguments.has("--mermaid")) {
    throw misuse("'--json' and '--mermaid' cannot be used together");
  }
  const auto file = arguments.value("FILE");
  const auto [plan, diagnostics] = read_plan(file, read_file(file, max_document_bytes));
  if (has_errors(diagnostics)) {
    throw refusal("'{}' is not a valid plan", file)
        .with_details(format_diagnostics(diagnostics))
        .hint("correct it, then run: git okstra plan {}", shell_quote(file));
  }
  for (const auto& warning : format_diagnostics(diagnostics)) {
    narrate(warning);
  }
  if (arguments.has("--json")) {
    answer_json(plan_as_json(plan));
  } else {
    answer(arguments.has("--mermaid") ? plan_as_mermaid(plan) : plan_as_text(plan));
  }
  return Exit::done;
}

}  // namespace

Command plan_command() {
  return {.name = "plan",
          .summary = "Show a plan's stages and waves",
          .example = "git okstra plan .okstra/plans/rate-limit.md",
          .parameters = {{.names = "FILE", .help = "A Stage Map or a tasks.md", .required = true},
                         json_flag(),
                         {"--mermaid", "Answer with a Mermaid flowchart"}},
          .run = show_plan};
}

}  // namespace okstra::cli
