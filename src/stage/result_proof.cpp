#include "stage/result_proof.hpp"

#include "checks/mentions.hpp"
#include "proof/path_kind.hpp"
#include "proof/prove.hpp"
#include "proof/task_proofs.hpp"
#include "util/regex.hpp"

namespace okstra::stage {
namespace {

/// The suite, or else the commands that mean the same for every stage.
Strings commands_for_result(const TaskState& state, const Git& checkout) {
  static const Regex asks_for_stage("OKSTRA_(STAGE|CONTEXT)");
  if (!state.plan.suite.empty()) {
    return {state.plan.suite};
  }
  Strings commands;
  for (const auto& id : state.planned_ids()) {
    const auto& stage = state.stage(id);
    if (!stage.irreversible && !state.progress(id).is_task_fix() &&
        !asks_for_stage.occurs_in(checks::with_named_files(checkout, stage.post))) {
      append_new(commands, stage.post);
    }
  }
  return commands;
}

/// Rust and Python may have theirs inside any source file.
bool may_have_tests(const Strings& paths, const Strings& test_globs) {
  return std::ranges::any_of(paths, [&](const std::string& path) {
    const auto kind = proof::kind_of(path, test_globs);
    return kind == proof::PathKind::test || kind == proof::PathKind::harness ||
           path.ends_with(".rs") || path.ends_with(".py") ||
           Path(path).stem().native().starts_with("check");
  });
}

/// What came with a newer base is not the task's doing.
Strings paths_from_newer_base(Session& session, const TaskState& state, const std::string& id) {
  const auto own = ledger::read_carry(session.task, state.progress(id).done).files;
  const auto first_base = state.all<ledger::Approved>().front()->base;
  auto& repository = session.workspace.repository();
  const auto& base = state.approved().base;
  return repository.is_ancestor(base, state.unit_tip(id)) || !repository.find_commit(first_base)
             ? Strings()
             : filtered(repository.changed_paths(first_base, base),
                        [&](const auto& path) { return !contains(own, path); });
}

}  // namespace

void report_on_result(Session& session, const TaskState& state, const Oid& result) try {
  if (state.approved().proof != plan::ProofLevel::report ||
      proof::result_proof(session.task, state, session.workspace.commit(result).tree)) {
    return;
  }
  auto request = proof::request_for_task(session.workspace, state, state.approved().base);
  if (!may_have_tests(session.workspace.repository().list_files(result, ""), request.test_globs)) {
    return;
  }
  request.budget = proof::budget_for_reviewers;
  for (const auto& id : state.planned_ids()) {
    append(request.accepted, state.stage(id).changes_tests);
  }
  const checks::Checkout checkout(session.workspace, session.task, "proof", result,
                                  checks::Reuse::dependencies);
  request.commands = commands_for_result(state, checkout.git());
  if (request.commands.empty()) {
    return;
  }
  const auto proof = prove_in(session, state, checkout, "", request);
  proof::store_result_proof(session.task, proof);
  session.user->emit(events::ResultProved{
      std::string(ledger::proof_verdict_names[verdict_of(proof)]), shortfall_of(proof)});
} catch (const Error& error) {
  session.user->warn("the result has no proof: " + error.message);
}

void check_tests_as_left(Session& session, const TaskState& state, const checks::Checkout& checkout,
                         ledger::Verified& outcome) {
  if (state.approved().proof < plan::ProofLevel::guard) {
    return;
  }
  auto& repository = session.workspace.repository();
  for (const auto& id : state.planned_ids()) {
    const auto& stage = state.stage(id);
    const auto& tip = state.unit_tip(id);
    if (stage.irreversible || contains(outcome.stages, id) || tip == outcome.commit) {
      continue;
    }
    auto request = proof::request_for_task(session.workspace, state, tip);
    request.commands = stage.post;
    request.unjudged = paths_from_newer_base(session, state, id);
    request.accepted = proof::accepted_in(
        state, filtered(state.ids_with(ledger::Status::done), [&](const auto& other) {
          return !repository.is_ancestor(state.progress(other).head(), tip);
        }));
    session.documents.context(session.task, state, stage, checkout.path());
    const auto proof = proof::prove_kept(session.workspace, checkout.git(),
                                         session.command_env(state, checkout.git(), id), request);
    const auto subject = fmt::format("{}, with its tests as it left them", ledger::label(stage));
    if (verdict_of(proof) == ledger::ProofVerdict::weakened) {
      outcome.failures.push_back(fmt::format("{}: {}", subject, proof.kept.detail));
      outcome.stages.push_back(id);
    } else if (proof.kept.answer == ledger::Answer::unknown) {
      outcome.warnings.push_back(
          fmt::format("{}, could not be judged: {}", subject, proof.kept.detail));
    }
  }
}

}  // namespace okstra::stage
