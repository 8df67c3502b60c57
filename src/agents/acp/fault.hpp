#pragma once

#include "agents/reply.hpp"
#include "text/json_rpc.hpp"

namespace okstra::agents::acp {

/// What the error response of an agent comes to. The protocol has a code only for a missing login,
/// so the rest is told from an HTTP status or from the words that the agent passes on.
Reply fault_reply(const text::rpc::Fault& fault, bool model_spoke);

}  // namespace okstra::agents::acp
