#pragma once

#include "run/options.hpp"
#include "stage/reserve.hpp"

namespace okstra {

/// Takes a reserved stage to done with an implementer, from wherever the ledger says that it is.
/// Where a person must decide, it throws that decision and leaves the stage started.
void implement_stage(Session& session, const Run& run, const Reservation& reservation);

}  // namespace okstra
