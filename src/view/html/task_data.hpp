#pragma once

#include "util/user.hpp"
#include "util/value.hpp"
#include "view/status.hpp"

namespace okstra {

/// All that the page of a task shows, as templates/view/types.js describes it.
Value task_page_data(const TaskStatus& status, User& user);

}  // namespace okstra
