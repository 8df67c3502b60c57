#include "handoff/history.hpp"

#include <algorithm>

#include "checks/commit_checks.hpp"
#include "git/committing.hpp"
#include "git/index.hpp"
#include "handoff/choices.hpp"
#include "handoff/messages.hpp"
#include "ledger/snapshot.hpp"

namespace okstra::handoff {
namespace {

class HistoryWriter {
 public:
  HistoryWriter(Session& session, const TaskState& state, const PullRequest& request,
                const Content& content, const Footing& footing)
      : session_(session),
        workspace_(session.workspace),
        state_(state),
        request_(request),
        content_(content),
        footing_(footing),
        own_(filtered(request.stages,
                      [&](const auto& id) { return !contains(footing.lower_stages, id); })) {}

  Oid write() {
    if (request_.history == History::merge && content_.has_history) {
      if (const auto merged = with_own_commits()) {
        return *merged;
      }
    }
    if (footing_.previous) {
      return add_round(*footing_.previous);
    }
    return request_.history == History::squash
               ? commit(footing_.ground, content_.tree,
                        {.parts = parts_of(state_, own_), .is_whole_task = request_.stage.empty()})
               : commit_each_stage();
  }

 private:
  /// Nothing if the branch has all of them already.
  std::optional<Oid> with_own_commits() {
    auto parents = footing_.commits();
    std::ranges::reverse(parents);
    parents.push_back(content_.commit);
    parents = workspace_.repository().independent_commits(parents);
    if (parents == std::vector{content_.commit}) {
      return content_.commit;
    }
    const auto& previous = footing_.previous;
    if (!contains(parents, content_.commit) ||
        (previous && tree_of(previous->commit) == content_.tree)) {
      return std::nullopt;
    }
    return merge(content_.tree, parents, session_.task.branches().result());
  }

  Oid commit_each_stage() {
    const auto patches = gate::stage_patches(workspace_, state_);
    std::vector<std::pair<Oid, CommitWork>> steps;
    auto tree = tree_of(footing_.ground);
    for (const auto& id : own_) {
      if (auto next = with_stage(workspace_, state_, patches, {tree}, id, content_.tree).tree;
          next != tree) {
        tree = std::move(next);
        steps.emplace_back(tree, CommitWork{state_.unit(id)});
      }
    }
    // The last commit also has what no stage's changes account for, such as a merge's resolution.
    if (steps.empty()) {
      steps.emplace_back();
    }
    steps.back().first = content_.tree;
    auto tip = footing_.ground;
    for (const auto& [step_tree, work] : steps) {
      tip = commit(tip, step_tree, work);
    }
    return tip;
  }

  Oid add_round(const ledger::HandoffBranch& previous) {
    auto tip = previous.commit;
    if (!workspace_.repository().is_ancestor(footing_.ground, tip)) {
      const auto& git = workspace_.git();
      const auto merged = git::merge_trees(git, tip, footing_.ground);
      const auto tree = git::settle_conflicts(git, merged, content_.tree);
      // A resolution may reach into files that merge cleanly.
      const auto work = work_since(previous);
      tip = merge(work.parts.empty() && work.dropped.empty() ? content_.tree : tree,
                  {tip, footing_.ground}, request_.base.empty() ? "base" : request_.base);
    }
    return commit(tip, content_.tree, work_since(previous));
  }

  [[nodiscard]] CommitWork work_since(const ledger::HandoffBranch& previous) const {
    const auto is_new = [&](const auto& id) {
      const auto& progress = state_.progress(id);
      return !contains(previous.heads, progress.done.head) && !progress.done.commits.empty() &&
             !(progress.fix && progress.fix->merge);
    };
    const auto is_dropped = [&](const auto& id) {
      return state_.is(ledger::Status::dropped, id) && !state_.progress(id).fix;
    };
    return {filtered(parts_of(state_, own_), is_new), filtered(previous.stages, is_dropped)};
  }

  Oid merge(const Oid& tree, const std::vector<Oid>& parents, const std::string& from) {
    return git::commit_tree(
        workspace_.git(), tree, parents,
        session_.merge_message(fmt::format("Merge branch '{}' into {}", from, request_.branch)),
        git::users_authorship(workspace_.config()));
  }

  /// The parent itself if that has the tree.
  Oid commit(const Oid& parent, const Oid& tree, CommitWork work) {
    if (tree_of(parent) == tree) {
      return parent;
    }
    // On top of a stage's own commits, its trailer would say that more was added to it.
    std::erase_if(work.parts, [&](const auto& id) {
      const auto& done = state_.progress(id).done;
      return done.commits.empty() || workspace_.repository().is_ancestor(done.head, parent);
    });
    const auto& git = checkout();
    git::stage_tree(git, parent, tree);
    const auto result = git::commit_staged(git, message_for(session_, state_, work));
    if (!result.ok()) {
      throw refusal("{} for '{}', so nothing was handed off",
                    result.hook.empty() ? "git cannot make a commit"
                                        : fmt::format("the {} hook refuses a commit", result.hook),
                    request_.branch)
          .with_details(last_lines(result.output(), 40))
          .hint("mend that, and repeat this command");
    }
    const auto made = Workspace(git).commit("HEAD");
    require_unchanged(made, parent, tree);
    return made.id;
  }

  void require_unchanged(const Commit& made, const Oid& parent, const Oid& tree) {
    if (made.tree != tree || made.parents != std::vector{parent}) {
      const auto paths = workspace_.repository().changed_paths(tree, made.tree);
      throw refusal("a commit hook changed {} for '{}', and only verified work is handed off",
                    paths.empty() ? "the history" : quoted_list(paths), request_.branch)
          .hint("have that change made and verified: git okstra fix \"...\"")
          .hint("or hand off the stages' own commits: git okstra handoff --history merge");
    }
  }

  /// Hooks may need what the plan's setup installs.
  const Git& checkout() {
    if (!checks_) {
      ledger::require_consent(session_.task, state_.approved());
      checks_.emplace(workspace_, session_.task, state_.plan, "handoff", content_.commit,
                      session_.author);
      checks_->run_setup();
    }
    return checks_->checkout().git();
  }

  Oid tree_of(const Oid& commit) { return workspace_.commit(commit).tree; }

  Session& session_;
  Workspace& workspace_;
  const TaskState& state_;
  const PullRequest& request_;
  const Content& content_;
  const Footing& footing_;
  Strings own_;  ///< The request's stages that its ground lacks.
  std::optional<checks::CommitChecks> checks_;
};

}  // namespace

std::vector<Oid> Footing::commits() const {
  return previous ? std::vector{ground, previous->commit} : std::vector{ground};
}

Oid make_tip(Session& session, const TaskState& state, const PullRequest& request,
             const Content& content, const Footing& footing) {
  return HistoryWriter(session, state, request, content, footing).write();
}

}  // namespace okstra::handoff
