#pragma once

#include <vector>

#include "sandbox/level.hpp"
#include "util/files.hpp"

namespace okstra::sandbox {

using Paths = std::vector<Path>;

inline constexpr std::string_view temporary_folder = "/tmp";

enum class Purpose { worker, setup, check };

enum class Access { writable, read_only, hidden };

/// It holds for all below its path, until a deeper one says otherwise.
struct Rule {
  Path path;
  Access access = Access::read_only;
  Path source;  ///< What is seen at that path, if not the path's own content.
};

/// The paths that a policy is made of. All are absolute and free of symbolic links.
struct Places {
  Path worktree;
  Paths guarded;          ///< The repository, its checkouts, and the files that git obeys.
  Paths worktree_hooks;   ///< Where a relative core.hooksPath leads in the worktree.
  std::vector<Rule> git;  ///< What lets git work in the worktree; see git_stand_in.hpp.
  Paths readable;         ///< From `okstra.sandboxRead`.
  Paths writable;         ///< From `okstra.sandboxWrite`.

  // Only `confine` has a use for the rest.
  Path private_temporary;
  Paths needed;  ///< HOME and the programs, which may lie in the folder that this replaces.
  Paths credentials;
  Paths agent_state;
  std::vector<Rule> caches;
};

/// What a process may do, in no back end's terms.
struct Policy {
  std::vector<Rule> rules;  ///< One for a path, each after those above it. The first is for "/".
  bool has_network = true;
  bool is_isolated = false;  ///< It sees no other process, and only the harmless devices.

  /// The rule that decides about a path.
  [[nodiscard]] const Rule& rule_for(const Path& path) const;
};

bool has_network(Level level, Purpose purpose, bool plan_needs_network);

/// For `protect` or `confine`. It looks at no file.
Policy make_policy(Level level, Purpose purpose, const Places& places, bool plan_needs_network);

}  // namespace okstra::sandbox
