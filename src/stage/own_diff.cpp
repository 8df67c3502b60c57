#include "stage/own_diff.hpp"

#include "checks/worktrees.hpp"
#include "gate/objections.hpp"
#include "gate/own_changes.hpp"
#include "git/history.hpp"
#include "git/merge.hpp"
#include "git/prepared_index.hpp"
#include "git/refs.hpp"
#include "git/worktree_registry.hpp"
#include "ledger/carry.hpp"
#include "ledger/result.hpp"

namespace okstra::stage {
namespace {

/// A stage's work so far, as if it were committed now. Empty if this clone has none.
Oid work_in_progress(Session& session, const TaskState& state, const std::string& stage) {
  const auto& start = state.progress(stage).start;
  const auto git = checks::find_worktree(session.workspace, start.worktree);
  if (!git || !fs::exists(git->index_file())) {
    return start.branch.empty() ? "" : session.workspace.branch_tip(start.branch);
  }
  auto unstaged = git::find_unstaged(*git);
  std::erase_if(unstaged.untracked, [&](auto& path) { return state.by_products.contains(path); });
  std::vector parents{git::head_commit(*git)};
  append(parents, git::merge_heads(*git));
  return git::commit_tree(*git, git::content_tree(*git, unstaged), parents, "Work in progress",
                          git::Authorship::scratch);
}

OwnDiff diff_of_done_stage(Session& session, const TaskState& state, const std::string& stage) {
  auto& workspace = session.workspace;
  const auto carry = ledger::read_carry(session.task, state.progress(stage).done);
  const auto tree = workspace.commit(carry.head).tree;
  if (carry.commits.empty()) {
    return {tree, tree};
  }
  // The base branch or a later stage may hold its commits by now, so only the ledger tells them.
  const auto ground =
      gate::boundary_of(mapped(carry.commits, [&](auto& id) { return workspace.commit(id); }));
  return {gate::own_changes_over(workspace, carry.base, ground, {carry.head}, tree).baseline, tree};
}

/// The base, and those tips of its branch that do not hold the task's own work.
std::vector<Oid> ground_of_task(Workspace& workspace, const TaskState& state) {
  auto ground = gate::base_branch_tips(workspace, state.approved());
  std::erase_if(ground, [&](const Oid& tip) {
    return std::ranges::any_of(state.ids_with(ledger::Status::done), [&](const auto& id) {
      const auto& progress = state.progress(id);
      return !progress.done.commits.empty() &&
             workspace.repository().is_ancestor(progress.head(), tip);
    });
  });
  ground.push_back(state.approved().base);
  return ground;
}

}  // namespace

OwnDiff diff_of_task(Session& session, const TaskState& state) {
  auto& workspace = session.workspace;
  const auto& base = state.approved().base;
  OwnDiff diff;
  auto tips = mapped(state.ids_with(ledger::Status::done),
                     [&](const auto& id) { return state.progress(id).head(); });
  tips.push_back(ledger::current_result(workspace, session.task, state));
  for (const auto& id : state.ids_with(ledger::Status::started)) {
    if (const auto& progress = state.progress(id); progress.holder.is_elsewhere()) {
      session.user->tell(fmt::format("the work on {} is in another clone, and is left out",
                                     ledger::label(state.stage(id))));
    } else if (progress.folded_into.empty()) {
      tips.push_back(work_in_progress(session, state, id));
      diff.running.push_back(id);
    }
  }
  std::erase(tips, "");
  tips = tips.empty() ? std::vector{base} : workspace.repository().independent_commits(tips);
  const auto merged = git::merge_all(workspace.git(), workspace.repository(), tips);
  if (!merged.conflicts.empty()) {
    session.user->warn(fmt::format("the stages conflict in {}, which is shown with markers",
                                   quoted_list(merged.conflicts)));
  }
  // The base may have moved on without the work.
  const auto fork = git::merge_base(workspace.git(), base, tips.front()).value_or(base);
  diff.to = merged.tree;
  diff.from =
      gate::own_changes_over(workspace, fork, ground_of_task(workspace, state), tips, diff.to)
          .baseline;
  return diff;
}

OwnDiff diff_of_stage(Session& session, const TaskState& state, std::string_view stage) {
  const auto& lead = state.progress(state.stage(stage).id).folded_into;
  const auto id = lead.empty() ? std::string(stage) : lead;
  if (!lead.empty()) {
    session.user->tell(fmt::format(
        "stage {} was folded into stage {}, and this is the work of both", stage, lead));
  }
  const auto& progress = state.progress(id);
  if (progress.status == ledger::Status::done) {
    return diff_of_done_stage(session, state, id);
  }
  const auto tip = work_in_progress(session, state, id);
  if (progress.status == ledger::Status::started && progress.holder.is_elsewhere()) {
    throw refusal("{} is held by {}, and its work is there", ledger::label(state.stage(id)),
                  progress.holder.describe());
  }
  if (tip.empty()) {
    throw gate::closed_stage(ledger::rules_of(state, id));
  }
  const auto tree = session.workspace.commit(tip).tree;
  return {gate::own_changes(session.workspace, state, id, {tip}, tree).baseline, tree,
          progress.status == ledger::Status::started ? Strings{id} : Strings()};
}

}  // namespace okstra::stage
