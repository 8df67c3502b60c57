#pragma once

#include "agents/reply.hpp"
#include "agents/worker_choice.hpp"
#include "util/files.hpp"

namespace okstra::run {

/// For a dispatch in which the worker did not have its turn.
Error cause_and_remedy(const agents::WorkerChoice& choice, const agents::Reply& reply,
                       const Path& log);

/// Why the run stops, once the role's own worker and each fallback worker has had its refusal.
Error stop_for(const std::vector<Error>& refusals, const agents::WorkerChoice& first);

}  // namespace okstra::run
