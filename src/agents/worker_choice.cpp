#include "agents/worker_choice.hpp"

#include "agents/worker.hpp"

namespace okstra::agents {
namespace {

std::string role_setting(const Config& config, Role role, Setting setting) {
  return git::setting_text(config, setting, role_names[role]);
}

std::string first_installed(const Config& config, Role role) {
  const auto configured = git::configured_workers(config);
  for (const auto& name : agent_names()) {
    // A broken setting is to be reported, not passed over for another vendor's agent.
    if (contains(configured, name) || !worker_problem(config, name)) {
      return name;
    }
  }
  auto error = misuse("no worker for the {}: none of {} is on PATH", role_names[role],
                      join(agent_names(), ", "))
                   .blaming(ErrorKind::environment);
  if (configured.empty()) {
    throw std::move(error)
        .hint("install one of them and log in to it")
        .hint("or make any command a worker: git config okstra.worker.NAME.command COMMAND");
  }
  throw std::move(error).hint("choose a worker with: git config okstra.role.{}.worker {}",
                              role_names[role], shell_quote(configured.front()));
}

std::string worker_for(const Config& config, Role role, const WorkerFlags& flags) {
  for (const auto& name :
       {flags.worker, role_setting(config, role, Setting::role_worker), flags.default_worker}) {
    if (!name.empty()) {
      return name;
    }
  }
  return first_installed(config, role);
}

/// `okstra.role.<role>.fallback` names workers, and any other word of it is a model.
struct Fallbacks {
  std::string model;
  Strings workers;
};

Fallbacks fallbacks_of(const Config& config, Role role) {
  const auto names = worker_names(config);
  Fallbacks fallbacks;
  for (auto value : git::setting_values(config, Setting::role_fallback, role_names[role])) {
    auto spaced = value;
    std::ranges::replace(spaced, ',', ' ');
    const auto words = filtered(split(spaced, ' '), [](const auto& word) { return !word.empty(); });
    const auto others = filtered(words, [&](const auto& word) { return !contains(names, word); });
    if (others.size() == words.size()) {
      fallbacks.model = std::move(value);
      continue;
    }
    if (others.size() > 1) {
      throw misuse("'{}' may name one model beside its workers, but {} are no workers",
                   git::setting_key(Setting::role_fallback, role_names[role]), quoted_list(others))
          .hint("the workers are {}", quoted_list(names));
    }
    fallbacks.model = others.empty() ? fallbacks.model : others.front();
    append_new(fallbacks.workers,
               filtered(words, [&](auto& word) { return contains(names, word); }));
  }
  return fallbacks;
}

WorkerChoice default_choice(const Config& config, Role role, const std::string& name) {
  const auto worker = worker_problem(config, name) ? Worker() : find_worker(config, name);
  // A command under an agent's name stands in for it, and is told the same models. One that speaks
  // ACP would refuse them.
  const auto* agent =
      worker.agent != nullptr || !worker.acp.empty() ? worker.agent : find_adapter(name);
  auto choice = agent != nullptr ? agent->defaults(role) : WorkerChoice{};
  choice.role = role;
  choice.worker = name;
  return choice;
}

WorkerChoice with_flags(WorkerChoice choice, const WorkerFlags& flags) {
  if (const auto named = flags.models.find(choice.worker);
      named != flags.models.end() && !named->second.empty()) {
    choice.model = named->second;
  }
  if (choice.fallback == choice.model) {
    choice.fallback.clear();
  }
  return choice;
}

}  // namespace

WorkerChoice choose_worker(const Config& config, Role role, const WorkerFlags& flags) {
  auto choice =
      default_choice(config, role, find_worker(config, worker_for(config, role, flags)).name);
  const auto fallbacks = fallbacks_of(config, role);
  // Models that were configured for one worker mean nothing to another.
  if (const auto usual = role_setting(config, role, Setting::role_worker);
      usual.empty() || usual == choice.worker) {
    for (const auto& [part, value] :
         {std::pair{&choice.model, role_setting(config, role, Setting::role_model)},
          {&choice.effort, role_setting(config, role, Setting::role_effort)},
          {&choice.upgrade, role_setting(config, role, Setting::role_upgrade)},
          {&choice.fallback, fallbacks.model}}) {
      *part = value.empty() ? *part : value;
    }
  }
  for (const auto& name : fallbacks.workers) {
    if (name != choice.worker) {
      choice.fallback_workers.push_back(with_flags(default_choice(config, role, name), flags));
    }
  }
  return with_flags(std::move(choice), flags);
}

WorkerList list_workers(const Config& config) {
  WorkerList list;
  for (const auto& name : worker_names(config)) {
    try {
      const auto worker = find_worker(config, name);
      const auto command = worker.acp.empty() ? worker.command : worker.acp + " (ACP)";
      list.workers.push_back({name, worker.agent != nullptr ? worker.program.string() : command});
    } catch (const Error& error) {
      list.workers.push_back({.name = name, .problem = error});
    }
  }
  for (std::size_t i = 0; i < role_names.words.size(); ++i) {
    try {
      list.roles.push_back({choose_worker(config, static_cast<Role>(i), {})});
    } catch (const Error& error) {
      list.roles.push_back({{.role = static_cast<Role>(i)}, error});
    }
  }
  return list;
}

}  // namespace okstra::agents
