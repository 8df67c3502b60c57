#pragma once

#include <string>

#include "git/git.hpp"
#include "ledger/state.hpp"

namespace okstra {

/// For a stage whose worker proposed none: the plan's, or else one that names the stage. That is a
/// Conventional Commit if the project's are, since a hook may well insist on it.
std::string default_commit_message(const Git& git, const TaskState& state, const Stage& stage);

}  // namespace okstra
