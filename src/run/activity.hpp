#pragma once

#include "ledger/state.hpp"
#include "util/user.hpp"

namespace okstra::run {

events::Totals totals_of(const TaskState& state);

/// It counts no stages.
events::Totals totals_of(const std::vector<const ledger::Dispatched*>& dispatches);

/// Shows a subject (a stage, a review) as busy for as long as this object lives.
class Activity {
 public:
  Activity(EventSink& sink, std::string subject) : sink_(&sink), subject_(std::move(subject)) {}
  Activity(const Activity&) = delete;
  Activity& operator=(const Activity&) = delete;
  ~Activity() { sink_->emit(events::SubjectEnded{subject_}); }

  void step(std::string step, std::string worker = {}) const {
    sink_->emit(events::StepStarted{subject_, std::move(worker), std::move(step)});
  }

  [[nodiscard]] const std::string& subject() const { return subject_; }

 private:
  EventSink* sink_;
  std::string subject_;
};

}  // namespace okstra::run
