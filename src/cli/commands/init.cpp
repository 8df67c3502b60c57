#include "bundle/project_home.hpp"
#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "document/project.hpp"
#include "gate/hook_health.hpp"
#include "gate/hook_install.hpp"
#include "git/index.hpp"
#include "util/json.hpp"

namespace okstra::cli {
namespace {

Strings create_project_files(const Git& git, const std::string& id) {
  // In a stage's worktree they would be outside its scope.
  if (git.location().top.empty() || current_branch(git).value_or("").starts_with("okstra/")) {
    return {};
  }
  return create_project(git.location().top, id.empty() ? default_project_id(git.location()) : id);
}

Exit init(const Arguments& arguments) {
  const auto git = Git::here();
  const auto created = create_project_files(git, arguments.value("--project-id"));
  const auto [folder, notes] = install_hooks(git, own_executable());
  if (const auto trouble = hook_trouble(git)) {
    throw refusal("the hooks are in '{}', but git will not run them", folder.native())
        .with_details({*trouble})
        .hint("see what overrides them with: git config --show-origin --get-all core.hooksPath");
  }
  if (arguments.has("--json")) {
    answer_json(versioned({{"hooks", folder.native()}, {"created", created}, {"notes", notes}}));
    return Exit::done;
  }
  for (const auto& path : created) {
    narrate(fmt::format("created '{}'", path));
  }
  for (const auto& note : notes) {
    narrate(note);
  }
  answer(fmt::format("okstra's hooks are installed in '{}'", folder.native()));
  return Exit::done;
}

}  // namespace

Command init_command() {
  return {.name = "init",
          .summary = "Install or repair the hooks, and create .okstra/",
          .example = "git okstra init",
          .parameters = {{"--project-id", "A new project's name (default: its folder's)", "ID"},
                         json_flag()},
          .run = init};
}

}  // namespace okstra::cli
