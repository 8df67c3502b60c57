#pragma once

#include <chrono>

#include "util/names.hpp"

namespace okstra::agents {

enum class Outcome {
  answered,
  failed,
  timed_out,
  rate_limited,
  no_login,
  model_unavailable,
  no_credit,
  no_service,  ///< The network or the provider is down.
  not_started,
  idle,         ///< It printed nothing for `okstra.idleTimeout`.
  interrupted,  ///< Only in the ledger: a person or a signal ended it, or its run.
};
inline constexpr auto outcome_names = names_of<Outcome>(
    "answered", "failed", "timed-out", "rate-limited", "no-login", "model-unavailable", "no-credit",
    "no-service", "not-started", "idle", "interrupted");

/// Whether the worker had its turn, as it has not when its service was out.
inline bool counts_as_attempt(std::optional<Outcome> outcome) {
  return outcome == Outcome::answered || outcome == Outcome::failed ||
         outcome == Outcome::timed_out;
}

struct Usage {
  std::int64_t input_tokens = 0;  ///< Without the cached ones.
  std::int64_t cached_tokens = 0;
  std::int64_t output_tokens = 0;
  std::optional<double> cost_usd;
};

struct Reply {
  Outcome outcome = Outcome::failed;
  std::string text;     ///< The worker's answer.
  std::string cause;    ///< Unless it answered: why, as in "exited with 3: no such file".
  std::string program;  ///< What really ran: an adapter's name, "acp" or "command".
  Strings denied_commands;
  Usage usage;
  std::chrono::milliseconds duration{};
};

}  // namespace okstra::agents
