#pragma once

#include "checks/pool.hpp"
#include "git/workspace.hpp"
#include "ledger/task.hpp"
#include "util/lock.hpp"

namespace okstra::checks {

struct CheckoutPlace {
  Path home;       ///< The folder to make it in.
  Path origin;     ///< The worktree whose ignored files it may get.
  Strings copies;  ///< Those besides what `.worktreeinclude` lists.
};

CheckoutPlace checkout_place(Workspace& workspace, const Task& task);

/// Which ignored files a checkout may have from an earlier holder of a worktree in the task's pool.
enum class Reuse {
  nothing,       ///< It is made anew, as any that gives a verdict has to be.
  dependencies,  ///< What the setup made.
  everything
};

/// A detached checkout of one commit. It goes back to the pool with this object, or is removed with
/// it or, after a crash, by the next one of its name.
class Checkout {
 public:
  Checkout(Workspace& workspace, const CheckoutPlace& place, std::string_view name,
           const Oid& commit);
  Checkout(Workspace& workspace, const Task& task, std::string_view name, const Oid& commit,
           Reuse reuse = Reuse::nothing);
  Checkout(const Checkout&) = delete;
  Checkout& operator=(const Checkout&) = delete;
  ~Checkout();

  [[nodiscard]] const Git& git() const { return git_; }
  [[nodiscard]] const Path& path() const { return path_; }

 private:
  Checkout(Workspace& workspace, const CheckoutPlace& place, PoolClaim claim, const Oid& commit,
           Reuse reuse);

  Workspace* workspace_;
  Oid commit_;
  Path path_;
  Lock lock_;
  Git git_;
};

/// Removes the checkouts that crashed commands left, unless `dry_run`, and returns their paths.
Strings sweep_checkouts(Workspace& workspace, const Task& task, bool dry_run);
Strings sweep_checkouts(Workspace& workspace, const Path& home, bool dry_run);

}  // namespace okstra::checks
