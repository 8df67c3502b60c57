#pragma once

#include "agents/settings_entry.hpp"
#include "util/descriptor.hpp"

namespace okstra::agents {

/// What registers `git okstra mcp` in a file of that name: under `mcpServers` in JSON, or under
/// `mcp_servers` in TOML. Any server that is called `okstra` counts as this one.
SettingsEntry server_entry(const Path& file);

}  // namespace okstra::agents
