#include "stage/verify.hpp"

#include "git/index.hpp"
#include "ledger/snapshot.hpp"
#include "stage/merging.hpp"
#include "stage/site.hpp"
#include "stage/worktree.hpp"
#include "util/clock.hpp"

namespace okstra {
namespace {

bool has_passed_suite(Session& session, const TaskState& state, const Oid& commit) {
  return find_receipt(session.task, session.workspace.commit(commit).tree, {state.plan.suite})
      .has_value();
}

void run_suite_at(Session& session, const TaskState& state, const Checkout& checkout,
                  const Oid& commit) {
  auto site = consented_site(session, state, checkout.git(), "");
  site.log = session.task.output_path("suite");
  const auto tree = session.workspace.commit(commit).tree;
  const auto runs = run_commands(site, {state.plan.suite}, "suite");
  if (content_tree(checkout.git(), {}) == tree) {
    write_receipt(session.task, {.tree = tree, .at = timestamp(), .validation = runs});
  }
}

/// Shows a refusal and adds it to the failures, so that one failure hides no other.
bool survives(Session& session, Verified& outcome, std::string_view subject,
              const std::function<void()>& check) {
  try {
    check();
    return true;
  } catch (const Error& error) {
    if (error.exit != Exit::refused) {
      throw;
    }
    session.user->tell(join(error.details, "\n"));
    outcome.failures.push_back(fmt::format("{}: {}", subject, error.message));
    return false;
  }
}

void run_checks(Session& session, const TaskState& state, Verified& outcome) {
  const Checkout checkout(session.workspace, session.task, "verify", outcome.commit);
  auto site = consented_site(session, state, checkout.git(), "");
  if (!survives(session, outcome, "setup", [&] { run_setup(site, state.plan); })) {
    return;
  }
  std::set<std::string> passed;
  for (const auto& id : state.planned_ids()) {
    const auto& stage = state.stage(id);
    const auto commands = commands_still_to_run(stage.post, passed);
    site.variables["OKSTRA_STAGE"] = id;
    session.paperwork.context(session.task, state, stage, checkout.path());
    if (survives(session, outcome, label(stage),
                 [&] { run_commands(site, commands, "post command"); })) {
      passed.insert(commands.begin(), commands.end());
    } else {
      outcome.stages.push_back(id);
    }
  }
  if (state.plan.suite.empty()) {
    return;
  }
  if (has_passed_suite(session, state, outcome.commit)) {
    session.user->tell("the suite has already passed on this tree");
  } else {
    survives(session, outcome, "suite",
             [&] { run_suite_at(session, state, checkout, outcome.commit); });
  }
}

}  // namespace

Verified verify_result(Session& session, const ReviewAudit& audit) {
  const auto state = session.task.load();
  require_consent(session.task, state.approved());
  const auto branch = session.task.key().result_branch();
  Verified outcome{.commit = session.workspace.branch_tip(branch)};
  if (const auto unfinished = state.unfinished(); !unfinished.empty()) {
    outcome.failures.push_back("not every stage is done: " + quoted_list(unfinished));
    return outcome;
  }
  if (const auto missing = stages_missing_from(session, state, outcome.commit); !missing.empty()) {
    outcome.failures.push_back(fmt::format("'{}' lacks stage {}; run: git okstra integrate", branch,
                                           quoted_list(missing)));
    return outcome;
  }
  run_checks(session, state, outcome);
  append(outcome.failures, audit(session.task, state));
  outcome.passed = outcome.failures.empty();
  session.record(outcome);
  session.share();
  return outcome;
}

void run_suite(Session& session, const Oid& commit) {
  const auto state = session.task.load();
  if (!has_passed_suite(session, state, commit)) {
    const Checkout checkout(session.workspace, session.task, "suite", commit);
    run_setup(consented_site(session, state, checkout.git(), ""), state.plan);
    run_suite_at(session, state, checkout, commit);
  }
}

bool is_verified(const TaskState& state, const Oid& result) {
  bool verified = false;
  for (const auto& row : state.rows) {
    if (const auto* outcome = std::get_if<Verified>(&row.event)) {
      verified = outcome->passed && outcome->commit == result;
    } else if (std::holds_alternative<Approved>(row.event) ||
               std::holds_alternative<Done>(row.event) ||
               std::holds_alternative<Reviewed>(row.event)) {
      verified = false;
    }
  }
  return verified && state.unfinished().empty();
}

}  // namespace okstra
