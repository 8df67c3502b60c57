#pragma once

#include "util/descriptor.hpp"

namespace okstra {

/// Waits for new entries in one folder. On Linux that costs no CPU.
class FolderWatch {
 public:
  explicit FolderWatch(const Path& folder);

  /// Returns true when an entry may have come, and false once `alarm` is readable.
  [[nodiscard]] bool wait(const Descriptor& alarm) const;

 private:
  Descriptor events_;  ///< Closed where the system tells of none.
};

}  // namespace okstra
