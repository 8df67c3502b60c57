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

}  // namespace okstra::app
