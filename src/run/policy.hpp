#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ledger/verdicts.hpp"

namespace okstra::run {

// What follows each result. Nothing here starts a process or reads a file: a position is worked out
// from the ledger, so a run that was killed finds the same next move.

inline constexpr int attempts_allowed = 2;
inline constexpr int requests_allowed = 4;

struct StagePosition {
  std::optional<ledger::AttemptResult> last;
  int failures = 0;       ///< Attempts that failed, were blocked or were rejected.
  int requests = 0;       ///< Requests for context during this run.
  bool resumed = false;   ///< `last` is from an earlier run, and nothing has been tried since.
  bool supplied = false;  ///< What `last` asked for has been given.
};

enum class StageMove {
  dispatch,
  check,    ///< Test, commit and finish.
  recheck,  ///< The same, at no cost in attempts: a person may have mended the work.
  widen,
  ask,
  stop,
};

StageMove next_move(const StagePosition& position);

struct UnitPosition {
  std::string stage;
  ledger::ReviewState spec = ledger::ReviewState::missing;
  ledger::ReviewState code = ledger::ReviewState::missing;
};

/// Whether another round may follow a failure that has used up its attempts.
struct RetryBudget {
  plan::Mode mode = plan::Mode::single;
  bool granted = false;     ///< A retry was granted after the latest failure.
  bool auto_spent = false;  ///< The task has had its one automatic retry.
  std::string diagnosis;    ///< The debugger's, if that retry came with one.
};

/// The stages that are reviewed together: all of them when end-loaded, else one.
struct ReviewPosition {
  std::vector<UnitPosition> units;
  bool first_round = false;  ///< End-loaded, and no verdict has been given yet.
  int spec_failures = 0;
  int code_failures = 0;
  RetryBudget budget;
};

enum class ReviewMove { pair, review, fix, discuss, debug, hard_gate, auto_hard_gate, finished };

struct ReviewStep {
  ReviewMove move = ReviewMove::finished;
  ledger::ReviewKind kind = ledger::ReviewKind::spec;
  Strings stages;

  bool operator==(const ReviewStep&) const = default;
};

ReviewStep next_step(const ReviewPosition& position);

/// Whether the step is a phase B that phase C would follow.
bool opens_both_phases(const ReviewStep& step);

/// What follows when attempts are used up, or verification has failed: fix, debug or a gate.
ReviewMove move_after_failure(const RetryBudget& budget);

}  // namespace okstra::run
