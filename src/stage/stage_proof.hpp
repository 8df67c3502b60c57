#pragma once

#include "checks/checkout.hpp"
#include "proof/request.hpp"
#include "stage/test.hpp"

namespace okstra::stage {

// What the levels `guard` and `require` ask of one stage.

struct ProofOptions {
  std::string accept_tests;  ///< Why it is right that old tests break.
  bool insist = false;       ///< See object_to_proof().
  bool maps_places = false;  ///< A reviewer will read which places no test notices.
};

/// The old tests that the plan, or a person since, lets a stage break.
std::vector<plan::TestChange> tests_it_may_break(const TaskState& state, std::string_view id);

/// Why a stage with that proof is not done, if it is not. `insist` asks for more than `unproven`
/// where the level does not.
std::optional<Error> object_to_proof(const TaskState& state, std::string_view id,
                                     const ledger::Proof& proof, bool insist);

/// Proves a stage's committed work, unless its receipt has the proof already, and refuses what the
/// level does not let through. Nothing at a lower level.
std::optional<ledger::Proof> earn_proof(Session& session, const OpenStage& stage,
                                        ledger::Receipt receipt, const Oid& head,
                                        const Oid& baseline, const ProofOptions& options);

/// Works a done stage's proof out again, and trusts nothing that was stored of it but what a
/// person accepted. Nothing at a lower level.
std::optional<ledger::Proof> replay_proof(Session& session, const TaskState& state,
                                          const std::string& id);

/// Proves the change in that checkout, with the setup that it has if it is from the pool. `stage`
/// is empty for the whole result.
ledger::Proof prove_in(Session& session, const TaskState& state, const checks::Checkout& checkout,
                       const std::string& stage, proof::ProofRequest request);

}  // namespace okstra::stage
