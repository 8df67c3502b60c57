#pragma once

#include "git/repository.hpp"
#include "git/worktree_registry.hpp"

namespace okstra::git {

/// The repository through the `git` executable alone, which handles every layout. It reads
/// objects as they are stored and pushed, whatever `git replace` says.
class CommandRepository : public Repository {
 public:
  explicit CommandRepository(const Git& git);

  std::optional<Commit> find_commit(const std::string& revision) override;
  std::optional<std::string> read_file(const Oid& tree, const std::string& path) override;
  Strings list_files(const Oid& tree, const std::string& folder) override;
  Strings changed_paths(const Oid& from_tree, const Oid& to_tree) override;
  std::vector<Commit> history(const std::vector<Oid>& tips,
                              const std::vector<Oid>& hidden) override;
  bool is_ancestor(const Oid& ancestor, const Oid& descendant) override;
  std::vector<Oid> independent_commits(const std::vector<Oid>& commits) override;
  std::optional<Oid> find_exact_squash(const Oid& tip, const Oid& target) override;
  std::vector<Ref> refs(const std::string& prefix) override;
  std::map<std::string, Oid> local_refs() override;
  void set_ref(const std::string& name, const Oid& target,
               const std::optional<Oid>& expected) override;
  void delete_ref(const std::string& name, const Oid& expected) override;
  std::vector<Worktree> worktrees() override;
  Worktree add_worktree(const Path& path, const std::string& branch, const Oid& commit) override;
  void forget_worktree(const Worktree& worktree) override;

 protected:
  [[nodiscard]] const Git& git() const { return git_; }

 private:
  Git git_;
};

}  // namespace okstra::git
