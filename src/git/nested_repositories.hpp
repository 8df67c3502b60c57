#pragma once

#include "git/git.hpp"

namespace okstra::git {

/// What a repository inside a worktree could make git run, when git looks into it.
struct NestedProgram {
  Path folder;
  std::string name;  ///< Of a setting or a hook.
  std::string content;

  bool operator==(const NestedProgram&) const = default;
};

/// Those of submodules and of other repositories that are not ignored, at any depth. Every setting
/// counts that is not known to be harmless. Finding them runs none.
std::vector<NestedProgram> nested_programs(const Git& git);

}  // namespace okstra::git
