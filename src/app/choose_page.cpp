#include "app/choose_page.hpp"

#include "ledger/selection.hpp"
#include "prompts/project_home.hpp"
#include "prompts/task_folder.hpp"
#include "proof/task_proofs.hpp"

namespace okstra::app {
namespace {

/// Unlike most commands, this one also serves a task that has no plan.
Task task_to_view(const Location& location, const std::string& key) {
  const auto tasks = filtered(ledger::all_tasks(location.common_dir), [&](const Task& task) {
    return key.empty() && !task.load().abandoned;
  });
  if (key.empty() && tasks.size() == 1) {
    return tasks.front();
  }
  const auto has_plan = [](const Task& task) { return task.load().approval.has_value(); };
  if (key.empty() && !tasks.empty() && std::ranges::none_of(tasks, has_plan)) {
    throw misuse("there are {}", counted(tasks.size(), "task"))
        .hint("name one, as in: git okstra view {}", tasks.front().key().text());
  }
  return ledger::select_task(location, key);
}

}  // namespace

PageSubject choose_page(Context& context, const PageRequest& request) {
  const auto& name = request.subject;
  if (!name.empty() && !request.task.empty()) {
    throw misuse("both '{}' and --task say what to view", name).hint("give one of them");
  }
  PageSubject page;
  if (fs::is_regular_file(name)) {
    page = {.report = name, .output = Path(name).replace_extension(".html")};
  } else if (name.ends_with(".md") || (!name.empty() && !TaskKey::try_parse(name))) {
    throw misuse("'{}' is neither a report file nor a task's GROUP/ID", name)
        .hint("list the tasks: git okstra status");
  } else {
    const auto task = task_to_view(context.git().location(), name + request.task);
    const auto& state = page.task.emplace(read_status(context.workspace(), task)).state;
    if (const auto result = state.approval ? context.workspace().repository().find_commit(
                                                 last_result(context.workspace(), task, state))
                                           : std::nullopt) {
      page.proof = proof::result_proof(task, state, result->tree);
    }
    auto session = context.session(task);
    page.changes = page_changes(session, state, page.proof);
    page.output = (task.is_specops(state) ? task.state_dir() : task.task_dir(state)) / "view.html";
    if (request.output.empty() && !task.is_specops(state)) {
      prompts::hide_generated_files(task.task_dir(state));
    }
  }
  if (!request.output.empty()) {
    page.output = request.output;
  }
  if (const auto git = git::work_tree_around(context.host(), fs::current_path())) {
    page.okstra_root = prompts::open_project(git->location().top).root;
  }
  return page;
}

}  // namespace okstra::app
