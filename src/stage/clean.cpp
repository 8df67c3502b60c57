#include "stage/clean.hpp"

#include <ranges>
#include <set>

#include "checks/checkout.hpp"
#include "checks/pool.hpp"
#include "checks/worktrees.hpp"
#include "git/index.hpp"
#include "git/operation.hpp"
#include "git/refs.hpp"
#include "git/submodules.hpp"
#include "ledger/request_branches.hpp"
#include "ledger/retired_copies.hpp"
#include "stage/base_movement.hpp"
#include "stage/discard.hpp"
#include "stage/preserve_work.hpp"
#include "stage/result_branch.hpp"

namespace okstra::stage {
namespace {

class Cleaner {
 public:
  Cleaner(Session& session, const TaskState& state, bool dry_run)
      : session_(session),
        workspace_(session.workspace),
        state_(state),
        dry_run_(dry_run),
        branches_(session.task.branches()),
        is_merged_(is_task_merged(session, state)) {
    for (const auto& worktree : workspace_.repository().worktrees()) {
      branch_of_worktree_[worktree.path] = worktree.branch;
      if (const auto mark = ledger::marked_stage(worktree.git_dir)) {
        marked_stages_.insert(mark->stage);
      }
    }
  }

  std::vector<Leftover> run() {
    for (const auto& path : checks::sweep_checkouts(workspace_, session_.task, dry_run_)) {
      leftovers_.push_back({"worktree", path});
    }
    empty_pool();
    const auto result_branch = branches_.result();
    const auto last = latest_result(session_, state_);
    const auto merged_result = !last.empty() && (is_merged_ || is_in_target(last)) ? last : Oid();
    for (const auto& id : stages_of_all_plans(state_)) {
      clean_stage(id, merged_result);
    }
    for (const auto& branch : ledger::request_branches(state_)) {
      if (branch.is_local) {
        clean_branch(branch.name, [&](const Oid& tip) {
          return (is_merged_ && contains(branch.tips, tip)) || is_in_target(tip);
        });
      }
    }
    if (state_.unfinished().empty()) {
      clean_branch(result_branch, [&](const Oid& tip) { return is_merged_ || is_in_target(tip); });
    }
    return std::move(leftovers_);
  }

 private:
  bool is_in_target(const Oid& tip) {
    return is_merged_into_base(workspace_, state_.approved(), tip);
  }

  [[nodiscard]] bool is_checked_out(const std::string& branch) const {
    return std::ranges::any_of(branch_of_worktree_,
                               [&](auto& use) { return use.second == branch; });
  }

  /// Empty for none. The search reads every worktree's entry, so it is made only where it may pay.
  Path unrecorded_worktree(const std::string& id) {
    const bool may_exist = marked_stages_.contains(id) || is_checked_out(branches_.stage(id));
    return may_exist ? worktree_of_stage(session_, id).value_or("") : Path();
  }

  void empty_pool() {
    for (const auto& path : checks::pool_of(workspace_, session_.task)) {
      const auto claim = checks::claim_if_free(session_.task, path);
      const auto git = claim ? checks::find_worktree(workspace_, path) : std::nullopt;
      if (git && !ledger::marked_stage(git->location().git_dir)) {
        remove_unless(checks::reason_to_leave(workspace_, state_, *git), path);
      }
    }
  }

  void clean_stage(const std::string& id, const Oid& merged_result) {
    const auto& progress = state_.progress(id);
    const bool is_out = state_.find(id) == nullptr || progress.status == ledger::Status::dropped;
    const bool is_given_up = is_merged_ && progress.status == ledger::Status::released;
    if (!is_out && (!progress.folded_into.empty() || progress.status == ledger::Status::started ||
                    progress.status == ledger::Status::untouched)) {
      return;
    }
    // A drop takes the stage's worktree out of the log, also in the clones that still have one.
    const Path recorded = progress.start.worktree;
    clean_worktree(recorded.empty() ? unrecorded_worktree(id) : recorded,
                   is_given_up && progress.fix && progress.fix->merge);
    const auto& pinned = progress.done.head;
    const auto is_spent = [&](const Oid& tip) {
      const auto& work = tip == pinned ? progress.head() : tip;
      // A task counts as merged only if its result has the head of every done stage.
      const bool is_in_merged_task =
          is_merged_ && progress.status == ledger::Status::done && work == progress.head();
      return is_out || is_given_up || is_in_merged_task ||
             (!merged_result.empty() && workspace_.repository().is_ancestor(work, merged_result)) ||
             is_in_target(work);
    };
    clean_branch(branches_.stage(id), is_spent, pinned);
  }

