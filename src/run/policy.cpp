#include "run/policy.hpp"

namespace okstra::run {
namespace {

using ledger::AttemptResult;
using ledger::ReviewKind;
using ledger::ReviewState;

Strings stages_where(const ReviewPosition& position, auto condition) {
  return mapped(filtered(position.units, condition), &UnitPosition::stage);
}

/// C's verdict means something only once B has passed.
ReviewState standing_of(const UnitPosition& unit, ReviewKind kind) {
  if (kind == ReviewKind::spec) {
    return unit.spec;
  }
  return unit.spec == ReviewState::passed ? unit.code : ReviewState::missing;
}

Strings stages_that(const ReviewPosition& position, ReviewKind kind, ReviewState standing) {
  return stages_where(position, [&](auto& unit) { return standing_of(unit, kind) == standing; });
}

std::optional<ReviewStep> step_after_failure(const ReviewPosition& position) {
  const auto failed = stages_where(position, [](const auto& unit) {
    return unit.spec == ReviewState::failed ||
           standing_of(unit, ReviewKind::code) == ReviewState::failed;
  });
  if (failed.empty()) {
    return std::nullopt;
  }
  for (const auto kind : ledger::review_kinds) {
    const auto stages = stages_that(position, kind, ReviewState::failed);
    const int failures = kind == ReviewKind::spec ? position.spec_failures : position.code_failures;
    if (const auto move = move_after_failure(position.budget);
        !stages.empty() && failures >= attempts_allowed && move != ReviewMove::fix) {
      return ReviewStep{move, kind, stages};
    }
  }
  const bool is_spec = !stages_that(position, ReviewKind::spec, ReviewState::failed).empty();
  return ReviewStep{ReviewMove::fix, is_spec ? ReviewKind::spec : ReviewKind::code, failed};
}

}  // namespace

StageMove next_move(const StagePosition& position) {
  if (!position.last) {
    return StageMove::dispatch;
  }
  switch (*position.last) {
    case AttemptResult::claimed_done:
      return StageMove::check;
    case AttemptResult::needs_files:
    case AttemptResult::has_question:
      if (position.supplied) {
        return StageMove::dispatch;
      }
      if (position.requests > requests_allowed) {
        return StageMove::stop;
      }
      return position.last == AttemptResult::needs_files ? StageMove::widen : StageMove::ask;
    case AttemptResult::blocked:
    case AttemptResult::failed:
    case AttemptResult::rejected:
      break;
  }
  // Running again after a stop is a person's decision, and brings a new pair of attempts.
  if (position.failures % attempts_allowed != 0 || position.supplied) {
    return StageMove::dispatch;
  }
  if (!position.resumed) {
    return StageMove::stop;
  }
  return position.last == AttemptResult::rejected ? StageMove::recheck : StageMove::dispatch;
}

ReviewMove move_after_failure(const RetryBudget& budget) {
  if (budget.granted) {
    return ReviewMove::fix;
  }
  if (budget.mode != plan::Mode::automatic) {
    return ReviewMove::hard_gate;
  }
  return budget.auto_spent ? ReviewMove::auto_hard_gate : ReviewMove::debug;
}

bool opens_both_phases(const ReviewStep& step) {
  return step.kind == ReviewKind::spec &&
         (step.move == ReviewMove::pair || step.move == ReviewMove::review);
}

ReviewStep next_step(const ReviewPosition& position) {
  if (position.first_round && !position.units.empty()) {
    return {ReviewMove::pair, ReviewKind::spec, mapped(position.units, &UnitPosition::stage)};
  }
  if (auto step = step_after_failure(position)) {
    return std::move(*step);
  }
  for (const auto kind : ledger::review_kinds) {
    auto open = stages_where(position, [&](const auto& unit) {
      const auto standing = standing_of(unit, kind);
      return standing == ReviewState::missing || standing == ReviewState::stale;
    });
    if (!open.empty()) {
      return {ReviewMove::review, kind, std::move(open)};
    }
    if (auto disputed = stages_that(position, kind, ReviewState::disputed); !disputed.empty()) {
      return {ReviewMove::discuss, kind, std::move(disputed)};
    }
  }
  return {};
}

}  // namespace okstra::run
