#pragma once

#include <memory>
#include <string>

#include "git/repository.hpp"

namespace okstra::git {

/// Through libgit2 where that can handle the repository, else through git alone. `okstra.backend`
/// (`libgit2` or `git`) overrides the choice.
std::unique_ptr<Repository> open_repository(const Git& git, const Config& config);

/// One thread's hold on a repository. The configuration and the objects are opened on first use,
/// so a hook with nothing to judge pays for neither.
class Workspace {
 public:
  explicit Workspace(Git git) : git_(std::move(git)) {}

  /// The same, for another thread. They share the configuration, if it has been read.
  [[nodiscard]] Workspace fork() const;

  [[nodiscard]] const Git& git() const { return git_; }
  [[nodiscard]] const Host& host() const { return git_.host(); }
  [[nodiscard]] const Location& location() const { return git_.location(); }
  const Config& config();
  Repository& repository();

  /// An error if the revision names no commit.
  Commit commit(const std::string& revision);
  /// Empty if there is no such branch.
  Oid branch_tip(const std::string& branch);
  /// Mends the links to and from the linked worktrees of a moved repository, if git can.
  [[nodiscard]] bool repair_worktrees() const { return git_.attempt({"worktree", "repair"}).ok(); }

  /// Who acts here, for the log.
  std::string identity();

 private:
  Git git_;
  std::shared_ptr<const Config> config_;
  std::unique_ptr<Repository> repository_;
};

/// The first characters of an object's name, for people.
std::string abbreviated(const Oid& id);

}  // namespace okstra::git

namespace okstra {
using git::Workspace;
}  // namespace okstra
