#pragma once

#include <optional>
#include <utility>

#include "util/descriptor.hpp"

namespace okstra {

/// An exclusive kernel lock, between threads as well as processes. It dies with its owner, so it
/// never has to be broken.
class Lock {
 public:
  /// Waits for as long as it takes.
  static Lock acquire(const Path& path);

  /// Nothing if someone holds it.
  static std::optional<Lock> try_acquire(const Path& path);

 private:
  explicit Lock(Descriptor file) : file_(std::move(file)) {}

  Descriptor file_;
};

}  // namespace okstra
