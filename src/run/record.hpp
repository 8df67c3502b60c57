#pragma once

#include "ledger/task.hpp"

namespace okstra {

/// Brings the readable record in the task folder up to date with the ledger, keeping what others
/// wrote there. It may be repeated, and called from several threads or processes at once.
void write_record(const Task& task);

}  // namespace okstra
