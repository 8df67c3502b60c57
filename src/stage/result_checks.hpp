#pragma once

#include "stage/session.hpp"

namespace okstra::stage {

/// Runs the suite and these stages' `post` commands on a commit, in a checkout of its own, and
/// lists every failure. Where a worker would be blamed and each may be a flake, there is a second
/// round. That has to pass as a whole, so that no check passes only for being run by itself. A
/// check that passes after failing in the first round, or in the commit's last verification, is
/// logged.
ledger::Verified run_checks(Session& session, const TaskState& state, const Strings& stages,
                            const Oid& commit);

/// Runs the suite on a commit, in a checkout of its own, and refuses if it fails. A pass is bound
/// to the tree, and spares run_checks() the same run.
void run_suite(Session& session, const Oid& commit);

}  // namespace okstra::stage
