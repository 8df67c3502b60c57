#pragma once

#include "util/descriptor.hpp"

namespace okstra {

/// As fs::remove_all(), on several threads. It follows no link.
void remove_large_folder(const Path& folder);

}  // namespace okstra
