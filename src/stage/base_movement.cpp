#include "stage/base_movement.hpp"

#include "gate/own_changes.hpp"
#include "git/history.hpp"
#include "ledger/request_branches.hpp"
#include "ledger/task_key.hpp"

namespace okstra::stage {

bool is_okstras_file(const ledger::Approved& approval, const std::string& path) {
  return path.starts_with(".okstra/") || path.starts_with(".specops/") ||
         std::ranges::count(approval.files, path, &ledger::ApprovedFile::path) > 0;
}

std::vector<Oid> merge_targets(Workspace& workspace, const ledger::Approved& approval) {
  if (!approval.base_branch.empty()) {
    return gate::base_branch_tips(workspace, approval);
  }
  const auto head = workspace.repository().find_commit("HEAD");
  return head ? std::vector{head->id} : std::vector<Oid>();
}

bool is_merged_into_base(Workspace& workspace, const ledger::Approved& approval, const Oid& tip) {
  return std::ranges::any_of(merge_targets(workspace, approval), [&](const Oid& target) {
    return git::is_merged(workspace.git(), workspace.repository(), tip, target);
  });
}

bool is_result_merged(Workspace& workspace, const TaskState& state, const Oid& result) {
  return is_result_merged(workspace, state, result, [&](const Oid& tip) {
    return is_merged_into_base(workspace, state.approved(), tip);
  });
}

bool is_result_merged(Workspace& workspace, const TaskState& state, const Oid& result,
                      const std::function<bool(const Oid&)>& is_in_base) {
  auto& repository = workspace.repository();
  // What others have added to the request, such as a suggestion, may have changed the task's lines.
  const auto is_merged_request = [&](const ledger::RequestBranch& branch) {
    const auto& pushed = branch.pushed;
    if (pushed.tree != workspace.commit(result).tree) {
      return false;
    }
    const auto theirs =
        repository.find_commit(fmt::format("refs/remotes/{}/{}", pushed.remote, branch.name));
    return pushed.step == ledger::BranchStep::merged ||
           (theirs && repository.find_commit(pushed.commit) &&
            repository.is_ancestor(pushed.commit, theirs->id) && is_in_base(theirs->id));
  };
  return is_in_base(result) ||
         std::ranges::any_of(ledger::request_branches(state), is_merged_request);
}

git::MergedTree merge_base_in(Workspace& workspace, const TaskState& state, const Oid& ours,
                              const Oid& base) {
  const auto& git = workspace.git();
  auto merged = git::merge_trees(git, ours, base);
  if (merged.conflicts.empty()) {
    return merged;
  }
  auto& repository = workspace.repository();
  std::vector parents{base};
  for (const auto& id : state.ids_with(ledger::Status::done)) {
    const auto& head = state.progress(id).head();
    if (repository.is_ancestor(head, ours) && !repository.is_ancestor(head, base) &&
        git::is_merged(git, repository, head, base)) {
      append_new(parents, {head});
    }
  }
  if (parents.size() == 1) {
    return merged;
  }
  auto as_if_merged = git::merge_trees(git, ours,
                                       git::commit_tree(git, workspace.commit(base).tree, parents,
                                                        "Squashed", git::Authorship::scratch));
  return as_if_merged.conflicts.empty() ? as_if_merged : merged;
}

std::optional<std::string> base_movement(Workspace& workspace, const TaskState& state,
                                         const Oid& result) {
  const auto& approval = state.approved();
  auto& repository = workspace.repository();
  if (approval.base_branch.empty() || result.empty() || !repository.find_commit(result)) {
    return std::nullopt;
  }
  const auto name = base_branch_name(approval.base_branch);
  const auto tips = gate::base_branch_tips(workspace, approval);
  if (tips.empty() && !approval.elsewhere) {
    return fmt::format(
        "the base branch '{}' has moved or is gone, so the result may be behind its successor",
        name);
  }
  const auto holds_base = [&](const Oid& tip) {
    return repository.is_ancestor(approval.base, tip);
  };
  for (const auto& tip : tips) {
    // Where the base itself was taken back, merging the result would bring it in again.
    const bool is_rewound = !approval.elsewhere && std::ranges::none_of(tips, holds_base);
    if (!is_rewound && repository.is_ancestor(tip, result)) {
      continue;
    }
    const auto fork =
        is_rewound ? approval.base : git::merge_base(workspace.git(), result, tip).value_or(result);
    auto changed = repository.changed_paths(fork, tip);
    std::erase_if(changed, [&](const auto& path) { return is_okstras_file(approval, path); });
    if (!changed.empty() && !is_result_merged(workspace, state, result)) {
      return fmt::format(
          "'{}' has moved, and {}: its checks did not run with the changes to {}\n"
          "hint: bring it up to date: git okstra update{}",
          name,
          is_rewound ? "no longer holds the result's base"
                     : fmt::format("the result is {} behind it",
                                   counted(repository.history({tip}, {result}).size(), "commit")),
          quoted_list(changed, 3), is_rewound ? " --onto " + shell_quote(name) : "");
    }
  }
  return std::nullopt;
}

std::optional<Oid> newest_base(Workspace& workspace, const ledger::Approved& approval) {
  std::optional<Oid> newest;
  for (const auto& tip : gate::base_branch_tips(workspace, approval)) {
    // The upstream comes last, and so wins where the two have gone separate ways.
    if (tip != approval.base && workspace.repository().is_ancestor(approval.base, tip) &&
        !(newest && workspace.repository().is_ancestor(tip, *newest))) {
      newest = tip;
    }
  }
  return newest;
}

BaseDistance base_distance(Workspace& workspace, const TaskState& state, const Oid& result) {
  const auto& approval = state.approved();
  BaseDistance distance{base_branch_name(approval.base_branch)};
  if (approval.base_branch.empty()) {
    return distance;
  }
  auto& repository = workspace.repository();
  const auto tip = newest_base(workspace, approval).value_or(approval.base);
  const auto behind = repository.history({tip}, {result.empty() ? approval.base : result}).size();
  if (behind == 0 || result.empty()) {
    distance.behind = behind;
  } else if (!is_result_merged(workspace, state, result)) {
    distance.behind = behind;
    distance.conflicts = merge_base_in(workspace, state, result, tip).conflicts;
  }
  return distance;
}

std::string base_branch_name(const std::string& ref) {
  return replace_all(git::branch_name(ref), "refs/remotes/", "");
}

}  // namespace okstra::stage
