#pragma once

#include <vector>

#include "git/index.hpp"

namespace okstra::checks {

/// A place from which a check may load code.
struct CodeSource {
  std::string what;  ///< What leads there, as a message's subject: "PYTHONPATH", "the link 'lib'".
  Path path;
  std::string name;  ///< If set, it matters only to a check that mentions this word.
};

/// Those that the variables lead to, and the editable installs and links that are found there.
std::vector<CodeSource> sources_in_environment(const Host& host, const Variables& variables);

/// Those that a worktree leads to: by its links, its virtualenvs and build folders, the packages
/// of the folders above it, and the Python that its commands would start. `unstaged` is
/// empty, or has just been found.
std::vector<CodeSource> sources_in_worktree(const Git& worktree, const git::Unstaged& unstaged);

/// Those that the paths in a command or a script lead to. `worktree` is empty if there is none yet.
std::vector<CodeSource> sources_in_text(const Host& host, std::string_view text,
                                        const Path& worktree);

}  // namespace okstra::checks
