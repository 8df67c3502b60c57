#include "stage/start.hpp"

#include "checks/foreign_code.hpp"
#include "checks/pool.hpp"
#include "checks/warm_setup.hpp"
#include "checks/worktree_reset.hpp"
#include "gate/safe_hints.hpp"
#include "git/operation.hpp"
#include "git/refs.hpp"
#include "git/worktree_registry.hpp"
#include "stage/content.hpp"
#include "stage/discard.hpp"
#include "stage/preserve_work.hpp"
#include "stage/worktree_merge.hpp"
#include "util/job.hpp"

namespace okstra::stage {
namespace {

void run_opening_commands(Session& session, const TaskState& state, const Stage& stage,
                          const Git& git) {
  const auto env = session.command_env(state, git, stage.id);
  end_job(env.job());  // A start that was killed may have left them running.
  const plan::Scope listed{plan::scope_of(stage, state.plan).patterns};
  try {
    noting_by_products(session, git, listed, git::untracked_paths(git), [&] {
      checks::ensure_setup(session.workspace, env, state.plan);
      // They describe the stage before its work, and may well fail after some of it.
      if (!state.progress(stage.id).was_prepared) {
        for (const auto& command : stage.pre) {
          checks::run_command(env, command, "pre command");
        }
      }
    });
  } catch (Error& error) {
    throw std::move(error).hint("stage {0} stays reserved; resume with: git okstra stage start {0}",
                                stage.id);
  }
}

void note_hook_changes(Session& session, const TaskState& state, const Stage& stage,
                       const checks::HookChanges& changes) {
  if (!changes.restored.empty()) {
    session.user->warn(fmt::format("the post-checkout hook changed {}, which okstra has put back",
                                   quoted_list(changes.restored)));
  }
  const plan::Scope listed{plan::scope_of(stage, state.plan).patterns};
  if (const auto made = listed.strays(changes.made); !made.empty()) {
    session.record(ledger::ByProductsSeen{made});
    session.user->warn(fmt::format(
        "the post-checkout hook made {}, which okstra leaves out of receipts and commits",
        quoted_list(made)));
  }
}

/// A start that failed under another root may have left one, which holds the branch.
void remove_unfilled_worktrees(Workspace& workspace, const ledger::Started& start) {
  for (const auto& entry : git::worktrees_on(workspace.git(), start.branch)) {
    if (git::is_unfilled(entry) && entry.path != fs::weakly_canonical(start.worktree)) {
      checks::remove_worktree(workspace, entry.path);
    }
  }
}

/// The reservation has given it the branch's files, unless that has moved since.
void take_from_pool(Workspace& workspace, const Git& git, const std::string& branch) {
  checks::mark_busy(git);
  if (const auto tip = workspace.branch_tip(branch);
      !git::current_branch(git) && git::head_commit(git) != tip) {
    checks::switch_files(workspace, git, git::head_commit(git), tip);
  }
  git::attach_head(git, branch);
}

/// Brings a reserved stage's branch and worktree into being, whatever part of that was done
/// before. It never touches the files of a worktree that was once complete.
Git ensure_worktree(Session& session, const ledger::Started& start) {
  auto& workspace = session.workspace;
  auto git = checks::find_worktree(workspace, start.worktree);
  if (git && ledger::marked_stage(git->location().git_dir)) {
    return std::move(*git);
  }
  if (workspace.branch_tip(start.branch).empty()) {
    git::move_ref(workspace, git::branch_ref(start.branch), start.base, Oid());
  }
  const auto state = session.task.load();
  if (!git) {
    if (state.progress(start.stage).was_prepared) {
      preserve_work(session, start.worktree);
    }
    remove_unfilled_worktrees(workspace, start);
    git = checks::add_worktree(workspace, start.worktree, start.branch,
                               workspace.branch_tip(start.branch));
  } else if (checks::is_pooled(start.worktree)) {
    take_from_pool(workspace, *git, start.branch);
  }
  note_hook_changes(session, state, state.stage(start.stage),
                    checks::fill_worktree(workspace, session.task.locate(state.approved().origin),
                                          *git, checks::approved_copies(session.task, state)));
  ledger::mark_worktree(git->location().git_dir, {session.task.key(), start.stage});
  return std::move(*git);
}

}  // namespace

Path prepare_stage(Session& session, const Reservation& reservation, Commands commands) {
  git::recover_git_operations(session.workspace.location());
  const auto state = session.task.load();
  const auto& stage = state.stage(reservation.stage);
  const auto& progress = state.progress(stage.id);
  const auto git = ensure_worktree(session, progress.start);
  session.documents.context(session.task, state, stage, progress.start.worktree);
  if (progress.was_prepared && progress.start.driver == ledger::Driver::run) {
    retire_earlier_work(session, state, stage, git);
  }
  if (progress.prepared) {
    return progress.start.worktree;
  }

  if (progress.was_prepared) {
    session.user->tell(fmt::format("{} has its earlier work back", ledger::label(stage)));
  }
  if (session.workspace.branch_tip(progress.start.branch) != progress.start.base) {
    // While the stage was released, someone may have put a branch of their own here.
    gate::enforce(
        gate::check_head(git, ledger::rules_of(state, stage.id), progress.start.branch,
                         {.branch = git::current_branch(git), .worktree = git.location().top}));
    merge_in(session, git, progress.start.base, git::MergeEnd::committed);
  }
  // The setup has to see what adopted commits change, such as a lockfile.
  if (!progress.starts_with.empty()) {
    merge_in(session, git, progress.starts_with, git::MergeEnd::committed);
  }
  if (commands == Commands::run && (!state.plan.setup.empty() || !stage.pre.empty())) {
    run_opening_commands(session, state, stage, git);
  }
  // A run hears of it with the stage's receipt.
  if (progress.start.driver == ledger::Driver::person) {
    session.user->warn_of(checks::foreign_code_warnings(session.workspace, git, {}, stage.post));
  }
  if (progress.fix && progress.fix->merge) {
    merge_in(session, git, progress.fix->merge->theirs, git::MergeEnd::left_open);
  }
  if (progress.start.driver == ledger::Driver::person && !git::merge_heads(git).empty()) {
    session.user->warn("a merge is under way in the worktree: resolve its conflicts, and commit");
  }
  session.record(
      ledger::Prepared{stage.id, commands == Commands::withhold && !state.plan.setup.empty()});
  return progress.start.worktree;
}

Git visit_done_stage(Session& session, const TaskState& state, const std::string& stage) {
  const auto lock = hold_stage(session.task, stage);
  auto start = state.progress(stage).start;
  start.worktree = worktree_of_stage(session, stage).value_or(named_worktree(session, stage));
  auto git = ensure_worktree(session, start);
  session.documents.context(session.task, state, state.stage(stage), start.worktree);
  return git;
}

Git open_worktree(Session& session, const ledger::Started& start) {
  if (auto git = checks::find_worktree(session.workspace, start.worktree)) {
    return std::move(*git);
  }
  if (start.worktree.empty()) {
    throw refusal("the log names no worktree for stage {} in this clone", start.stage)
        .hint("take it up, with any work of yours: git okstra stage start {}", start.stage);
  }
  if (checks::is_cut_off(start.worktree)) {
    throw refusal("git no longer knows the worktree '{}'", start.worktree)
        .hint("move the folder away, run `git okstra stage start {}`, and copy your edits back",
              start.stage);
  }
  if (fs::exists(Path(start.worktree) / ".git")) {
    throw refusal("'{}' is not a worktree of this repository", start.worktree)
        .hint("if this repository is a copy, work on stage {} in the original", start.stage);
  }
  throw refusal("the worktree of stage {} is gone: '{}'", start.stage, start.worktree)
      .hint("make it again, with its commits: git okstra stage start {}", start.stage);
}

}  // namespace okstra::stage
