#pragma once

#include <functional>

#include "util/files.hpp"

namespace okstra {

/// Copies a file, a link or a whole folder to a place that is free, with its modes and times. Where
/// the file system can, the copies share their blocks with the originals. It gives up, and returns
/// false, at the first file or link that `accepts` turns down.
bool clone_tree(const Path& from, const Path& to,
                const std::function<bool(const fs::directory_entry&)>& accepts = {});

}  // namespace okstra
