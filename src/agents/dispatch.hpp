#pragma once

#include <functional>
#include <string>

#include "agents/reply.hpp"
#include "agents/worker_choice.hpp"
#include "sandbox/sandbox.hpp"

namespace okstra::agents {

/// One fresh worker process. Only an implementer may change files.
struct Dispatch {
  WorkerChoice choice;
  Path directory;
  std::string prompt;
  int attempt = 1;
  Variables variables;       ///< Added to OKSTRA_ROLE, _WORKTREE, _MODEL and _ATTEMPT.
  Strings allowed_commands;  ///< The plan's commands and its `allow` list.
  Path log;
  std::string job;  ///< What is left of this job is ended before the worker starts, and after it.
  sandbox::Sandbox sandbox;
  /// Told what an agent has used so far, each time that it calls a tool.
  std::function<void(const Usage&)> on_usage;
};

/// What the worker's Reply will give as its `program`.
std::string program_of(const Config& config, const WorkerChoice& choice);

/// Runs the worker to its end, within `okstra.workerTimeout` and the limit on its output. Safe to
/// call from several threads.
Reply dispatch_worker(const Config& config, const Dispatch& dispatch);

}  // namespace okstra::agents
