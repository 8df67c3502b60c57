#pragma once

#include <string_view>
#include <vector>

#include "util/descriptor.hpp"

namespace okstra {

inline constexpr std::string_view implementation_type = "implementation";
inline constexpr std::string_view report_name = "final-report.md";

/// The folders `runs/<type>/<seq>` of a task folder, oldest first.
std::vector<Path> run_directories(const Path& task_dir, std::string_view type);

/// Where the next run goes. It is not made.
Path next_run_directory(const Path& task_dir, std::string_view type);

}  // namespace okstra