  /// `is_conflict` is for a worktree that okstra itself has left in the middle of a merge.
  std::string reason_to_keep(const Path& worktree, bool is_conflict) {
    if (!fs::exists(worktree)) {
      return "";
    }
    const auto git = checks::find_worktree(workspace_, worktree);
    if (!git) {
      return "it is no longer a worktree of this repository";
    }
    // Until the merge, by-products too: what appeared while the tests ran may be a person's file.
    auto uncommitted = filtered(git::uncommitted_paths(*git), [&](const auto& path) {
      return !is_conflict && !(is_merged_ && state_.by_products.contains(path));
    });
    append_new(uncommitted, git::submodules_with_work(*git));
    if (!uncommitted.empty()) {
      return "it has uncommitted work: " + quoted_list(uncommitted);
    }
    if (!git::current_branch(*git)) {
      return "its HEAD is detached, and may be all that holds a commit";
    }
    if ((!is_conflict && !git::merge_heads(*git).empty()) ||
        fs::exists(git->location().git_dir / "rebase-apply")) {
      return "a merge or a `git am` is under way";
    }
    const auto& [top, git_dir, common_dir] = git->location();
    if (const auto names = git::unpublished_submodules(*git, top, git_dir); !names.empty()) {
      return "a submodule has commits that its remote may lack: " + quoted_list(names);
    }
    return top == workspace_.location().top ? "you are in it" : "";
  }

  /// Returns whether the worktree may go.
  bool keep_files(const Path& worktree) {
    const auto git = checks::find_worktree(workspace_, worktree);
    if (!git) {
      return true;
    }
    const auto ignored = ignored_work(*git, session_.task.locate(state_.approved().origin));
    const auto uncommitted = ledger::copies_to_retire(worktree, git::uncommitted_paths(*git));
    if (!ignored || !uncommitted) {
      return false;
    }
    const auto keep = [&](std::string_view kind, const git::FileCopies& files) {
      if (!files.empty() && !dry_run_) {
        const auto names = std::views::keys(files);
        session_.user->tell(fmt::format("the {} {} went with '{}'; a copy is {}", kind,
                                        quoted_list({names.begin(), names.end()}),
                                        worktree.native(),
                                        ledger::retire_files(workspace_.git(), files)));
      }
    };
    keep("ignored", *ignored);
    keep("uncommitted", *uncommitted);
    return true;
  }

  void clean_worktree(const Path& path, bool is_conflict) {
    if (path.empty()) {
      return;
    }
    const auto real = fs::weakly_canonical(path);
    if (!branch_of_worktree_.contains(real) && !fs::exists(path)) {
      return;
    }
    remove_unless(reason_to_keep(path, is_conflict), path);
  }

  void remove_unless(std::string reason, const Path& path) {
    leftovers_.push_back({"worktree", path, std::move(reason)});
    if (leftovers_.back().kept_because.empty() && !keep_files(path)) {
      leftovers_.back().kept_because =
          "its ignored files are too much to keep a copy of; move them out of it";
    }
    if (leftovers_.back().kept_because.empty()) {
      branch_of_worktree_.erase(fs::weakly_canonical(path));
      if (!dry_run_) {
        preserve_work(session_, path);
        checks::remove_worktree(workspace_, path);
      }
    }
  }

  /// `is_spent` says whether the branch may go with that tip. Another ref holds `pinned`.
  void clean_branch(const std::string& branch, const std::function<bool(const Oid&)>& is_spent,
                    const Oid& pinned = "") {
    auto& repository = workspace_.repository();
    const auto tip = workspace_.branch_tip(branch);
    if (tip.empty()) {
      return;
    }
    auto& leftover = leftovers_.emplace_back(Leftover{"branch", branch});
    if (is_checked_out(branch)) {
      leftover.kept_because = "it is checked out";
    } else if (!is_spent(tip)) {
      leftover.kept_because = "it is not merged";
    } else if (!dry_run_) {
      // After a squash, the branch is the last ref to its commits.
      const auto holds_tip = [&](const Oid& target) { return repository.is_ancestor(tip, target); };
      if (tip != pinned &&
          std::ranges::none_of(merge_targets(workspace_, state_.approved()), holds_tip)) {
        session_.user->tell(fmt::format("the tip of '{}' is kept as {}", branch,
                                        ledger::retire_commit(workspace_.git(), tip)));
      }
      git::drop_ref(workspace_, git::branch_ref(branch), tip);
    }
  }

  Session& session_;
  Workspace& workspace_;
  const TaskState& state_;
  bool dry_run_;
  ledger::Branches branches_;
  bool is_merged_;  ///< The whole task.
  std::map<Path, std::string> branch_of_worktree_;
  std::set<std::string> marked_stages_;  ///< Of any task.
  std::vector<Leftover> leftovers_;
};

}  // namespace

bool is_task_merged(Session& session, const TaskState& state) {
  if (!state.approval || !state.unfinished().empty()) {
    return false;
  }
  const auto result = latest_result(session, state);
  return !result.empty() && stages_missing_from(session, state, result).empty() &&
         is_result_merged(session.workspace, state, result);
}

std::vector<Leftover> clean_task(Session& session, bool dry_run) {
  git::recover_git_operations(session.workspace.location());
  // The log stays locked, so that no released stage is started again meanwhile.
  const auto transaction = session.begin();
  if (!transaction.state().approval) {
    return {};
  }
  return Cleaner(session, transaction.state(), dry_run).run();
}

}  // namespace okstra::stage
