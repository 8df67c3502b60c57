#pragma once

#include <memory>

#include "git/git.hpp"
#include "util/file_source.hpp"

namespace okstra::git {

/// Where the index differs from a commit or tree (by default HEAD, born or not), sorted. A rename
/// is both of its ends, and a submodule counts whatever the configuration says.
Strings staged_paths(const Git& git, const Oid& against = {});

/// Stores the tree that committing now would record.
Oid staged_tree(const Git& git);

class IndexReader;

/// One reading of the index, for a caller with several questions. It serves one thread.
class Staged {
 public:
  explicit Staged(Git git);

  /// As staged_paths().
  [[nodiscard]] Strings paths(const Oid& against = {}) const;
  [[nodiscard]] FileSource files() const;

  /// The name of the tree that committing now would record, which need not be stored.
  [[nodiscard]] Oid tree_name() const;

  /// Stores that tree without a second reading. Nothing where only `git write-tree` can.
  [[nodiscard]] std::optional<Oid> store_tree() const;
  /// False only if no entry has a mark that makes git overlook edits.
  [[nodiscard]] bool may_hide_edits() const;
  /// Every folder that has an entry below it. Ask only where no edits may hide.
  [[nodiscard]] Strings folders() const;
  /// The symbolic links.
  [[nodiscard]] Strings links() const;
  [[nodiscard]] bool has_name_ending(std::string_view ending) const;

 private:
  Git git_;
  std::shared_ptr<IndexReader> index_;  ///< Null where git has to answer.
};

}  // namespace okstra::git
