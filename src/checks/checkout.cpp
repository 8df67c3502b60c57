#include "checks/checkout.hpp"

#include "checks/setup_note.hpp"
#include "checks/worktree_reset.hpp"
#include "checks/worktrees.hpp"
#include "git/operation.hpp"
#include "git/status.hpp"
#include "ledger/retired_copies.hpp"
#include "util/job.hpp"
#include "util/path_names.hpp"

namespace okstra::checks {
namespace {

constexpr std::string_view checkout_prefix = "checkout-";

Git make_checkout(Workspace& workspace, const CheckoutPlace& place, const Path& path,
                  const Oid& commit) {
  git::recover_git_operations(workspace.location());
  end_job(path.native());
  if (is_present(path)) {
    remove_worktree(workspace, path);
  }
  auto git = add_worktree(workspace, path, "", commit);
  try {
    fill_worktree(workspace, place.origin, git, place.copies);
  } catch (const Error&) {
    end_job(path.native());
    remove_worktree(workspace, path);
    throw;
  }
  return git;
}

Path checkout_lock(const Path& path) {
  return path.parent_path() / fmt::format(".{}.lock", path.filename().native());
}

PoolClaim claim_by_name(const Path& home, std::string_view name) {
  const auto path = home / fmt::format("{}{}", checkout_prefix, name);
  return {path, Lock::acquire(checkout_lock(path))};
}

/// Only a run starts a pool, so that work by hand leaves no worktree that nobody asked for.
PoolClaim claim_for(Workspace& workspace, const Task& task, std::string_view name,
                    const Oid& commit, Reuse reuse) {
  auto claim = reuse == Reuse::nothing || pool_of(workspace, task).empty()
                   ? std::nullopt
                   : claim_from_pool(workspace, task, commit);
  return claim ? std::move(*claim) : claim_by_name(worktree_home(workspace, task), name);
}

/// What may be a person's gets a copy first, or stays if it is too much for that.
void keep_only_dependencies(const Git& git, const Path& origin) {
  const auto made = read_setup_note(git).made;
  git::FileCopies copies;
  Strings unwanted;
  for (const auto& path : git::ignored_paths(git)) {
    if (std::ranges::any_of(made, [&](const auto& kept) { return is_within(kept, path); })) {
      continue;
    }
    if (auto work = hand_made_among(git, {path}, origin)) {
      copies.merge(*work);
      unwanted.push_back(path);
    }
  }
  ledger::retire_files(git, copies);
  for (const auto& path : unwanted) {
    fs::remove_all(git.location().top / path);
  }
}

Git take_over(Workspace& workspace, const CheckoutPlace& place, const Path& path, Reuse reuse) {
  auto git = workspace.git().at(path);
  mark_busy(git);
  if (reuse == Reuse::dependencies) {
    keep_only_dependencies(git, place.origin);
  }
  fill_worktree(workspace, place.origin, git, place.copies);
  return git;
}

}  // namespace

CheckoutPlace checkout_place(Workspace& workspace, const Task& task) {
  const auto state = task.load();
  const auto& origin = state.created.origin;
  return {.home = worktree_home(workspace, task),
          .origin = origin.empty() ? workspace.location().top : task.locate(origin),
          .copies = approved_copies(task, state)};
}

Checkout::Checkout(Workspace& workspace, const CheckoutPlace& place, std::string_view name,
                   const Oid& commit)
    : Checkout(workspace, place, claim_by_name(place.home, name), commit, Reuse::nothing) {}

Checkout::Checkout(Workspace& workspace, const Task& task, std::string_view name, const Oid& commit,
                   Reuse reuse)
    : Checkout(workspace, checkout_place(workspace, task),
               claim_for(workspace, task, name, commit, reuse), commit, reuse) {}

Checkout::Checkout(Workspace& workspace, const CheckoutPlace& place, PoolClaim claim,
                   const Oid& commit, Reuse reuse)
    : workspace_(&workspace),
      commit_(commit),
      path_(std::move(claim.path)),
      lock_(std::move(claim.lock)),
      git_(is_pooled(path_) && is_present(path_) ? take_over(workspace, place, path_, reuse)
                                                 : make_checkout(workspace, place, path_, commit)) {
}

Checkout::~Checkout() {
  try {
    end_job(path_.native());
    if (!is_pooled(path_)) {
      remove_worktree(*workspace_, path_);
    } else if (std::uncaught_exceptions() == 0) {
      // Otherwise its next holder finds it as after a crash, and trusts nothing in it.
      reset_and_return(*workspace_, git_, commit_);
    }
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): `clean` sweeps what is left
  }
}

Strings sweep_checkouts(Workspace& workspace, const Task& task, bool dry_run) {
  return sweep_checkouts(workspace, worktree_home(workspace, task), dry_run);
}

Strings sweep_checkouts(Workspace& workspace, const Path& home, bool dry_run) {
  Strings swept;
  for (const auto& [path, git_dir, branch] : workspace.repository().worktrees()) {
    if (path.parent_path() != home || !path.filename().native().starts_with(checkout_prefix)) {
      continue;
    }
    if (const auto lock = Lock::try_acquire(checkout_lock(path))) {
      swept.push_back(path);
      if (!dry_run) {
        remove_worktree(workspace, path);
      }
    }
  }
  return swept;
}

}  // namespace okstra::checks
