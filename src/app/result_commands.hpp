#pragma once

#include "app/context.hpp"
#include "app/next_step.hpp"
#include "run/options.hpp"
#include "stage/clean.hpp"

namespace okstra::app {

struct Verification {
  Task task;
  ledger::Verified outcome;
  Path report;    ///< Of a run.
  NextStep next;  ///< By hand.
};

Verification verify(Context& context, const TaskRequest& request);

/// Integrates the done stages and verifies the result, unless that very result has passed already.
Verification integrate_and_verify(Session& session);

struct IntegrateRequest : TaskRequest {
  bool verify = false;
};

struct Integration {
  std::string branch;
  Oid commit;
  Strings stages;
  NextStep next;
  std::optional<Verification> verification;
};

Integration integrate(Context& context, const IntegrateRequest& request);

/// Adds the warning that cannot be stored: that the base branch has moved.
Verification verification_of(Session& session, ledger::Verified outcome, Path report = {});

struct HandoffRequest {
  std::string task;
  handoff::HandoffOptions options;
  run::RunOptions workers;  ///< For the reviews that are due.
};

struct HandedOff {
  Task task;
  handoff::Handoff handoff;
  NextStep next;
};

HandedOff hand_off(Context& context, const HandoffRequest& request);

/// The options with their template found, or an error if they cannot be meant.
handoff::HandoffOptions checked_options(const Context& context, handoff::HandoffOptions options);

/// Nothing if there is no task folder.
std::optional<Git> worktree_of_task_folder(Session& session);

/// The reports that nobody has committed stay on the disk, and leave `git status`.
void put_reports_away(Session& session, bool dry_run);

struct CleanRequest {
  std::string task;
  bool all = false;
  bool dry_run = false;
};

struct Cleaned {
  bool dry_run = false;
  std::vector<stage::Leftover> leftovers;
};

Cleaned clean(Context& context, const CleanRequest& request);

}  // namespace okstra::app
