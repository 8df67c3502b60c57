#pragma once

#include <string>
#include <vector>

#include "git/git.hpp"

namespace okstra::git {

/// A path that is not as HEAD has it. An ignored folder is one entry, with a final slash.
struct StatusEntry {
  enum class Kind { tracked, untracked, ignored };

  Kind kind = Kind::tracked;
  std::string path;
  std::string staged;        ///< "<mode> <blob>" where the index differs from HEAD.
  bool is_modified = false;  ///< The work tree differs from the index.
  bool is_submodule = false;
};

struct FullStatus {
  std::string branch;  ///< Empty when detached.
  Oid head;            ///< Empty when unborn.
  std::vector<StatusEntry> entries;
};

/// With one process. `paths` are what paths_for_status() has just given, with the ignored ones.
FullStatus read_full_status(const Git& git, const std::optional<Strings>& paths);
FullStatus read_full_status(const Git& git);

}  // namespace okstra::git
