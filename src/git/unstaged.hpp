#pragma once

#include <optional>
#include <string>

#include "git/git.hpp"

namespace okstra::git {

/// Where the work tree has left the index.
struct Unstaged {
  Strings untracked;
  /// The tracked files that were changed or deleted; nothing if only staging can find them all.
  std::optional<Strings> edited;

  Strings left_out;  ///< Tracked files that are staged as HEAD has them, whatever is on the disk.

  /// The topmost paths that the index lacks, ignored or not, if the search has come across them.
  std::optional<Strings> others;
  Strings ignored;  ///< What git has then found to be ignored. A whole folder ends in a slash.
  bool may_be_stale = true;  ///< The index may have old times for a file that was not edited.

  [[nodiscard]] bool is_nothing() const { return untracked.empty() && edited && edited->empty(); }
};

/// It sees an edit made within the second, and one to a file marked assume-unchanged.
Unstaged find_unstaged(const Git& git);

/// ignored_paths() without a search of its own, for a caller that has just found what is unstaged.
/// `top_names` are names at the top of the work tree.
Strings ignored_beside(const Git& git, const Unstaged& unstaged, const Strings& top_names = {});

/// A hash of the index and of the files to stage: while it stays the same, so does content_tree().
/// Empty where working that out again is the cheaper way, or the only one.
std::string content_digest(const Git& git, const Unstaged& unstaged);

}  // namespace okstra::git
