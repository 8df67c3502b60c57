#pragma once

#include <vector>

#include "cli/command.hpp"
#include "phase/handoff.hpp"

namespace okstra::cli {

/// `--stages`, `--pr-template-path`, `--remote`, `--base` and `--publish`.
std::vector<Parameter> handoff_parameters();

HandoffOptions handoff_options(const Arguments& arguments);

/// Hands the task off as those flags say, and answers in text or, with `--json`, in JSON.
Exit run_handoff(Session& session, const Arguments& arguments);

}  // namespace okstra::cli
