#include "util/signals.hpp"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <climits>
#include <mutex>
#include <set>
#include <utility>

#include "util/clock.hpp"

namespace okstra {
namespace {

std::atomic<int> received;
std::atomic<int> wake_reader{-1};
std::atomic<int> wake_writer{-1};
thread_local const CancelScope* innermost_scope = nullptr;
std::mutex scope_wakers_mutex;

/// The writing ends of the scopes' pipes. It is never destroyed: a thread may wake them during
/// exit.
std::set<int>& scope_wakers() {
  static auto& wakers = *new std::set<int>;
  return wakers;
}

void note_signal(int signal) {
  if (received.exchange(signal) == 0) {
    [[maybe_unused]] const auto written = ::write(wake_writer, "!", 1);
  }
}

/// Returns whether there is any, and may do so early.
bool wait_for_input(int descriptor, int milliseconds) {
  CancelScope::check();
  std::array<pollfd, 3> events{{{.fd = descriptor, .events = POLLIN},
                                {.fd = wake_reader, .events = POLLIN},
                                {.fd = CancelScope::descriptor(), .events = POLLIN}}};
  ::poll(events.data(), events.size(), milliseconds);
  throw_if_interrupted();
  CancelScope::check();
  return events[0].revents != 0;
}

}  // namespace

CancelScope::CancelScope(std::function<bool()> is_wanted)
    : is_wanted_(std::move(is_wanted)), outer_(innermost_scope) {
  if (outer_ == nullptr) {
    wake_ = Pipe::open();
    wake_.reader.make_non_blocking();
    wake_.writer.make_non_blocking();
    const std::scoped_lock lock(scope_wakers_mutex);
    scope_wakers().insert(wake_.writer.number());
  }
  innermost_scope = this;
}

CancelScope::~CancelScope() {
  innermost_scope = outer_;
  const std::scoped_lock lock(scope_wakers_mutex);
  scope_wakers().erase(wake_.writer.number());
}

void CancelScope::check() {
  if (const auto* scope = outermost()) {
    scope->wake_.reader.drain();
  }
  for (const auto* scope = innermost_scope; scope != nullptr; scope = scope->outer_) {
    if (scope->is_wanted_()) {
      throw Cancelled();
    }
  }
}

void CancelScope::wake_all() {
  const std::scoped_lock lock(scope_wakers_mutex);
  for (const int waker : scope_wakers()) {
    [[maybe_unused]] const auto written = ::write(waker, "!", 1);
  }
}

int CancelScope::descriptor() {
  const auto* scope = outermost();
  return scope == nullptr ? -1 : scope->wake_.reader.number();
}

const CancelScope* CancelScope::outermost() {
  const auto* scope = innermost_scope;
  while (scope != nullptr && scope->outer_ != nullptr) {
    scope = scope->outer_;
  }
  return scope;
}

void defer_signals() {
  static const auto pipe = Pipe::open();
  wake_reader = pipe.reader.number();
  wake_writer = pipe.writer.number();
  struct sigaction action{};
  action.sa_handler = note_signal;
  ::sigaction(SIGINT, &action, nullptr);
  ::sigaction(SIGTERM, &action, nullptr);

  // Under nohup a hang-up is ignored, and has to stay so.
  struct sigaction hang_up{};
  ::sigaction(SIGHUP, nullptr, &hang_up);
  if (hang_up.sa_handler != SIG_IGN) {
    ::sigaction(SIGHUP, &action, nullptr);
  }
}

void throw_if_interrupted() {
  if (const int signal = received; signal != 0) {
    throw Interrupted(signal);
  }
}

int interruption_descriptor() {
  return wake_reader;
}

void sleep_unless_interrupted(std::chrono::milliseconds duration) {
  const Stopwatch slept;
  auto left = duration;
  do {
    wait_for_input(-1, static_cast<int>(std::clamp<std::int64_t>(left.count(), 0, INT_MAX)));
    left = duration - slept.elapsed();
  } while (left.count() > 0);
}

void wait_until_readable(int descriptor) {
  while (!wait_for_input(descriptor, -1)) {
  }
}

}  // namespace okstra
