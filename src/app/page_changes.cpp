#include "app/page_changes.hpp"

#include "stage/own_diff.hpp"

namespace okstra::app {
namespace {

/// A stage that cannot be read does not keep the others off the page.
PageChange change_of_stage(Session& session, const TaskState& state, const std::string& id,
                           const std::optional<ledger::Proof>& proof_of_lone_stage) {
  PageChange change{.stage = id};
  try {
    const auto own = stage::diff_of_stage(session, state, id);
    change.files = git::file_diffs(session.workspace.git(), own.from, own.to);
    if (state.is(ledger::Status::done, id)) {
      change.proof = ledger::read_carry(session.task, state.progress(id).done).proof;
    }
    if (proof_of_lone_stage && proof_of_lone_stage->tree == own.to) {
      change.proof = proof_of_lone_stage;
    }
  } catch (const Error& error) {
    change.fault = error.message;
  }
  return change;
}

PageChange change_of_result(const Git& git, const ledger::Proof& proof) {
  try {
    return {.files = git::file_diffs(git, proof.base, proof.tree), .proof = proof};
  } catch (const Error& error) {
    return {.fault = error.message};
  }
}

bool has_own_work(const std::string& id, const ledger::Progress& progress) {
  return progress.status != ledger::Status::untouched &&
         progress.status != ledger::Status::dropped &&
         (progress.folded_into.empty() || progress.folded_into == id);
}

}  // namespace

std::vector<PageChange> page_changes(Session& session, const TaskState& state,
                                     const std::optional<ledger::Proof>& result_proof) {
  const auto ids = filtered(mapped(state.plan.stages, &Stage::id),
                            [&](const auto& id) { return has_own_work(id, state.progress(id)); });
  auto changes = mapped(ids, [&](const auto& id) {
    return change_of_stage(session, state, id, ids.size() == 1 ? result_proof : std::nullopt);
  });
  // A stage that was given back may have left nothing.
  std::erase_if(changes, [&](const PageChange& change) {
    return change.files.empty() && state.is(ledger::Status::released, change.stage);
  });
  const auto shows_result = [&](const PageChange& change) {
    return ids.size() == 1 && change.proof && change.proof->tree == result_proof->tree;
  };
  if (result_proof && std::ranges::none_of(changes, shows_result)) {
    changes.push_back(change_of_result(session.workspace.git(), *result_proof));
  }
  return changes;
}

}  // namespace okstra::app
