#pragma once

#include "app/run_task.hpp"

namespace okstra::app {

struct DoRequest {
  Strings words;
  std::string from;    ///< A Markdown plan, a folder of them, or "-" for standard input.
  std::string issue;   ///< Its number or its URL.
  std::string revise;  ///< What to change in the plan that waits for approval.
  Strings files;       ///< All that a quick change may touch, from the current folder.
  bool quick = false;
  bool thorough = false;
  RunRequest run;
};

/// Refuses flags that contradict each other.
void check_do_flags(const DoRequest& request);

/// The flags that only a planning takes, where they were given.
Strings planning_flags(const DoRequest& request);

/// The commands among the values of `--post` that no stage of the plan runs.
Strings checks_left_out(const Strings& post, const Plan& plan);

/// Whether an analyser has ever studied the task, as one does for `--thorough`.
bool was_analysed(const TaskState& state);

/// For a plan that is approved already. A flag that the plan agrees with is only repeated. One that
/// asks for another gate is refused, so that "verified" is not taken to cover it.
void check_late_flags(Context& context, const DoRequest& request, const Task& task,
                      const TaskState& state);

}  // namespace okstra::app
