#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "git/git.hpp"
#include "util/file_source.hpp"

namespace okstra::git {

struct Commit {
  Oid id;
  Oid tree;
  std::vector<Oid> parents;
  std::string message;
};

struct Ref {
  std::string name;  ///< In full: "refs/heads/main".
  Oid target;
};

struct Worktree {
  Path path;
  Path git_dir;
  std::string branch;  ///< Without "refs/heads/"; empty when detached.
};

/// Objects, history, refs and the list of worktrees. One object serves one thread.
class Repository {
 public:
  Repository() = default;
  Repository(const Repository&) = delete;
  Repository& operator=(const Repository&) = delete;
  virtual ~Repository() = default;

  /// The commit that a revision names, with tags peeled; nothing if there is none. "HEAD" is that
  /// of the worktree which the repository was opened in.
  virtual std::optional<Commit> find_commit(const std::string& revision) = 0;

  /// `tree` names a tree or a commit, here and below. Nothing unless the path is a file.
  virtual std::optional<std::string> read_file(const Oid& tree, const std::string& path) = 0;

  /// Every file below a folder ("" for all), at any depth, by its whole path, sorted.
  virtual Strings list_files(const Oid& tree, const std::string& folder) = 0;

  /// The paths that differ in content, mode or presence, sorted. A rename is both of its ends.
  virtual Strings changed_paths(const Oid& from_tree, const Oid& to_tree) = 0;

  /// The commits reachable from `tips` and not from `hidden`, children before parents.
  virtual std::vector<Commit> history(const std::vector<Oid>& tips,
                                      const std::vector<Oid>& hidden) = 0;

  /// A commit is its own ancestor.
  virtual bool is_ancestor(const Oid& ancestor, const Oid& descendant) = 0;

  /// Those of the commits that no other one descends from, in their order, each once.
  virtual std::vector<Oid> independent_commits(const std::vector<Oid>& commits) = 0;

  /// A commit of `target`'s history that has every change of `tip` as it is there, which a squash
  /// leaves unless others have changed the same files. This is a short cut: it starts no process,
  /// and may find nothing although there is one, as for work that deletes a file.
  virtual std::optional<Oid> find_exact_squash(const Oid& tip, const Oid& target) = 0;

  /// The refs whose names start with a prefix that ends in '/', sorted.
  virtual std::vector<Ref> refs(const std::string& prefix) = 0;

  /// The branches, the tags and the stash, by full name. A tag is not peeled.
  virtual std::map<std::string, Oid> local_refs() = 0;

  /// Creates or moves a ref. With `expected`, refuses unless the ref is there now ("" for absent).
  virtual void set_ref(const std::string& name, const Oid& target,
                       const std::optional<Oid>& expected) = 0;

  /// Refuses unless the ref is at `expected`.
  virtual void delete_ref(const std::string& name, const Oid& expected) = 0;

  /// The main worktree (unless bare) and the linked ones, also those whose folder has gone.
  virtual std::vector<Worktree> worktrees() = 0;

  /// Registers a worktree at a path that is missing or empty, with nothing checked out yet, on an
  /// existing branch or, with none, detached at `commit`. It is locked against `git worktree
  /// prune`. The caller keeps others from adding or forgetting worktrees meanwhile.
  /// It replaces what an interrupted attempt or a deleted folder left, and returns a worktree that
  /// is already filled there, on that branch, as it is.
  virtual Worktree add_worktree(const Path& path, const std::string& branch, const Oid& commit) = 0;

  /// Unregisters a linked worktree, and leaves its folder alone.
  virtual void forget_worktree(const Worktree& worktree) = 0;
};

/// The repository has to outlive the result.
FileSource files_in_tree(Repository& repository, const Oid& tree);

}  // namespace okstra::git

namespace okstra {
using git::Commit;
using git::Repository;
}  // namespace okstra
