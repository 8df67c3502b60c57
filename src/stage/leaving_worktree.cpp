#include "stage/leaving_worktree.hpp"

#include "checks/pool.hpp"
#include "checks/worktree_reset.hpp"
#include "ledger/retired_copies.hpp"

namespace okstra::stage {

LeavingWorktree::LeavingWorktree(Git git, Lock lock, Strings by_products, git::FileCopies copies)
    : git_(std::move(git)),
      lock_(std::move(lock)),
      by_products_(std::move(by_products)),
      copies_(std::move(copies)) {}

std::optional<LeavingWorktree> LeavingWorktree::if_possible(Session& session, const Git& git,
                                                            const Content& content) {
  if (!content.changes.left_out.empty() || !checks::can_return_to_pool(session.workspace, git)) {
    return std::nullopt;
  }
  const auto& top = git.location().top;
  // What appeared while the tests ran may be a person's file.
  auto copies = ledger::copies_to_retire(top, content.untracked);
  if (!copies) {
    return std::nullopt;
  }
  return LeavingWorktree(git, checks::lock_pooled(session.task, top), content.untracked,
                         std::move(*copies));
}

void LeavingWorktree::finish(Session& session, const Oid& head) const {
  if (const auto where = ledger::retire_files(git_, copies_); !where.empty()) {
    session.user->tell(fmt::format("the worktree goes back to the pool without {}; a copy is {}",
                                   quoted_list(by_products_, 3), where));
  }
  checks::remove_untracked(git_, by_products_);
  checks::return_to_pool(git_, head);
}

}  // namespace okstra::stage
