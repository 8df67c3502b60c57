#pragma once

#include "git/index.hpp"
#include "plan/plan.hpp"

namespace okstra::checks {

/// The work of a stage that is on the disk, and that an ignore rule keeps out of every commit.
struct IgnoredOutputs {
  Strings declared;  ///< All that an entry of the stage's files matches is ignored.
  Strings likely;    ///< Ignored, and of one type with the source files beside them.
};

/// It leaves out the plan's generated files, and what is as it is in the checkout at `origin`.
/// `unstaged` has just been found.
IgnoredOutputs find_ignored_outputs(const Git& worktree, const git::Unstaged& unstaged,
                                    const Stage& stage, const Plan& plan, const Path& origin);

}  // namespace okstra::checks
