#pragma once

#include <string>
#include <vector>

#include "git/git.hpp"

namespace okstra::git {

/// What happened to one file between two trees.
struct FileDiff {
  std::string path;
  std::string old_path;  ///< Empty unless it was renamed.
  std::string old_mode;  ///< Such as "100644"; empty for a new file.
  std::string new_mode;  ///< Empty for a deleted file.
  bool is_binary = false;
  std::size_t added = 0;
  std::size_t removed = 0;
  std::string hunks;  ///< In the unified format from the first `@@` on, with the file's own bytes.
};

/// In git's order, with renames found. No external diff program or text conversion is run.
std::vector<FileDiff> file_diffs(const Git& git, const Oid& from, const Oid& to);

}  // namespace okstra::git
