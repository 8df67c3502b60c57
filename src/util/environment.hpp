#pragma once

#include <map>
#include <optional>
#include <string>

#include "util/text.hpp"

namespace okstra {

/// Changes to a child's environment. A name with no value is removed.
using Variables = std::map<std::string, std::optional<std::string>>;

/// One of our own variables; empty if it is not set.
std::string environment_value(const char* name);

/// Our environment with the changes made, as `NAME=value` entries.
Strings environment_with(const Variables& changes);

}  // namespace okstra
