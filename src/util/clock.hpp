#pragma once

#include <chrono>
#include <string>

namespace okstra {

/// Now, in UTC, as in 2026-12-25T09:30:00Z.
std::string timestamp();

/// "40 ms", "2.5 s", "3 min 20 s", "1 h 05 min"
std::string format_duration(std::chrono::milliseconds duration);

class Stopwatch {
 public:
  [[nodiscard]] std::chrono::milliseconds elapsed() const {
    return std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - start_);
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace okstra
