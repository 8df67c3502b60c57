#pragma once

#include <memory>

#include "checks/commit_checks.hpp"
#include "stage/session.hpp"

namespace okstra::stage {

/// The fresh checkout in which the suite has just passed. Verification starts with the suite too,
/// so it can go on from here without a second checkout and setup.
struct SuiteCheckout {
  SuiteCheckout(const Session& parent, TaskState consented, Oid checked);

  Session session;
  TaskState state;
  Oid commit;
  checks::CommitChecks checks;
};

/// Runs the suite and these stages' `post` commands on a commit, in a checkout of its own, and
/// lists every failure. Where a worker would be blamed and each may be a flake, there is a second
/// round. That has to pass as a whole, so that no check passes only for being run by itself. A
/// check that passes after failing in the first round, or in the commit's last verification, is
/// logged.
ledger::Verified run_checks(Session& session, const TaskState& state, const Strings& stages,
                            const Oid& commit, std::unique_ptr<SuiteCheckout> suite = {});

/// Runs the suite on a commit, in a checkout of its own, and refuses if it fails. A pass is bound
/// to the tree, and spares run_checks() the same run. Null unless it has passed just now.
std::unique_ptr<SuiteCheckout> run_suite(Session& session, const Oid& commit);

}  // namespace okstra::stage
