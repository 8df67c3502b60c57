#pragma once

#include "git/git.hpp"
#include "sandbox/policy.hpp"

namespace okstra::sandbox {

/// The sandbox's own files for a worktree, which go when the worktree is unregistered.
Path sandbox_folder(const Location& worktree);

/// Lets one process use `git add` in a linked worktree of a repository that it cannot write to.
///
/// git needs to make files in the worktree's git directory and among the objects. Whoever can do
/// that could also add a `config.worktree`, forge okstra's notes or delete the history. So the
/// process gets a folder in place of each, through which the real files can only be read.
class GitStandIn {
 public:
  explicit GitStandIn(Location worktree);

  [[nodiscard]] std::vector<Rule> rules() const;

  /// Moves the new objects and the index into the repository, and nothing else.
  void keep_staged_work() const;

 private:
  [[nodiscard]] Path git_dir() const { return folder_.path() / "git"; }
  [[nodiscard]] Path objects() const { return folder_.path() / "objects"; }

  Location real_;
  TemporaryDirectory folder_;
  fs::file_time_type index_time_;
};

}  // namespace okstra::sandbox
