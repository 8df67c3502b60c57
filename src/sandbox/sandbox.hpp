#pragma once

#include "git/git.hpp"
#include "sandbox/policy.hpp"

namespace okstra::sandbox {

/// The walls around the processes of one worktree. The default has none.
struct Sandbox {
  Level level = Level::off;
  Location worktree;
  Places places;
  bool plan_needs_network = false;

  /// Host::run(), inside them. Every worker and every command of a plan starts here.
  [[nodiscard]] ProcessResult run(const Host& host, Purpose purpose, Process process) const;
};

}  // namespace okstra::sandbox
