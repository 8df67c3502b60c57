#pragma once

#include <string>

#include "ledger/state.hpp"

namespace okstra::run {

/// Whether the stage's last implementer never got to its answer: it was stopped, lost its run, or
/// lost its service.
bool was_cut_short(const TaskState& state, const std::string& stage);

/// Tells the next implementer of the uncommitted files, and of the commits since `base` unless that
/// is empty. It is empty if there are neither.
std::string note_of_edits(Strings uncommitted, const Oid& base);

}  // namespace okstra::run
