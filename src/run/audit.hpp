#pragma once

#include "ledger/task.hpp"

namespace okstra {

/// What is wrong with a task's reviews and their record, a sentence each.
Strings audit_reviews(const Task& task, const TaskState& state);

}  // namespace okstra
