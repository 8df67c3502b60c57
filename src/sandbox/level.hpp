#pragma once

#include "util/names.hpp"

namespace okstra::sandbox {

/// How much a worker and the plan's commands are held in. docs/sandbox.md has each level's effect.
enum class Level { off, protect, confine };
inline constexpr auto level_names = names_of<Level>("off", "protect", "confine");

/// Whose work a command belongs to. Only an agent's has a sandbox that nobody has asked for.
enum class Author { person_or_command, agent };

}  // namespace okstra::sandbox
