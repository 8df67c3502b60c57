#pragma once

#include "cli/command.hpp"

namespace okstra::cli {

/// Runs the command. One that drives workers also tells `okstra.notify` how it ends, once it has
/// come as far as a task. Nothing that the notify command does changes the answer or the exit code.
Exit run_and_notify(const Command& command, const Call& call);

}  // namespace okstra::cli
