#pragma once

#include "util/descriptor.hpp"

namespace okstra {

/// The top of okstra's own source.
Path source_tree();

}  // namespace okstra
