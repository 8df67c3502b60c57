#include "run/activity.hpp"

namespace okstra::run {

events::Totals totals_of(const TaskState& state) {
  auto totals = totals_of(state.all<ledger::Dispatched>());
  totals.done = state.ids_with(ledger::Status::done).size();
  totals.stages = totals.done + state.unfinished().size();
  return totals;
}

events::Totals totals_of(const std::vector<const ledger::Dispatched*>& dispatches) {
  events::Totals totals;
  for (const auto* dispatch : dispatches) {
    ++totals.dispatches;
    totals.tokens += dispatch->input_tokens + dispatch->cached_tokens + dispatch->output_tokens;
    if (dispatch->cost_usd) {
      totals.cost_usd = totals.cost_usd.value_or(0) + *dispatch->cost_usd;
    }
  }
  return totals;
}

}  // namespace okstra::run
