#pragma once

#include <functional>
#include <string>

#include "git/index.hpp"
#include "plan/scope.hpp"
#include "stage/session.hpp"

namespace okstra {

// A by-product is an untracked file outside a stage's scope that appeared while the plan's own
// commands ran. It is neither hashed nor committed.

/// Runs the plan's commands through `action`, one such run at a time in a worktree. The by-products
/// that they leave, pass or fail, are remembered and named in a warning. It takes the untracked
/// files as they are before, and returns what is unstaged after.
Unstaged noting_by_products(Session& session, const Git& git, const Scope& scope,
                            const Strings& untracked, const std::function<void()>& action);

/// Does that for a run which was killed before it could. What was written later is not counted.
void note_interrupted_run(Session& session, const Git& git, const Scope& scope);

}  // namespace okstra
