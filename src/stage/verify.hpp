#pragma once

#include <functional>

#include "gate/objections.hpp"
#include "stage/result_checks.hpp"

namespace okstra::stage {

/// What is wrong with a task's reviews.
using ReviewAudit = std::function<Strings(Session&, const TaskState&)>;

/// Checks `result` out by itself and runs every stage's `post` commands and the suite there, then
/// audits the reviews. The outcome is recorded, and lists every failure.
ledger::Verified verify_result(Session& session, const ReviewAudit& audit,
                               std::unique_ptr<SuiteCheckout> suite = {});

/// Runs these stages' `post` commands and the suite on a commit that lacks the other stages, unless
/// its tree has passed them since the plan or the stages last changed. Returns the failures.
Strings verify_part(Session& session, const Strings& stages, const Oid& commit);

/// Whether `result` has passed verification as it is now, with nothing done or judged since.
bool is_verified(const TaskState& state, const Oid& result);

/// What went wrong in the latest verification here, with the end of its output, for a fixer.
std::string describe_failures(const Task& task, const ledger::Verified& outcome);

/// Runs the setup and these stages' `post` commands on one commit, in a throwaway checkout, and
/// adds every failure to the ruling. It takes this clone's consent, and reads and writes no
/// receipt.
void rerun_stages(Session& session, const Strings& stages, const Oid& commit, gate::Ruling& ruling);

}  // namespace okstra::stage
