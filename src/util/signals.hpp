#pragma once

#include <chrono>
#include <exception>

namespace okstra {

/// Unwinds a thread after SIGINT, SIGTERM or SIGHUP. It is no Error, so that code which recovers
/// from failures lets it pass.
struct Interrupted : std::exception {
  int signal;

  explicit Interrupted(int number) : signal(number) {}
  [[nodiscard]] const char* what() const noexcept override { return "interrupted"; }
};

/// From now on those signals take effect only where a thread waits, as an Interrupted.
void defer_signals();

void throw_if_interrupted();

/// For poll(2): readable for good once a signal has come, and -1 before defer_signals().
int interruption_descriptor();

void sleep_unless_interrupted(std::chrono::milliseconds duration);

void wait_until_readable(int descriptor);

}  // namespace okstra
