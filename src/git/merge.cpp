#include "git/merge.hpp"

#include "git/history.hpp"
#include "git/paths.hpp"
#include "util/files.hpp"

namespace okstra::git {
namespace {

constexpr int usage_exit_code = 129;

Git with_fixed_identity(const Git& git) {
  Variables identity;
  for (const std::string role : {"GIT_AUTHOR", "GIT_COMMITTER"}) {
    identity[role + "_NAME"] = "okstra";
    identity[role + "_EMAIL"] = "okstra@localhost";
    identity[role + "_DATE"] = "@1000000000 +0000";
  }
  return git.with(identity);
}

bool merges_cleanly_into(const Git& git, const Oid& ours, const Oid& theirs, const Oid& tree) {
  const auto merged = merge_trees(git, ours, theirs);
  return merged.conflicts.empty() && merged.tree == tree;
}

/// Whether `target` has an equivalent of each commit that it lacks, merges aside.
bool has_every_patch(const Git& git, const Oid& tip, const Oid& target) {
  return git
      .run({"rev-list", "--cherry-pick", "--right-only", "--no-merges", "--max-count=1",
            target + "..." + tip, "--"})
      .empty();
}

/// A merge has no patch id, so one that brings changes of its own cannot be accounted for.
bool has_only_clean_merges(const Git& git, const std::vector<Commit>& commits) {
  return std::ranges::all_of(commits, [&](const Commit& commit) {
    const auto& parents = commit.parents;
    return parents.size() < 2 ||
           (parents.size() == 2 && merges_cleanly_into(git, parents[0], parents[1], commit.tree));
  });
}

/// The commits of `target` that may have brought in changes to those paths, oldest first.
std::vector<Oid> commits_touching(const Git& git, const Oid& tip, const Oid& target,
                                  Strings paths) {
  constexpr std::size_t most_paths = 200;
  paths.resize(std::min(paths.size(), most_paths));
  Strings missing{"diff-tree", "-r", "--name-only", "--diff-filter=D", tip, target, "--"};
  append(missing, paths);
  Strings arguments{"rev-list", "--reverse", "--topo-order", target, "^" + tip, "--"};
  // A file that is gone may have been renamed, and have had the change under its new name.
  if (git.run(missing).empty()) {
    append(arguments, paths);
  }
  return split(git.run(arguments), '\n');
}

/// Whether one of the commits held all of the work, whatever became of it later.
bool was_once_merged(const Git& git, Repository& repository, const Oid& tip, const Oid& base,
                     const Strings& paths, const std::vector<Oid>& candidates) {
  // Each try starts git, and `status` asks about work that is not merged every time.
  constexpr int most_tries = 50;
  int tries = 0;
  for (const auto& id : candidates) {
    if (!std::ranges::includes(repository.changed_paths(base, id), paths)) {
      continue;
    }
    if (merges_cleanly_into(git, id, tip, repository.find_commit(id).value().tree)) {
      return true;
    }
    if (++tries == most_tries) {
      break;
    }
  }
  return false;
}

/// Whether each change was in one of the candidates, in order. Patch ids cannot tell that, since
/// they ignore white space and order.
bool were_picked_in_order(const Git& git, Repository& repository, std::vector<Commit> commits,
                          const std::vector<Oid>& candidates) {
  std::erase_if(commits, [](const Commit& commit) { return commit.parents.size() != 1; });
  for (const auto& id : candidates) {
    const auto tree = repository.find_commit(id).value().tree;
    for (; !commits.empty(); commits.pop_back()) {
      const auto before = repository.find_commit(commits.back().parents[0]).value().tree;
      const auto picked = replay_onto(git, {.tree = tree}, before, commits.back().tree);
      if (!picked.conflicts.empty() || picked.tree != tree) {
        break;
      }
    }
    if (commits.empty()) {
      return true;
    }
  }
  return false;
}

}  // namespace

MergedTree merge_trees(const Git& git, const Oid& ours, const Oid& theirs) {
  const Strings arguments{"merge-tree",  "--write-tree",  "-z",
                          "--name-only", "--no-messages", "--allow-unrelated-histories",
                          ours,          theirs};
  const auto result = git.attempt(arguments);
  if (result.exit_code == usage_exit_code) {
    throw misuse("this git cannot merge without a checkout")
        .blaming(ErrorKind::environment)
        .hint("install git 2.38 or later");
  }
  const auto fields = split(result.out, '\0');
  if (fields.empty() || result.ending != Ending::exited || result.exit_code > 1) {
    throw git_failure(arguments, result);
  }
  MergedTree merged{.tree = fields.front(), .conflicts = {fields.begin() + 1, fields.end()}};
  sort_unique(merged.conflicts);
  if (!result.ok() && merged.conflicts.empty()) {
    merged.conflicts = {"."};
  }
  return merged;
}

MergedTree merge_all(const Git& git, Repository& repository, const std::vector<Oid>& commits) {
  auto ours = commits.at(0);
  MergedTree merged{.tree = repository.find_commit(ours).value().tree};
  for (std::size_t i = 1; i < commits.size(); ++i) {
    const auto next = merge_trees(git, ours, commits[i]);
    merged.tree = next.tree;
    append_new(merged.conflicts, next.conflicts);
    if (i + 1 < commits.size()) {
      ours = commit_tree(git, next.tree, {ours, commits[i]}, "Baseline", Authorship::scratch);
    }
  }
  return merged;
}

MergedTree replay_onto(const Git& git, const MergedTree& onto, const Oid& from, const Oid& to) {
  if (onto.tree == from) {
    return {to, onto.conflicts};
  }
  // Before 2.40, merge-tree takes its base only from the history.
  const auto base = commit_tree(git, from, {}, "Base", Authorship::scratch);
  auto merged = merge_trees(git, commit_tree(git, onto.tree, {base}, "Ours", Authorship::scratch),
                            commit_tree(git, to, {base}, "Theirs", Authorship::scratch));
  append_new(merged.conflicts, onto.conflicts);
  return merged;
}

Oid settle_conflicts(const Git& git, const MergedTree& merged, const Oid& settled) {
  if (merged.conflicts.empty()) {
    return merged.tree;
  }
  const TemporaryDirectory scratch;
  const auto writer = git.with_index(fs::absolute(scratch.path()) / "index");
  writer.run({"-c", "core.sparseCheckout=false", "read-tree", merged.tree});
  writer.run({"-c", "core.sparseCheckout=false", "reset", "--quiet", "--no-refresh",
              "--pathspec-from-file=-", "--pathspec-file-nul", settled},
             join(merged.conflicts, {"\0", 1}));
  return writer.run({"write-tree"});
}

Authorship users_authorship(const Config& config) {
  return config.flag("commit.gpgSign") ? Authorship::signer : Authorship::user;
}

Oid commit_tree(const Git& git, const Oid& tree, const std::vector<Oid>& parents,
                const std::string& message, Authorship authorship) {
  Strings arguments{"commit-tree", tree};
  for (const auto& parent : parents) {
    append(arguments, {"-p", parent});
  }
  const auto text = message.ends_with('\n') ? message : message + '\n';
  if (authorship == Authorship::scratch) {
    return with_fixed_identity(git).run(arguments, text);
  }
  if (authorship == Authorship::signer) {
    arguments.emplace_back("--gpg-sign");
  }
  return git.run(arguments, text);
}

bool is_merged(const Git& git, Repository& repository, const Oid& tip, const Oid& target) {
  if (repository.is_ancestor(tip, target)) {
    return true;
  }
  const auto work = repository.find_commit(tip).value().tree;
  const auto present = repository.find_commit(target).value().tree;
  if (work == present || repository.find_exact_squash(tip, target)) {
    return true;
  }
  const auto base = merge_base(git, tip, target);
  if (!base) {
    return false;
  }
  if (merges_cleanly_into(git, target, tip, present)) {
    return true;
  }
  const auto paths = repository.changed_paths(*base, tip);
  const auto candidates = commits_touching(git, tip, target, paths);
  if (candidates.empty()) {
    return false;
  }
  if (was_once_merged(git, repository, tip, *base, paths, candidates)) {
    return true;
  }
  const auto commits = repository.history({tip}, {target});
  return has_every_patch(git, tip, target) && has_only_clean_merges(git, commits) &&
         were_picked_in_order(git, repository, commits, candidates);
}

}  // namespace okstra::git
