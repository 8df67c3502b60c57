#pragma once

#include <optional>
#include <string>

#include "git/git.hpp"
#include "git/index_file.hpp"
#include "git/libgit2.hpp"

namespace okstra::git {

/// What is staged in a plain repository (see discovery.hpp), read without a process. Of the
/// objects, it opens only the folders that have changed and the files that are asked for.
///
/// Every member throws libgit2::Unable where git has to answer instead.
class IndexReader {
 public:
  explicit IndexReader(const Git& git);

  /// Where the index differs from a commit, sorted.
  Strings changes_since(const Oid& commit);

  /// The name of the tree that a commit would record. The tree is not stored.
  [[nodiscard]] Oid tree_name() const;

  bool has_object(const Oid& name);

  /// What `git mktree --batch -z` needs to store that tree.
  [[nodiscard]] std::string changed_folders() const;

  [[nodiscard]] bool may_hide_edits() const { return index_.may_hide_edits(); }

  [[nodiscard]] Strings folders() const;
  [[nodiscard]] Strings links() const;
  [[nodiscard]] bool has_name_ending(std::string_view ending) const;

  /// Both take a path as tree_path() gives it. A submodule is no file.
  std::optional<std::string> read(const std::string& path);
  [[nodiscard]] Strings list(const std::string& folder) const;

 private:
  void compare(const std::string& folder, RawOid tree, Strings& changes);
  std::string object(const git_oid& id, git_object_t type);
  git_odb* database();

  Path objects_;
  IndexFile index_;
  libgit2::Handle<git_odb> database_;
};

}  // namespace okstra::git
