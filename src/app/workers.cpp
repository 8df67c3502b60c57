#include "app/workers.hpp"

#include "agents/worker.hpp"
#include "app/run_choices.hpp"
#include "git/settings.hpp"
#include "run/review_loop.hpp"

namespace okstra::app {
namespace {

/// Empty if the task has had nobody in that role who can be started here.
std::string last_worker(const Config& config, const TaskState& state, agents::Role role) {
  if (!git::setting_text(config, Setting::role_worker, agents::role_names[role]).empty()) {
    return "";
  }
  const auto dispatches = filtered(state.all<ledger::Dispatched>(), [&](const auto* dispatch) {
    return dispatch->role == agents::role_names[role];
  });
  return dispatches.empty() || agents::worker_problem(config, dispatches.back()->worker)
             ? ""
             : dispatches.back()->worker;
}

}  // namespace

std::optional<run::RunOptions> with_implementer(Session& session, run::RunOptions options) {
  const auto& config = session.workspace.config();
  const auto state = session.task.load();
  const bool is_named = !options.executor.empty();
  recall_choices(session, options);
  if (!is_named && !options.executor.empty() && agents::worker_problem(config, options.executor)) {
    return std::nullopt;
  }
  if (options.executor.empty()) {
    options.executor = last_worker(config, state, agents::Role::implementer);
  }
  if (options.reviewer.empty()) {
    options.reviewer = last_worker(config, state, agents::Role::spec_reviewer);
  }
  const bool is_configured =
      !git::setting_text(config, Setting::role_worker, "implementer").empty();
  return options.executor.empty() && !is_configured ? std::nullopt : std::optional(options);
}

void drive(Context& context, const std::function<void()>& work) {
  context.user().emit(events::RunStarted{});
  try {
    work();
  } catch (const Error& error) {
    context.user().emit(events::RunEnded{});
    const auto* gate = dynamic_cast<const run::HardGate*>(&error);
    throw RunFailure(error, gate == nullptr ? Strings{} : gate->lines);
  }
  context.user().emit(events::RunEnded{});
}

}  // namespace okstra::app
