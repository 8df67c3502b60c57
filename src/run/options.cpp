#include "run/options.hpp"

#include "prompts/stage_context.hpp"
#include "sandbox/choice.hpp"

namespace okstra::run {

agents::WorkerChoice Run::worker_for(const Config& config, agents::Role role) const {
  agents::WorkerFlags flags{.models = options.models};
  const auto implementer = options.executor.empty()
                               ? git::setting_text(config, Setting::role_worker, "implementer")
                               : options.executor;
  if (role == agents::Role::implementer) {
    flags.worker = options.executor;
  } else if (role == agents::Role::debugger) {
    flags.default_worker = implementer.empty() ? options.reviewer : implementer;
  } else {
    flags.worker = options.reviewer;
    flags.default_worker = implementer;
  }
  return agents::choose_worker(config, role, flags);
}

void Run::check_workers(const Config& config) const {
  for (const auto role :
       {agents::Role::implementer, agents::Role::spec_reviewer, agents::Role::code_reviewer}) {
    std::ignore = worker_for(config, role);
  }
}

void contain_commands(Session& session, const Run& run, agents::Role role) {
  const auto& config = session.workspace.config();
  const auto is_agent = [&](const agents::WorkerChoice& choice) {
    return !agents::worker_problem(config, choice.worker) &&
           author_of(agents::find_worker(config, choice.worker)) == sandbox::Author::agent;
  };
  try {
    const auto choice = run.worker_for(config, role);
    if (is_agent(choice) || std::ranges::any_of(choice.fallback_workers, is_agent)) {
      session.author = sandbox::Author::agent;
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it is met again if a worker is needed
  }
  sandbox::announce_level(config, session.author, *session.user);
}

Strings allowed_commands(const TaskState& state, const Strings& stages) {
  Strings commands{std::string(prompts::test_command)};
  for (const auto& id : stages) {
    append_new(commands, state.stage(id).pre);
    append_new(commands, state.stage(id).post);
  }
  append_new(commands, {state.plan.setup, state.plan.suite});
  append_new(commands, state.plan.allow);
  std::erase(commands, "");
  return commands;
}

}  // namespace okstra::run
