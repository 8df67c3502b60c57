#pragma once

#include "sandbox/policy.hpp"
#include "util/error.hpp"
#include "util/host.hpp"

namespace okstra::sandbox {

/// A system's means of holding a process to a policy.
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  /// Why it cannot give that level on this machine; nothing if it can.
  [[nodiscard]] virtual std::optional<Error> problem(const Host& host, Level level) const = 0;

  /// The words to put before a program and its arguments. The program has to stay in the caller's
  /// process group and keep its environment, by which a job is found and ended.
  [[nodiscard]] virtual Strings prefix(const Host& host, const Policy& policy) const = 0;
};

/// bubblewrap, which exists only for Linux.
const Backend& system_backend();

}  // namespace okstra::sandbox
