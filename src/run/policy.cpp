#include "run/policy.hpp"

namespace okstra {
namespace {

Strings stages_where(const ReviewPosition& position, auto condition) {
  Strings stages;
  for (const auto& unit : position.units) {
    if (condition(unit)) {
      stages.push_back(unit.stage);
    }
  }
  return stages;
}

/// C's verdict means something only once B has passed.
Standing standing_of(const UnitPosition& unit, Phase phase) {
  if (phase == Phase::spec) {
    return unit.spec;
  }
  return unit.spec == Standing::passed ? unit.code : Standing::missing;
}

Strings stages_that(const ReviewPosition& position, Phase phase, Standing standing) {
  return stages_where(position, [&](auto& unit) { return standing_of(unit, phase) == standing; });
}

std::optional<ReviewStep> step_after_failure(const ReviewPosition& position) {
  const auto failed = stages_where(position, [](const auto& unit) {
    return unit.spec == Standing::failed || standing_of(unit, Phase::code) == Standing::failed;
  });
  if (failed.empty()) {
    return std::nullopt;
  }
  for (const auto phase : {Phase::spec, Phase::code}) {
    const auto stages = stages_that(position, phase, Standing::failed);
    const int failures = phase == Phase::spec ? position.spec_failures : position.code_failures;
    if (const auto move = last_resort(position.reserves);
        !stages.empty() && failures >= attempts_allowed && move != ReviewMove::fix) {
      return ReviewStep{move, phase, stages};
    }
  }
  const bool is_spec = !stages_that(position, Phase::spec, Standing::failed).empty();
  return ReviewStep{ReviewMove::fix, is_spec ? Phase::spec : Phase::code, failed};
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
  if (position.setbacks % attempts_allowed != 0 || position.supplied) {
    return StageMove::dispatch;
  }
  if (!position.resumed) {
    return StageMove::stop;
  }
  return position.last == AttemptResult::rejected ? StageMove::recheck : StageMove::dispatch;
}

ReviewMove last_resort(const Reserves& reserves) {
  if (reserves.granted) {
    return ReviewMove::fix;
  }
  if (reserves.mode != Mode::automatic) {
    return ReviewMove::hard_gate;
  }
  return reserves.auto_spent ? ReviewMove::auto_hard_gate : ReviewMove::debug;
}

ReviewStep next_step(const ReviewPosition& position) {
  if (position.first_round && !position.units.empty()) {
    return {ReviewMove::pair, Phase::spec, stages_where(position, [](auto&) { return true; })};
  }
  if (auto step = step_after_failure(position)) {
    return std::move(*step);
  }
  for (const auto phase : {Phase::spec, Phase::code}) {
    auto open = stages_where(position, [&](const auto& unit) {
      const auto standing = standing_of(unit, phase);
      return standing == Standing::missing || standing == Standing::stale;
    });
    if (!open.empty()) {
      return {ReviewMove::review, phase, std::move(open)};
    }
    if (auto disputed = stages_that(position, phase, Standing::disputed); !disputed.empty()) {
      return {ReviewMove::discuss, phase, std::move(disputed)};
    }
  }
  return {};
}

}  // namespace okstra
