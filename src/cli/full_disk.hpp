#pragma once

#include "util/error.hpp"

namespace okstra::cli {

/// The error, with a hint if the disk under the current folder is full. git often says only that it
/// "couldn't write".
Error noting_full_disk(Error error);

}  // namespace okstra::cli
