#include "app/context.hpp"

#include "agents/worker.hpp"
#include "git/library_repository.hpp"
#include "git/settings.hpp"
#include "hooks/health.hpp"
#include "hooks/install.hpp"
#include "ledger/selection.hpp"
#include "prompts/stage_documents.hpp"

namespace okstra::app {

Workspace& Context::workspace() {
  if (!workspace_) {
    workspace_.emplace(project_root_.empty() ? Git::here(host_) : Git::at(host_, project_root_));
  }
  return *workspace_;
}

Path Context::locate(const Path& file) const {
  return file.empty() || fs::exists(file) ? file : project_root_ / file;
}

Task Context::task(const std::string& key) {
  return ledger::select_task(git().location(), key);
}

Session Context::session(Task task) {
  task_in_hand_ = task;
  Workspace own(git());
  if (own.config().get(git::setting_key(Setting::backend)) == "libgit2") {
    if (const auto obstacle = git::obstacle_to_libgit2(own.git(), own.config())) {
      user_->warn(fmt::format(
          "'okstra.backend' asks for libgit2, which cannot handle {}; git reads this repository",
          *obstacle));
    }
  }
  return {std::move(own), std::move(task), user_, prompts::templated_documents()};
}

Strings Context::setting_problems() {
  const auto& config = settings();
  auto problems = git::setting_problems(config);
  const auto check_name = [&](const std::string& key, const std::string& name,
                              const Strings& known) {
    if (!name.empty() && !contains(known, name)) {
      const auto meant = nearest(name, known);
      problems.push_back(fmt::format(
          "{}: '{}' names '{}', which is none of {}{}", config.origin(key), key, name,
          quoted_list(known), meant.empty() ? "" : fmt::format("; did you mean '{}'?", meant)));
    }
  };
  for (const auto& name : git::configured_workers(config)) {
    const auto cli = git::setting_text(config, Setting::worker_cli, name);
    const auto key = cli.empty() ? config.keys_under("okstra.worker." + name + '.').front()
                                 : git::setting_key(Setting::worker_cli, name);
    if (!git::is_set(config, Setting::worker_command, name) &&
        !git::is_set(config, Setting::worker_acp, name)) {
      check_name(key, cli.empty() ? name : cli, agents::agent_names());
    }
  }
  for (const auto role : git::role_words) {
    for (const auto& name : split_list(git::setting_text(config, Setting::role_worker, role))) {
      check_name(git::setting_key(Setting::role_worker, role), name, agents::worker_names(config));
    }
  }
  return problems;
}

void Context::warn_of_settings() {
  for (const auto& problem : setting_problems()) {
    user_->warn(problem);
  }
}

void Context::restore_gates(const Git& worktree) const {
  user_->warn_of(hooks::restore_hooks(worktree).warnings);
}

void Context::warn_of_lapsed_gates() {
  if (const auto lapse = hooks::hook_lapse(git())) {
    user_->warn(*lapse);
  }
}

void Context::warn_unless_gates_run(const Git& worktree) const {
  const auto lapse = hooks::hook_lapse(worktree);
  if (const auto trouble = lapse ? lapse : hooks::hook_trouble(worktree)) {
    user_->warn(*trouble);
  }
}

void Context::ensure_gates() {
  restore_gates(git());
  warn_unless_gates_run(git());
}

}  // namespace okstra::app
