#pragma once

#include "app/do_flags.hpp"

namespace okstra::app {

/// Plans, approves, implements and hands off what is asked for, resuming where it stopped. New
/// words for a task that is approved already add stages to it.
RunOutcome do_request(Context& context, DoRequest request);

}  // namespace okstra::app
