#pragma once

#include <optional>
#include <string>

#include "bundle/prompts.hpp"

namespace okstra {

/// Writes the task manifest and the instruction set for one reserved stage, and returns the path of
/// its launch prompt.
Path write_stage_instructions(const Task& task, const TaskState& state, const Stage& stage,
                              const std::optional<Path>& brief, const Remarks& remarks);

}  // namespace okstra
