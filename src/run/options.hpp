#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "run/dispatcher.hpp"
#include "run/preflight.hpp"
#include "stage/session.hpp"

namespace okstra::run {

struct RunOptions {
  std::string stage;  ///< Exactly this one, or `auto`; empty for all.
  std::size_t jobs = 4;
  std::string executor;
  std::string reviewer;
  std::map<std::string, std::string> models;  ///< By worker.
  std::string directive;
  std::optional<plan::Mode> mode;
  Strings allow_irreversible;
  std::string accept_tests;  ///< Why the tests that an implementer has asked about may change.
  bool fold = false;
  bool retry = false;
  stage::TakeOver take_over = stage::TakeOver::no;
  Limits limits;
};

/// What the threads of a run share.
struct Run {
  RunOptions options;
  std::shared_ptr<Preflight> preflight = std::make_shared<Preflight>();

  [[nodiscard]] plan::Mode mode(const Plan& plan) const {
    return options.mode.value_or(plan.mode.value_or(plan::Mode::single));
  }

  /// Where nothing names a reviewer, a new process of the implementer's worker is one.
  [[nodiscard]] agents::WorkerChoice worker_for(const Config& config, agents::Role role) const;
  /// Refuses unless a stage's implementer and its reviewers can be started.
  void check_workers(const Config& config) const;
};

/// From now on, the plan's commands have an agent's sandbox if an agent may take that role.
void contain_commands(Session& session, const Run& run, agents::Role role);

/// What a worker may run where its CLI has no sandbox.
Strings allowed_commands(const TaskState& state, const Strings& stages);

}  // namespace okstra::run
