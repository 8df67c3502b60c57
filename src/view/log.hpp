#pragma once

#include <string>
#include <vector>

#include "ledger/events.hpp"

namespace okstra {

/// One line a row: when, who and what.
std::string log_as_text(const std::vector<LogRow>& rows);

}  // namespace okstra
