#pragma once

#include <chrono>
#include <csignal>
#include <exception>
#include <functional>

#include "util/descriptor.hpp"

namespace okstra {

/// Unwinds a thread after SIGINT, SIGTERM or SIGHUP. It is no Error, so that code which recovers
/// from failures lets it pass.
struct Interrupted : std::exception {
  int signal;

  explicit Interrupted(int number) : signal(number) {}
  [[nodiscard]] const char* what() const noexcept override { return "interrupted"; }
};

/// Unwinds one thread, whose CancelScope has asked for it, while the others go on.
struct Cancelled : Interrupted {
  Cancelled() : Interrupted(SIGTERM) {}
};

/// While it lives, this thread's jobs and the two waits below end with Cancelled once `is_wanted`
/// says so. Other processes, such as git, run to their end, so cleaning up works. Scopes nest.
class CancelScope {
 public:
  explicit CancelScope(std::function<bool()> is_wanted);
  CancelScope(const CancelScope&) = delete;
  CancelScope& operator=(const CancelScope&) = delete;
  ~CancelScope();

  /// Throws Cancelled if any scope of this thread wants it.
  static void check();

  /// Has the waiting threads ask their scopes again, which they do at no other time.
  static void wake_all();

  /// For poll(2): readable from wake_all() until this thread's next check(); -1 without a scope.
  static int descriptor();

 private:
  static const CancelScope* outermost();

  std::function<bool()> is_wanted_;
  const CancelScope* outer_;
  Pipe wake_;  ///< Only a thread's outermost scope has one.
};

/// From now on those signals take effect only where a thread waits, as an Interrupted.
void defer_signals();

void throw_if_interrupted();

/// For poll(2): readable for good once a signal has come, and -1 before defer_signals().
int interruption_descriptor();

void sleep_unless_interrupted(std::chrono::milliseconds duration);

void wait_until_readable(int descriptor);

}  // namespace okstra
