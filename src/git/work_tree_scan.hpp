#pragma once

#include <optional>

#include "git/git.hpp"

namespace okstra::git {

/// The only places where the work tree can differ from the index. It judges no content and no
/// ignore rule: git does that, and is far quicker when it is asked about these paths alone.
struct WorkTreeScan {
  Strings touched;  ///< Tracked, and perhaps changed or gone. Every submodule is among them.
  Strings others;   ///< The topmost paths that the index lacks, ignored or not.
};

/// Looks at every tracked file and folder, on several threads. The lists are sorted. Nothing where
/// git has to look at all of it: for an unusual repository or index, where a folder and a file have
/// changed places, and where the lists would be long.
std::optional<WorkTreeScan> scan_work_tree(const Git& git);

enum class Ignored { wanted, unwanted };

/// The scan's paths and the staged ones: all that `git status` can have something to say about.
std::optional<Strings> paths_for_status(const Git& git, Ignored ignored);

/// Whether an untracked folder ignores all that it holds by `.gitignore` files of its own that say
/// `*`, as okstra's folder in a worktree does. No other rule can overrule those.
bool ignores_itself(const Path& folder);

}  // namespace okstra::git
