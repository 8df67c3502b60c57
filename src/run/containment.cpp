#include "run/containment.hpp"

#include "sandbox/choice.hpp"
#include "sandbox/explain.hpp"
#include "sandbox/places.hpp"

namespace okstra::run {
namespace {

sandbox::Paths state_of(const Config& config, const agents::Worker& worker, const Path& worktree) {
  auto paths = sandbox::writable_paths(config, git::setting_key(Setting::worker_state, worker.name),
                                       worktree);
  if (worker.agent != nullptr) {
    append(paths, sandbox::known_paths(config.host(), split_list(worker.agent->info().state, " ")));
  }
  return paths;
}

}  // namespace

sandbox::Author author_of(const agents::Worker& worker) {
  return worker.command.empty() ? sandbox::Author::agent : sandbox::Author::person_or_command;
}

Containment contain_worker(Session& session, agents::Dispatch& dispatch) {
  auto& workspace = session.workspace;
  const auto& config = workspace.config();
  const auto worker = agents::find_worker(config, dispatch.choice.worker);
  const auto author = author_of(worker);
  sandbox::announce_level(config, author, *session.user);
  const auto level = sandbox::choose_level(config, author);
  const bool has_own = worker.agent != nullptr && worker.agent->info().has_own_sandbox;
  dispatch.sandbox = {};
  if (level != sandbox::Level::off && !has_own) {
    dispatch.sandbox =
        checks::make_sandbox(workspace, workspace.git().at(dispatch.directory), author);
  }
  if (auto& places = dispatch.sandbox.places; dispatch.sandbox.level == sandbox::Level::confine) {
    places.agent_state = state_of(config, worker, places.worktree);
  }
  return {std::string(sandbox::level_names[level]), has_own};
}

void warn_of_refused_write(User& user, const std::string& subject,
                           const agents::Dispatch& dispatch) {
  if (dispatch.sandbox.level == sandbox::Level::off) {
    return;
  }
  // Without a path, the words may well be those of a file that it has read.
  if (const auto path = sandbox::refused_path(read_if_present(dispatch.log).value_or(""));
      path && !path->empty()) {
    user.warn(fmt::format("{}: {}", subject,
                          join(sandbox::explain_write(dispatch.sandbox, *path), "\nhint: ")));
  }
}

}  // namespace okstra::run
