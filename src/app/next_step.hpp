#pragma once

#include "handoff/handoff.hpp"

namespace okstra::app {

enum class Action {
  none,
  approve,
  start_stage,
  finish_stage,
  run,
  review,
  integrate,
  verify,
  sync,
  hand_off,
  update,
  clean,
  merge,
  publish,
  follow,
  run_phase,
  answer_questions,
  approve_and_run,
  run_brief,
  brief_candidate,
  fix_stage,
};

/// What the user should do next. view/next_step.cpp makes a command line of it.
struct NextStep {
  Action action = Action::none;
  std::string task;
  std::string subject;  ///< The stage, the task type, the branch or the candidate.
  Path file;            ///< The plan, the brief or the report.
  std::string language;
  Path project_root;
  handoff::HandoffOptions handoff;
  std::string message;  ///< To commit a stage with.
  /// It also does what would follow it: enters the worktree, starts the next stage, or verifies.
  bool goes_on = false;

  explicit operator bool() const { return action != Action::none; }
};

}  // namespace okstra::app
