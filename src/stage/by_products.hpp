#pragma once

#include <functional>
#include <string>

#include "plan/scope.hpp"
#include "stage/session.hpp"

namespace okstra {

// A by-product is an untracked file outside a stage's scope that appeared while the plan's own
// commands ran. It is neither hashed nor committed.

bool is_by_product(const TaskState& state, const Scope& scope, const std::string& untracked);

/// Runs the plan's commands through `action`, one such run at a time in a worktree. The by-products
/// that they leave, pass or fail, are remembered and named in a warning.
void noting_by_products(Session& session, const Git& git, const Scope& scope,
                        const std::function<void()>& action);

/// Does that for a run which was killed before it could. What was written later is not counted.
void note_interrupted_run(Session& session, const Git& git, const Scope& scope);

}  // namespace okstra
