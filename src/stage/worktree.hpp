#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "stage/session.hpp"

namespace okstra {

/// The folder that holds a task's worktrees.
Path worktree_home(Workspace& workspace, const Task& task);

/// Brings a reserved stage's branch and worktree into being, whatever part of that was done
/// before. It never touches the files of a worktree that was once complete.
Git ensure_worktree(Session& session, const Started& start);

/// A stage's worktree, or an error that says how to get it back.
Git open_worktree(Session& session, const Started& start);

/// What git has registered at that path, whether the folder is there or not.
std::vector<Worktree> entries_at(Workspace& workspace, const Path& path);

/// The worktree of this repository at that path, repaired if the repository was moved.
std::optional<Git> find_worktree(Workspace& workspace, const Path& path);

/// Whether a linked worktree points at a git directory that is no longer there.
bool is_cut_off(const Path& worktree);

/// Deletes the folder and unregisters it. The caller has seen to it that nothing is lost.
void remove_worktree(Workspace& workspace, const Path& path);

/// The first of ten ports that no other live worktree of this repository has.
int reserve_ports(Workspace& workspace, const Git& worktree);
void free_ports(const Git& worktree);

/// A detached checkout of one commit, which is removed with this object or, after a crash, by the
/// next one of its name.
class Checkout {
 public:
  Checkout(Workspace& workspace, const Task& task, std::string_view name, const Oid& commit);
  Checkout(const Checkout&) = delete;
  Checkout& operator=(const Checkout&) = delete;
  ~Checkout();

  [[nodiscard]] const Git& git() const { return git_; }
  [[nodiscard]] const Path& path() const { return path_; }

 private:
  Workspace* workspace_;
  Path path_;
  Lock lock_;
  Git git_;
};

/// Removes the checkouts that crashed commands left, unless `dry_run`, and returns their paths.
Strings sweep_checkouts(Workspace& workspace, const Task& task, bool dry_run);

}  // namespace okstra
