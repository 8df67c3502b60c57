#include "app/setup_commands.hpp"

#include <cstdlib>
#include "agents/skills.hpp"
#include "contracts/project.hpp"
#include "git/refs.hpp"
#include "git/settings.hpp"
#include "hooks/install.hpp"
#include "ledger/task.hpp"
#include "prompts/project_home.hpp"
#include "prompts/task_folder.hpp"
#include "util/assets.hpp"
#include "util/path_names.hpp"
#include "util/regex.hpp"

namespace okstra::app {
namespace {

/// In a stage's worktree they would be outside its scope.
bool takes_project_files(const Git& git) {
  return !git.location().top.empty() &&
         !ledger::is_work_branch(git.location().common_dir, git::current_branch(git).value_or(""));
}

void require_project_worktree(const Git& git, std::string_view files) {
  if (!takes_project_files(git)) {
    throw misuse(
        "{} need a worktree that is not on a branch under okstra/, or on another of a task's",
        files)
        .hint("repeat this in your main checkout");
  }
}

agents::AgentInstallation create_agent_files(const Git& git, const Strings& names) {
  std::vector<const agents::Adapter*> agents;
  for (const auto& name : names) {
    const auto* agent = agents::find_adapter(name);
    if (agent == nullptr) {
      throw misuse("there are no skills for the agent '{}'", name)
          .hint("--agent is one of {}", quoted_list(agents::agent_names()));
    }
    agents.push_back(agent);
  }
  if (agents.empty()) {
    return {};
  }
  require_project_worktree(git, "the skills");
  return agents::install_agent_files(git.location(), agents);
}

/// A line `{{NAME}}` stands for parts/NAME, indented as that line is.
std::string workflow_text(std::string_view name) {
  std::string text;
  for (const auto& line : split(asset(fmt::format("templates/ci/github/{}", name)), '\n')) {
    const auto word = trim(line);
    if (!word.starts_with("{{") || !word.ends_with("}}")) {
      text += line + '\n';
      continue;
    }
    const auto part = workflow_text(fmt::format("parts/{}", word.substr(2, word.size() - 4)));
    for (const auto& part_line : split(part, '\n')) {
      text += line.substr(0, line.find('{')) + part_line + '\n';
    }
  }
  return text;
}

/// The URL and the ref of `--ci-source`, or two empty words. They are committed, between quotes.
Strings source_for_workflows(const InitRequest& request) {
  static const Regex url_and_ref(R"(^([\w./:~+%-]+)#([\w./+-]+)$)");
  const auto found = url_and_ref.find(request.ci_source);
  if (!request.ci_source.empty() && (!found || request.ci_service.empty())) {
    throw misuse("'--ci-source' goes with '--ci', and takes URL#REF with no user or password")
        .hint("as in: --ci github --ci-source https://example.com/okstra.git#v1.0");
  }
  return found ? Strings{found->at(1), found->at(2)} : Strings(2);
}

/// Writes the workflows that are missing, and adds what became of each.
void write_github_workflows(const Path& top, const Strings& source, Installed& installed) {
  for (const auto* name : {"okstra-check.yml", "okstra-prove.yml", "okstra-run.yml"}) {
    const auto path = fmt::format(".github/workflows/{}", name);
    const auto text = replace_all(replace_all(workflow_text(name), "@SOURCE_URL@", source[0]),
                                  "@SOURCE_REF@", source[1]);
    if (!is_present(top / path)) {
      write_file(top / path, text);
      installed.created.push_back(path);
    } else if (read_if_present(top / path) != text) {
      installed.notes.push_back(fmt::format(
          "kept '{}', which differs from the template; to replace it, move it away first", path));
    }
  }
  if (!installed.created.empty()) {
    installed.notes.emplace_back(
        "commit the workflows, and set the repository variables that they list");
    if (source[0].empty()) {
      installed.notes.emplace_back(
          "a fork's pull request gets no variables; to check those too, fill in "
          "DEFAULT_SOURCE_URL and DEFAULT_SOURCE_REF in okstra-check.yml and okstra-prove.yml");
    }
  }
}

constexpr std::string_view demo_assets = "templates/demo/";

Path new_demo_folder(const Host& host) {
  const auto temporary = host.variable("TMPDIR");
  const Path parent = temporary.empty() ? "/tmp" : temporary;
  std::string pattern = parent / "okstra-demo-XXXXXX";
  if (::mkdtemp(pattern.data()) == nullptr) {
    throw system_failure("create a folder in", parent.native())
        .hint("name another place: git okstra demo DIR");
  }
  return pattern;
}

Path empty_demo_folder(const Path& folder) {
  if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder))) {
    throw misuse("'{}' exists, and is not an empty folder", folder.native())
        .hint("name a new folder, or none for a temporary one: git okstra demo");
  }
  make_directories(folder);
  return folder;
}

}  // namespace

