#pragma once

#include <chrono>
#include <map>
#include <mutex>

#include "agents/reply.hpp"
#include "agents/worker_choice.hpp"

namespace okstra::run {

/// The workers that have lately been refused by their service, so that a run does not ask them for
/// every stage again. Safe to use from several threads.
class Outages {
 public:
  using Time = std::chrono::steady_clock::time_point;
  static constexpr std::chrono::minutes rest{15};

  void note(const std::string& worker, Time now);
  [[nodiscard]] bool is_out(const std::string& worker, Time now) const;

 private:
  mutable std::mutex mutex_;
  std::map<std::string, Time> since_;
};

enum class NextTry { other_model, same_again, other_worker, none };

/// Who tries one request next: the role's worker, then its fallback workers in their order.
class Lineup {
 public:
  explicit Lineup(const agents::WorkerChoice& first);

  [[nodiscard]] const agents::WorkerChoice& current() const {
    return candidates_.at(place_).choice;
  }
  /// The model that the current worker's stands in for; empty if none.
  [[nodiscard]] const std::string& replaced_model() const {
    return candidates_.at(place_).replaced_model;
  }
  /// The role's own worker, if another has taken over.
  [[nodiscard]] std::string replaced_worker() const;

  /// A broken set-up of the role's own worker is for a person to see, and not to be worked around.
  [[nodiscard]] bool needs_repair(agents::Outcome outcome) const {
    return outcome == agents::Outcome::not_started && place_ == 0;
  }

  /// Moves on after a dispatch in which the worker did not have its turn.
  NextTry after(agents::Outcome outcome);
  /// Returns false, and changes nothing, if the current worker is the last.
  bool pass_over();
  /// After a wait, the role's own worker is asked again.
  void start_over() { place_ = 0; }

 private:
  struct Candidate {
    agents::WorkerChoice choice;
    std::string replaced_model;
    bool was_silent = false;
  };

  std::vector<Candidate> candidates_;
  std::size_t place_ = 0;
};

}  // namespace okstra::run
