#pragma once

#include "agents/worker.hpp"
#include "stage/session.hpp"

namespace okstra::run {

/// Every worker but a command is an agent.
sandbox::Author author_of(const agents::Worker& worker);

/// What the ledger says of a dispatch's sandbox.
struct Containment {
  std::string level;
  bool is_agents_own = false;  ///< The level holds only for the plan's commands.
};

/// Gives the dispatch its worker's sandbox.
Containment contain_worker(Session& session, agents::Dispatch& dispatch);

/// Says so if the worker's log shows a write that the sandbox refused.
void warn_of_refused_write(User& user, const std::string& subject,
                           const agents::Dispatch& dispatch);

}  // namespace okstra::run
