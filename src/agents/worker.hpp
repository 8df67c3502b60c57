#pragma once

#include <optional>
#include <string>

#include "agents/adapter.hpp"

namespace okstra::agents {

/// The agent CLIs that have an adapter, in order of preference.
Strings agent_names();

/// Null if no agent has that name.
const Adapter* find_adapter(std::string_view name);

/// What a worker's name stands for, from `okstra.worker.<name>.*`.
struct Worker {
  std::string name;
  const Adapter* agent = nullptr;  ///< Null for a command worker and an ACP agent.
  std::string command;             ///< A command worker's shell text.
  std::string acp;                 ///< The shell text that starts an ACP agent.
  Path program;                    ///< An agent's executable.
  Strings arguments;               ///< What the user adds to an agent's flags.
};

/// An error, saying how to repair it, unless the worker can be started.
Worker find_worker(const Config& config, const std::string& name);

/// Why find_worker() would refuse; nothing if it would not.
std::optional<Error> worker_problem(const Config& config, const std::string& name);

/// The agents' names, then those of the other configured workers.
Strings worker_names(const Config& config);

}  // namespace okstra::agents
