#include "view/status.hpp"
#include "cli/commands.hpp"
#include "cli/hook_watch.hpp"
#include "cli/terminal.hpp"
#include "ledger/selection.hpp"
#include "util/json.hpp"

namespace okstra::cli {
namespace {

Exit show_status(const Arguments& arguments) {
  Workspace workspace(Git::here());
  const auto& location = workspace.location();
  warn_of_lapsed_gates(workspace.git());
  std::vector<TaskStatus> statuses;
  for (const auto& task : arguments.has("--task")
                              ? std::vector{select_task(location, arguments.value("--task"))}
                              : all_tasks(location.common_dir)) {
    statuses.push_back(read_status(workspace, task));
  }
  if (arguments.has("--json")) {
    answer_json(versioned({}).set("tasks", Value::list(statuses, status_as_json)));
    return Exit::done;
  }
  Strings texts;
  for (const auto& status : statuses) {
    const auto text = status_as_text(status);
    const bool is_history = statuses.size() > 1 && status.verified && status.next.empty();
    texts.push_back(is_history ? first_line(text) : text);
  }
  answer(texts.empty() ? "no tasks\nnext: git okstra approve FILE, or git okstra do \"REQUEST\""
                       : join(texts, "\n\n"));
  return Exit::done;
}

}  // namespace

Command status_command() {
  return {.name = "status",
          .summary = "Show where each task stands, and what to do next",
          .example = "git okstra status --json",
          .parameters = {task_option(), json_flag()},
          .run = show_status};
}

}  // namespace okstra::cli
