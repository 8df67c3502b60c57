#include "stage/stage_proof.hpp"

#include "checks/checkout.hpp"
#include "checks/warm_setup.hpp"
#include "gate/own_changes.hpp"
#include "proof/description.hpp"
#include "proof/prove.hpp"
#include "proof/task_proofs.hpp"

namespace okstra::stage {
namespace {

using ledger::ProofVerdict;
using plan::ProofLevel;

bool is_merge_fix(const TaskState& state, std::string_view id) {
  const auto& fix = state.progress(id).fix;
  return fix && fix->merge;
}

/// A fix has no place in the plan to say that it is a refactoring.
bool may_be_unproven(const TaskState& state, std::string_view id) {
  const auto& progress = state.progress(id);
  return state.stage(id).refactor || progress.fix || progress.is_task_fix();
}

ledger::Proof prove_stage(Session& session, const TaskState& state, const Stage& stage,
                          const Oid& head, proof::ProofRequest request) {
  // A conflict's sides are no tree that ever passed, so its resolution answers for the whole task.
  if (is_merge_fix(state, stage.id)) {
    request.base = state.approved().base;
    append(request.accepted, proof::accepted_in(state, state.ids_with(ledger::Status::done)));
  }
  if (stage.irreversible || stage.post.empty()) {
    return {.base = request.base,
            .tree = session.workspace.commit(head).tree,
            .green = {ledger::Answer::unknown,
                      stage.irreversible
                          ? "an irreversible stage's commands are not run on altered code"
                          : "the stage has no commands"}};
  }
  request.commands = stage.post;
  request.distrusts_unrun_tests = !is_merge_fix(state, stage.id);
  request.old_commands = state.plan.suite.empty() ? Strings() : Strings{state.plan.suite};
  const checks::Checkout checkout(session.workspace, session.task, "proof-" + stage.id, head,
                                  checks::Reuse::dependencies);
  session.documents.context(session.task, state, stage, checkout.path());
  return prove_in(session, state, checkout, stage.id, std::move(request));
}

}  // namespace

ledger::Proof prove_in(Session& session, const TaskState& state, const checks::Checkout& checkout,
                       const std::string& stage, proof::ProofRequest request) {
  const auto env = session.command_env(state, checkout.git(), stage);
  try {
    if (checks::is_pooled(checkout.path())) {
      checks::ensure_setup(session.workspace, env, state.plan, state.progress(stage).start.worktree,
                           checks::Reuse::dependencies);
      request.is_set_up = true;
    }
  } catch (const Error&) {
    request.is_set_up = false;  // The proof meets the same failure, and explains it.
  }
  return proof::prove(session.workspace, *session.user, checkout.git(), env, request);
}

std::vector<plan::TestChange> tests_it_may_break(const TaskState& state, std::string_view id) {
  auto accepted = state.stage(id).changes_tests;
  for (const auto& other : state.plan.stages) {
    if (other.id != id && state.progress(other.id).folded_into == id) {
      append(accepted, other.changes_tests);
    }
  }
  for (const auto* row : state.all<ledger::TestsAccepted>(state.progress(id).reopened_at)) {
    if (row->stage == id) {
      append(accepted, row->tests);
    }
  }
  return accepted;
}

std::optional<Error> object_to_proof(const TaskState& state, std::string_view id,
                                     const ledger::Proof& proof, bool insist) {
  const auto label = ledger::label(state.stage(id));
  const auto refuse = [&](std::string_view fault) {
    return refusal("{} {}: {}", label, fault, shortfall_of(proof))
        .with_details(split(proof::as_text(proof), '\n'));
  };
  const auto verdict = verdict_of(proof);
  if (verdict == ProofVerdict::failing) {
    return refuse("is failing in a fresh checkout");
  }
  if (verdict == ProofVerdict::weakened) {
    return refuse("has weakened a test")
        .hint("put the test back, and make the code pass it")
        .hint(
            "or, if it contradicts the task, a person accepts: git okstra stage done {} "
            "--accept-tests REASON",
            id);
  }
  const bool can_be_mended =
      proof.red.answer == ledger::Answer::no || proof.noticed.answer == ledger::Answer::no;
  if (verdict == ProofVerdict::unproven && !may_be_unproven(state, id) &&
      (state.approved().proof == ProofLevel::require || (insist && can_be_mended))) {
    return refuse("is unproven")
        .hint("add a test that fails without the change, and checks what the new code gives")
        .hint("if it changes no behaviour, the plan's stage can say: - refactor: true");
  }
  return std::nullopt;
}

std::optional<ledger::Proof> earn_proof(Session& session, const OpenStage& stage,
                                        ledger::Receipt receipt, const Oid& head,
                                        const Oid& baseline, const ProofOptions& options) {
  const auto& state = stage.state;
  const auto& id = stage.rules.stage;
  if (state.approved().proof < ProofLevel::guard) {
    if (!options.accept_tests.empty()) {
      session.user->warn("--accept-tests has no effect, as the plan does not say `proof: guard`");
    }
    return std::nullopt;
  }
  // What a broken test comes to depends on who has accepted it since.
  auto& proof = receipt.proof;
  if (!proof || proof->base != baseline || !proof->broken.empty() ||
      proof->green.answer != ledger::Answer::yes) {
    auto request = proof::request_for_task(session.workspace, state, baseline);
    request.accepted = tests_it_may_break(state, id);
    if (!options.accept_tests.empty()) {
      request.accepted.push_back({"**", options.accept_tests});
    }
    request.budget = options.maps_places ? proof::budget_for_reviewers : std::chrono::seconds();
    proof = prove_stage(session, state, state.stage(id), head, std::move(request));
    ledger::write_receipt(session.task, receipt);
  }
  session.user->warn_of(proof->warnings);
  if (auto objection = object_to_proof(state, id, *proof, options.insist)) {
    throw std::move(*objection);
  }
  for (const auto& test : proof->broken) {
    session.user->tell(fmt::format("accepted: {}: {}", describe(test), test.accepted.value_or("")));
  }
  if (verdict_of(*proof) == ProofVerdict::unproven && !may_be_unproven(state, id)) {
    session.user->warn(fmt::format("{} is unproven: {}", stage.rules.label, shortfall_of(*proof)));
  }
  return proof;
}

std::optional<ledger::Proof> replay_proof(Session& session, const TaskState& state,
                                          const std::string& id) {
  const auto& progress = state.progress(id);
  const bool is_follower = !progress.folded_into.empty() && progress.folded_into != id;
  if (state.approved().proof < ProofLevel::guard || progress.status != ledger::Status::done ||
      is_follower) {
    return std::nullopt;
  }
  const auto& head = progress.done.head;
  const auto own = gate::own_changes(session.workspace, state, id, {head}, head);
  auto request = proof::request_for_task(session.workspace, state, own.baseline);
  request.accepted = proof::accepted_in(state, {id});
  return prove_stage(session, state, state.stage(id), head, std::move(request));
}

}  // namespace okstra::stage
