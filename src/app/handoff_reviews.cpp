#include "app/handoff_reviews.hpp"

#include "app/workers.hpp"
#include "git/settings.hpp"
#include "ledger/verdicts.hpp"
#include "run/run.hpp"

namespace okstra::app {
namespace {

Error unreviewed(const TaskState& state, const Strings& stages) {
  const ledger::Verdicts verdicts(state);
  for (const auto& id : stages) {
    if (const auto lacking = verdicts.shortfall(id)) {
      return refusal("{} cannot be handed off: {}", ledger::label(state.stage(id)), *lacking);
    }
  }
  return refusal("the task cannot be handed off: its last review has not passed");
}

}  // namespace

void review_for_handoff(Context& context, Session& session, const run::RunOptions& workers,
                        const Strings& stages) {
  const auto state = session.task.load();
  const auto key = session.task.key().text();
  const auto options = with_implementer(session, workers);
  if (!options && workers.reviewer.empty() &&
      git::setting_text(context.settings(), Setting::role_worker, "spec-reviewer").empty()) {
    throw unreviewed(state, stages)
        .hint("there is no reviewer; name one with --reviewer WORKER")
        .hint("or give the verdict yourself: git okstra review save --task {}", key);
  }
  context.ensure_gates();
  const run::Run run{options.value_or(workers)};
  bool passed = false;
  drive(context, [&] {
    passed = state.unfinished().empty() ? run::review_plan(session, run)
                                        : run::review_part(session, run, stages);
  });
  // Another stage's review may have failed.
  const auto now = session.task.load();
  const ledger::Verdicts verdicts(now);
  if (!passed &&
      (stages.size() == now.planned_ids().size() ||
       std::ranges::any_of(stages, [&](auto& id) { return verdicts.shortfall(id).has_value(); }))) {
    throw unreviewed(now, stages)
        .hint("the reports are in {}", (session.task.task_dir(now) / "reviews").native())
        .hint("have it mended: git okstra run --task {}", key);
  }
}

}  // namespace okstra::app
