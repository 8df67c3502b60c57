#include "run/lineup.hpp"

#include <utility>

namespace okstra::run {

void Outages::note(const std::string& worker, Time now) {
  const std::scoped_lock lock(mutex_);
  since_[worker] = now;
}

bool Outages::is_out(const std::string& worker, Time now) const {
  const std::scoped_lock lock(mutex_);
  const auto found = since_.find(worker);
  return found != since_.end() && now - found->second < rest;
}

Lineup::Lineup(const agents::WorkerChoice& first) : candidates_{{first}} {
  for (const auto& other : first.fallback_workers) {
    candidates_.push_back({other});
  }
}

std::string Lineup::replaced_worker() const {
  return place_ == 0 ? "" : candidates_.front().choice.worker;
}

NextTry Lineup::after(agents::Outcome outcome) {
  using agents::Outcome;
  auto& [choice, replaced_model, was_silent] = candidates_.at(place_);
  if (outcome == Outcome::model_unavailable && !choice.fallback.empty() &&
      choice.fallback != choice.model) {
    replaced_model = choice.model.empty() ? "default" : choice.model;
    choice.model = choice.fallback;
    return NextTry::other_model;
  }
  if (outcome == Outcome::idle && !std::exchange(was_silent, true)) {
    return NextTry::same_again;
  }
  return !needs_repair(outcome) && pass_over() ? NextTry::other_worker : NextTry::none;
}

bool Lineup::pass_over() {
  const bool has_another = place_ + 1 < candidates_.size();
  place_ += has_another ? 1 : 0;
  return has_another;
}

}  // namespace okstra::run
