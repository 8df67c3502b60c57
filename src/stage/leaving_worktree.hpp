#pragma once

#include "stage/content.hpp"

namespace okstra::stage {

/// A stage's worktree on its way back to the pool. The row that says "done" frees it, so this is
/// made before that row, and keeps others from taking it until it is idle.
class LeavingWorktree {
 public:
  /// Nothing if the worktree has to stay with its stage. `content` is committed.
  static std::optional<LeavingWorktree> if_possible(Session& session, const Git& git,
                                                    const Content& content);

  void finish(Session& session, const Oid& head) const;

 private:
  LeavingWorktree(Git git, Lock lock, Strings by_products, git::FileCopies copies);

  Git git_;
  Lock lock_;
  Strings by_products_;
  git::FileCopies copies_;
};

}  // namespace okstra::stage
