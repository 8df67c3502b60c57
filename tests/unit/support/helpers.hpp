#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace okstra {

/// The bytes of a file under tests/examples.
std::string example(std::string_view name);

/// The transcript of the Error that the action throws; empty if it throws none.
std::string failure_of(const std::function<void()>& action);

bool mentions(std::string_view text, std::string_view part);

}  // namespace okstra
