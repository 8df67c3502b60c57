#pragma once

#include "checks/checkout.hpp"
#include "checks/command_env.hpp"

namespace okstra::checks {

/// run_setup(), unless this is a worktree of the pool that has had the same setup with the same
/// inputs. Failing that, what the setup made is copied from `sibling` or another worktree of the
/// pool, provided that none of it names its own folder. Unless everything may be reused, only
/// `sibling` will do, and a setup that runs again first loses what it made before.
void ensure_setup(Workspace& workspace, const CommandEnv& env, const Plan& plan,
                  const Path& sibling = {}, Reuse reuse = Reuse::everything);

}  // namespace okstra::checks
