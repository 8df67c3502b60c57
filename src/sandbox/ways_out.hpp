#pragma once

#include "git/nested_repositories.hpp"
#include "sandbox/policy.hpp"

namespace okstra::sandbox {

/// okstra and its git work in the worktree with the user's rights. This keeps one process from
/// leaving there what they would then follow or run. Make it before the process starts.
class WaysOut {
 public:
  /// `hooks` are the folders that the process is not to write to. Missing ones are made for the
  /// time being, since only a folder that exists can be read-only.
  WaysOut(Git worktree, Purpose purpose, Paths hooks);

  /// Those of the folders that exist now.
  [[nodiscard]] const Paths& hooks() const { return hooks_; }

  /// Removes new links from among okstra's own files, and puts out of git's sight each nested
  /// repository that has got a program to run. The error tells of such a repository.
  [[nodiscard]] std::optional<Error> close() const;

 private:
  Git git_;
  Purpose purpose_;
  Paths hooks_;
  Paths links_;
  std::vector<git::NestedProgram> programs_;
};

}  // namespace okstra::sandbox