Installed init(Context& context, const InitRequest& request) {
  const auto& git = context.git();
  if (!request.ci_service.empty() && request.ci_service != "github") {
    throw misuse("'--ci {}' is not known: there are workflows only for 'github'",
                 request.ci_service)
        .hint("on another service, run: git okstra check BASE..HEAD");
  }
  const auto source = source_for_workflows(request);
  const auto agent_files = create_agent_files(git, request.agents);
  Installed workflows;
  if (!request.ci_service.empty()) {
    require_project_worktree(git, "the workflows");
    write_github_workflows(git.location().top, source, workflows);
  }
  const auto id =
      request.project_id.empty() ? prompts::default_project_id(git.location()) : request.project_id;
  auto created =
      takes_project_files(git) ? contracts::create_project(git.location().top, id) : Strings();
  prompts::hide_files_of_all_tasks(git.location().common_dir);
  auto [folder, notes] = hooks::install_hooks(git, own_executable());
  append(created, workflows.created);
  append(notes, workflows.notes);
  append(created, agent_files.created);
  append(notes, agent_files.notes);
  if (const auto trouble = hooks::hook_trouble(git)) {
    throw refusal("the hooks are in '{}', but git will not run them", folder.native())
        .with_details({*trouble})
        .hint("see what overrides them with: git config --show-origin --get-all core.hooksPath");
  }
  return {folder, created, notes};
}

Uninstalled uninstall(Context& context) {
  auto notes = agents::uninstall_agent_files(context.git().location());
  append(notes, hooks::uninstall_hooks(context.git()));
  return {notes};
}

Diagnosis doctor(Context& context) {
  Diagnosis diagnosis{hooks::report_hooks(context.git()), agents::list_workers(context.settings()),
                      context.setting_problems()};
  try {
    diagnosis.sandbox = sandbox::examine_choice(context.settings(), sandbox::Author::agent);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it is among the settings' problems
  }
  return diagnosis;
}

/// A task type has a demo if it has a folder with a `script.sh`.
Strings demo_types() {
  Strings types;
  for (const auto& file : all_assets()) {
    if (file.name.starts_with(demo_assets) && file.name.ends_with("/script.sh")) {
      types.push_back(Path(file.name).parent_path().filename());
    }
  }
  return types;
}

Path prepare_demo(Context& context, const DemoRequest& request) {
  if (const auto types = demo_types(); !contains(types, request.task_type)) {
    throw misuse("there is no demo of the task type '{}'", request.task_type)
        .hint("choose from {}", quoted_list(types));
  }
  const auto kit = fs::canonical(request.folder.empty() ? new_demo_folder(context.host())
                                                        : empty_demo_folder(request.folder)) /
                   ".demo";
  for (const auto& [name, content] : all_assets()) {
    if (name.starts_with(demo_assets)) {
      write_file(kit / name.substr(demo_assets.size()), content, FileKind::derived);
    }
  }
  return kit / "start.sh";
}

}  // namespace okstra::app
