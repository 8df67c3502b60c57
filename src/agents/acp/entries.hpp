#pragma once

#include "agents/entry.hpp"

namespace okstra::agents::acp {

/// What a Reply gives as the `program` of such a worker.
inline constexpr std::string_view program = "acp";

/// What one message of either side shows a person who watches.
Entries entries(const Value& message);

}  // namespace okstra::agents::acp
