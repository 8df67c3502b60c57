#pragma once

#include "agents/settings_entry.hpp"

namespace okstra::agents {

/// The SubagentStop hook that saves reviews, in Claude Code's settings.
SettingsEntry review_hook_entry();

}  // namespace okstra::agents
