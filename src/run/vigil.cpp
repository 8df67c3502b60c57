#include "run/vigil.hpp"

#include "ledger/team/remote.hpp"
#include "util/signals.hpp"

namespace okstra {
namespace {

constexpr std::chrono::milliseconds shortest_pause{500};
constexpr std::chrono::milliseconds longest_pause{15'000};
constexpr std::int64_t default_wait_limit_seconds = 7200;

}  // namespace

Vigil::Vigil(Session& session) : session_(&session), pause_(shortest_pause) {}

void Vigil::look() {
  try {
    exchange_rows(session_->workspace, session_->task);
    is_cut_off_ = false;
  } catch (const RemoteError& error) {
    if (!std::exchange(is_cut_off_, true)) {
      session_->user->warn(error.message + "; trying again");
    }
  }
  const auto rows = session_->task.load().rows.size();
  if (std::exchange(rows_seen_, rows) == rows) {
    pause_ = std::min(longest_pause, pause_ * 3 / 2);
  } else {
    pause_ = shortest_pause;
    silence_ = {};
  }
}

void Vigil::keep(const Strings& awaited) {
  const std::chrono::seconds limit(
      session_->workspace.config().positive("okstra.waitLimit", default_wait_limit_seconds));
  const auto silence = silence_.elapsed();
  if (silence > limit) {
    throw refusal("no other clone has been heard of for {}", format_duration(limit))
        .with_details(awaited)
        .hint("to go on waiting, run this again")
        .hint("free a stage whose clone is gone: git okstra stage release --force N")
        .hint("take over its reviews: git okstra run --take-over");
  }
  if (std::exchange(announced_, awaited) != awaited) {
    session_->user->tell("waiting for " + join(awaited, ", "));
  }
  sleep_unless_interrupted(std::min(pause_, limit - silence));
  look();
}

}  // namespace okstra
