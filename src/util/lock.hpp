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

  /// Whether someone holds it; not if there is no such file. Those who ask never see each other,
  /// but may make a try_acquire() of the same moment fail.
  static bool is_held(const Path& path);

 private:
  explicit Lock(Descriptor file) : file_(std::move(file)) {}

  Descriptor file_;
};

}  // namespace okstra
