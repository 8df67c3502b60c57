#include "stage/discard.hpp"

#include "checks/pool.hpp"
#include "checks/worktrees.hpp"
#include "git/operation.hpp"
#include "git/status.hpp"
#include "ledger/retired_copies.hpp"
#include "stage/preserve_work.hpp"
#include "util/job.hpp"

namespace okstra::stage {
namespace {

void retire_files_of(Session& session, const std::string& stage, const Git& git) {
  const auto say = [&](std::string_view what, const std::string& where) {
    if (!where.empty()) {
      session.user->tell(fmt::format("a copy of {} in stage {} is {}", what, stage, where));
    }
  };
  const auto work = unsaved_work(session, git);
  say("the uncommitted work", ledger::retire_files(git, work.uncommitted));
  say("what was staged", ledger::retire_blobs(git, work.staged));
  say("the ignored files", ledger::retire_files(git, work.ignored));
}

void retire_ref(Session& session, const std::string& stage, const std::string& ref, Oid& told) {
  const auto tip = session.workspace.repository().find_commit(ref);
  if (!tip) {
    return;
  }
  const auto kept = ledger::retire_commit(session.workspace.git(), tip->id);
  if (std::exchange(told, tip->id) != tip->id) {
    session.user->tell(fmt::format("the commits of stage {} are kept as {}", stage, kept));
  }
  git::drop_ref(session.workspace, ref, tip->id);
}

}  // namespace

UnsavedWork unsaved_work(Session& session, const Git& git) {
  const auto& top = git.location().top;
  const auto state = session.task.load();
  const auto paths = git::uncommitted_paths(git);
  auto uncommitted = ledger::copies_to_retire(top, paths);
  auto ignored = ignored_work(
      git, session.task.locate(state.approval ? state.approval->origin : state.created.origin));
  if (!uncommitted || !ignored) {
    throw refusal("'{}' has more uncommitted files than okstra can keep a copy of", top.native())
        .hint("move them out of it, and repeat this command");
  }
  return {std::move(*uncommitted), git::only_in_index(git, paths), std::move(*ignored)};
}

Strings stages_of_all_plans(const TaskState& state) {
  auto ids = mapped(state.plan.stages, &Stage::id);
  for (const auto& [id, progress] : state.progress_by_id) {
    append_new(ids, {id});
  }
  return ids;
}

Path named_worktree(Session& session, const std::string& stage) {
  return checks::worktree_home(session.workspace, session.task) / ("stage-" + stage);
}

std::optional<Path> worktree_of_stage(Session& session, const std::string& stage) {
  const auto branch = session.task.branches().stage(stage);
  const auto usual = fs::weakly_canonical(named_worktree(session, stage));
  for (const auto& worktree : session.workspace.repository().worktrees()) {
    // The mark comes last when a worktree is made.
    const auto mark = ledger::marked_stage(worktree.git_dir);
    if (mark ? mark->task == session.task.key() && mark->stage == stage
             : worktree.branch == branch &&
                   (worktree.path == usual || checks::is_pooled(worktree.path))) {
      return worktree.path;
    }
  }
  return std::nullopt;
}

void check_can_discard(Session& session, const std::string& stage) {
  const auto own = worktree_of_stage(session, stage);
  if (own == session.workspace.location().top) {
    throw refusal("you are in the worktree of stage {}, which has to go", stage)
        .hint("repeat this command from your own checkout");
  }
  const auto branch = session.task.branches().stage(stage);
  for (const auto& worktree : session.workspace.repository().worktrees()) {
    if (worktree.branch == branch && worktree.path != own) {
      throw refusal("'{}' is checked out in '{}'", branch, worktree.path.native())
          .hint("switch to another branch there");
    }
  }
  if (const auto git = own ? checks::find_worktree(session.workspace, *own) : std::nullopt) {
    unsaved_work(session, *git);
  }
}

void discard_stage(Session& session, const std::string& stage) {
  check_can_discard(session, stage);
  if (const auto path = worktree_of_stage(session, stage)) {
    end_job(path->native());
    if (const auto git = checks::find_worktree(session.workspace, *path)) {
      retire_files_of(session, stage, *git);
    }
    preserve_work(session, *path);
    checks::remove_worktree(session.workspace, *path);
  }
  Oid told;
  retire_ref(session, stage, git::branch_ref(session.task.branches().stage(stage)), told);
  retire_ref(session, stage, session.task.key().pinned_head(stage), told);
}

void discard_former_stages(Session& session) {
  const auto transaction = session.begin();
  const auto& state = transaction.state();
  for (const auto& id : stages_of_all_plans(state)) {
    try {
      if (state.find(id) == nullptr) {
        discard_stage(session, id);
      }
    } catch (const Error& error) {
      session.user->warn(
          fmt::format("stage {} is not in the plan, and is left as it is: {}", id, error.message));
    }
  }
}

}  // namespace okstra::stage
