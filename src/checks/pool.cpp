#include "checks/pool.hpp"

#include "checks/command_env.hpp"
#include "checks/setup_note.hpp"
#include "checks/worktree_notes.hpp"
#include "checks/worktree_reset.hpp"
#include "checks/worktrees.hpp"
#include "git/refs.hpp"
#include "git/settings.hpp"
#include "ledger/gate_cache.hpp"
#include "util/job.hpp"
#include "util/path_names.hpp"

namespace okstra::checks {
namespace {

constexpr std::string_view pool_prefix = "worktree-";

Path idle_note(const Git& worktree) {
  return worktree.location().git_dir / "okstra-idle";
}

/// A submodule's commits and edits would pass from one holder to the next.
bool is_pool_on(Workspace& workspace, const Oid& commit) {
  return git::setting_flag(workspace.config(), Setting::reuse_worktrees) &&
         !workspace.repository().read_file(commit, ".gitmodules");
}

/// The commit that a claimed worktree was left at. Nothing if a crash left it.
std::optional<Oid> resting_commit(const TaskState& state, const Git& worktree) {
  if (const auto mark = ledger::marked_stage(worktree.location().git_dir)) {
    return state.progress(mark->stage).done.head;
  }
  return read_if_present(idle_note(worktree));
}

/// Returns false if the worktree has to stay as it is.
bool move_to(Workspace& workspace, const Task& task, const Git& worktree, const Oid& commit) {
  const auto& top = worktree.location().top;
  const auto state = task.load();
  if (!reason_to_leave(workspace, state, worktree).empty()) {
    return false;
  }
  const auto from = resting_commit(state, worktree);
  if (!from) {
    distrust_setup(worktree);
    reset_and_return(workspace, worktree, commit);
    return is_present(top);
  }
  return_to_pool(worktree, *from);
  mark_busy(worktree);
  if (!switch_files(workspace, worktree, *from, commit)) {
    distrust_setup(worktree);
  }
  write_file(idle_note(worktree), commit);
  return true;
}

}  // namespace

bool is_pooled(const Path& worktree) {
  const auto name = worktree.filename().native();
  return name.starts_with(pool_prefix) && parse_integer(name.substr(pool_prefix.size()));
}

std::vector<Path> pool_of(Workspace& workspace, const Task& task) {
  return filtered(list_directory(worktree_home(workspace, task)), is_pooled);
}

Lock lock_pooled(const Task& task, const Path& worktree) {
  return Lock::acquire(task.lock_path(worktree.filename().native()));
}

std::optional<PoolClaim> claim_if_free(const Task& task, const Path& worktree) {
  auto lock = Lock::try_acquire(task.lock_path(worktree.filename().native()));
  if (!lock || std::ranges::any_of(task.load().progress_by_id, [&](const auto& stage) {
        return Path(stage.second.start.worktree).filename() == worktree.filename();
      })) {
    return std::nullopt;
  }
  return PoolClaim{worktree, std::move(*lock)};
}

std::optional<PoolClaim> claim_from_pool(Workspace& workspace, const Task& task,
                                         const Oid& commit) {
  if (!is_pool_on(workspace, commit)) {
    return std::nullopt;
  }
  for (const auto& path : pool_of(workspace, task)) {
    auto claim = claim_if_free(task, path);
    const auto worktree = claim ? find_worktree(workspace, path) : std::nullopt;
    if (worktree && move_to(workspace, task, *worktree, commit)) {
      return claim;
    }
  }
  const auto home = worktree_home(workspace, task);
  for (int number = 1;; ++number) {
    const auto path = home / fmt::format("{}{}", pool_prefix, number);
    if (auto claim = is_present(path) ? std::nullopt : claim_if_free(task, path);
        claim && !is_present(path)) {
      return claim;
    }
  }
}

std::string reason_to_leave(Workspace& workspace, const TaskState& state, const Git& worktree) {
  const auto& top = worktree.location().top;
  const auto mark = ledger::marked_stage(worktree.location().git_dir);
  if (mark && !state.progress(mark->stage).done.left_worktree) {
    return "it is that of stage " + mark->stage;
  }
  const auto commit = resting_commit(state, worktree);
  if (!commit) {
    end_job(top.native());
  }
  if (is_anyone_in(top)) {
    return "a process is running in it";
  }
  if (!commit) {
    return "";
  }
  auto changes = changes_from(worktree, workspace.commit(*commit));
  if (changes.has_moved || (!mark && git::current_branch(worktree))) {
    return "someone has committed or switched branches in it";
  }
  append(changes.tracked, changes.untracked);
  return changes.tracked.empty() ? "" : "it has uncommitted work: " + quoted_list(changes.tracked);
}

void mark_busy(const Git& worktree) {
  fs::remove(idle_note(worktree));
}

bool can_return_to_pool(Workspace& workspace, const Git& worktree) {
  const auto& top = worktree.location().top;
  if (!is_pooled(top) || !is_pool_on(workspace, git::head_commit(worktree))) {
    return false;
  }
  end_job(top.native());
  return !is_anyone_in(top);
}

void return_to_pool(const Git& worktree, const Oid& commit) {
  const auto& [top, git_dir, common_dir] = worktree.location();
  if (auto note = read_setup_note(worktree);
      !note.command.empty() && !contains(note.commits, commit)) {
    note.commits.push_back(commit);
    write_setup_note(worktree, note);
  }
  // The setup may be what wrote them.
  for (const auto* settings : {"config.worktree", "info/sparse-checkout"}) {
    if (is_present(git_dir / settings)) {
      distrust_setup(worktree);
      fs::remove(git_dir / settings);
    }
  }
  git::detach_head(worktree, commit);
  fs::remove_all(top / context_folder);
  for (const auto* note : holder_note::all) {
    fs::remove(git_dir / note);
  }
  write_if_changed(idle_note(worktree), commit);
  ledger::unmark_worktree(git_dir);
}

void reset_and_return(Workspace& workspace, const Git& worktree, const Oid& commit) {
  if (discard_changes(worktree, workspace.commit(commit))) {
    return_to_pool(worktree, commit);
  } else {
    remove_worktree(workspace, worktree.location().top);
  }
}

}  // namespace okstra::checks
