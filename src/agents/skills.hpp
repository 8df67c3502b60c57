#pragma once

#include <vector>

#include "agents/worker.hpp"
#include "git/git.hpp"

namespace okstra::agents {

struct AgentInstallation {
  Strings created;  ///< From the top of the worktree.
  Strings notes;    ///< What became of the files that were there, a sentence each.
};

/// Writes the skills into the worktree, and adds the hook that saves reviews and the MCP server to
/// the agent's settings. A skill that someone edited is kept, and settings lose no byte. Settings
/// that cannot take the hook are refused before anything is written, and those that cannot take the
/// server are left with a note.
AgentInstallation install_agent_files(const Location& location,
                                      const std::vector<const Adapter*>& agents);

/// Takes out what this clone installed, in any of its worktrees, and returns a sentence for each
/// thing that it had to leave.
Strings uninstall_agent_files(const Location& location);

}  // namespace okstra::agents
