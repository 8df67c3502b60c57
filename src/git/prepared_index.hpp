#pragma once

#include "git/index.hpp"

namespace okstra::git {

/// The index that stage_changes() would give, worked out without touching the real one. It is kept
/// in memory, where no check can change it.
class PreparedIndex {
 public:
  PreparedIndex(const Git& git, const Unstaged& unstaged);

  /// The repository has it stored.
  [[nodiscard]] const Oid& tree() const { return tree_; }

  /// Puts it in the place of the index that it was made from, which spares git the same work again.
  /// False, with nothing changed, if that index is unusual, is locked or has been written since.
  [[nodiscard]] bool install(const Git& git) const;

 private:
  Oid tree_;
  std::string bytes_;
  fs::file_time_type written_;
  fs::file_time_type original_written_;
};

/// The tree that stage_changes() would give.
inline Oid content_tree(const Git& git, const Unstaged& unstaged) {
  return PreparedIndex(git, unstaged).tree();
}

}  // namespace okstra::git
