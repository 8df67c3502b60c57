#include "util/signals.hpp"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <utility>

#include "util/clock.hpp"
#include "util/descriptor.hpp"

namespace okstra {
namespace {

std::atomic<int> received;
std::atomic<int> wake_reader{-1};
std::atomic<int> wake_writer{-1};
thread_local const CancelScope* innermost_scope = nullptr;

void note_signal(int signal) {
  if (received.exchange(signal) == 0) {
    [[maybe_unused]] const auto written = ::write(wake_writer, "!", 1);
  }
}

}  // namespace

CancelScope::CancelScope(std::function<bool()> is_wanted)
    : is_wanted_(std::move(is_wanted)), outer_(std::exchange(innermost_scope, this)) {}

CancelScope::~CancelScope() {
  innermost_scope = outer_;
}

void CancelScope::check() {
  for (const auto* scope = innermost_scope; scope != nullptr; scope = scope->outer_) {
    if (scope->is_wanted_()) {
      throw Cancelled();
    }
  }
}

int CancelScope::until_next_check(int milliseconds) {
  const auto interval = static_cast<int>(cancellation_interval.count());
  const bool is_longer = milliseconds < 0 || milliseconds > interval;
  return innermost_scope != nullptr && is_longer ? interval : milliseconds;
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
  pollfd wake{.fd = wake_reader, .events = POLLIN};
  const Stopwatch slept;
  for (auto left = duration; left.count() >= 0; left = duration - slept.elapsed()) {
    const auto slice = CancelScope::until_next_check(static_cast<int>(left.count()));
    ::poll(&wake, 1, slice);
    throw_if_interrupted();
    CancelScope::check();
    if (slice == left.count()) {
      return;
    }
  }
}

void wait_until_readable(int descriptor) {
  std::array<pollfd, 2> events{
      {{.fd = descriptor, .events = POLLIN}, {.fd = wake_reader, .events = POLLIN}}};
  while (events[0].revents == 0) {
    ::poll(events.data(), events.size(), CancelScope::until_next_check(-1));
    throw_if_interrupted();
    CancelScope::check();
  }
}

}  // namespace okstra
