#pragma once

#include <string_view>

#include "util/descriptor.hpp"

namespace okstra::cli {

/// Writes a file for the user, making its folders. Refuses if anything has that name already.
void write_new_file(const Path& path, std::string_view bytes);

}  // namespace okstra::cli
