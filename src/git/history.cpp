#include "git/history.hpp"

#include "git/ref_names.hpp"
#include "util/files.hpp"

namespace okstra::git {
namespace {

bool records_a_new_commit(std::string_view action) {
  if (action == "cherry-pick: fast-forward") {
    return false;
  }
  if (action.starts_with("merge ") || action.starts_with("pull")) {
    return action.find(": Merge made by ") != std::string_view::npos;
  }
  return action.starts_with("commit") || action.starts_with("cherry-pick:") ||
         action.starts_with("revert:") || action.starts_with("am:");
}

}  // namespace

std::optional<Oid> merge_base(const Git& git, const Oid& first, const Oid& second) {
  return git.query({"merge-base", first, second});
}

bool is_reachable(const Git& git, const Oid& commit, const Strings& prefixes) {
  Strings arguments{"rev-list", "-1", commit, "--not", "--branches", "--tags"};
  for (const auto& prefix : prefixes) {
    arguments.push_back("--glob=" + prefix);
  }
  arguments.emplace_back("--");
  return git.run(arguments).empty();
}

std::vector<Oid> commits_only_in(const Git& git, const Path& git_dir) {
  Strings stashes;
  for (const auto* file : {"rebase-merge/autostash", "rebase-apply/autostash"}) {
    append(stashes, split(read_if_present(git_dir / file).value_or(""), '\n'));
  }
  // git would read every branch, to find that the one which HEAD is on holds all of it.
  if (git.is_ordinary() && stashes.empty() && !fs::exists(git_dir / "MERGE_AUTOSTASH") &&
      !fs::exists(git_dir / "refs" / "worktree") &&
      read_if_present(git_dir / "HEAD").value_or("").starts_with("ref: refs/heads/")) {
    return {};
  }
  Strings arguments{"rev-list", "--ignore-missing", "HEAD", "MERGE_AUTOSTASH",
                    "--glob=refs/worktree"};
  append(arguments, stashes);
  append(arguments, {"--not", "--branches", "--tags", "--remotes", "--glob=refs/okstra", "--"});
  auto variables = without_repository_variables(git.host());
  variables["GIT_DIR"] = git_dir;
  return split(git.with(variables).run(arguments), '\n');
}

bool shares_first_commit(const Git& git, const Git& other) {
  const auto first = git.attempt({"rev-list", "--max-parents=0", "-n1", "HEAD", "--"});
  return other.with({{"GIT_NO_LAZY_FETCH", "1"}})
      .attempt({"cat-file", "-e", first_line(first.out)})
      .ok();
}

std::vector<ReflogEntry> reflog(const Git& git, const std::string& ref) {
  const auto lines = git.run({"log", "--walk-reflogs", "--ignore-missing", "--no-show-signature",
                              "--format=%H %gs", ref, "--"});
  std::vector<ReflogEntry> entries;
  for (const auto& line : split(lines, '\n')) {
    entries.push_back({line.substr(0, line.find(' ')), line.substr(line.find(' ') + 1)});
  }
  return entries;
}

std::vector<Oid> commits_made_on(const Git& git, const std::string& branch) {
  std::vector<Oid> made;
  for (const auto& [commit, subject] : reflog(git, branch_ref(branch))) {
    if (records_a_new_commit(subject)) {
      made.push_back(commit);
    }
  }
  return made;
}

Strings recent_subjects(const Git& git, const Oid& tip, int count) {
  const auto log = git.attempt({"log", fmt::format("-{}", count), "--no-merges",
                                "--no-show-signature", "--format=%s", tip, "--"});
  return split_list(log.out, "\n");
}

std::string short_log(const Git& git, const Oid& tip, int count, const Strings& paths) {
  Strings arguments{
      "log", fmt::format("-{}", count), "--no-show-signature", "--format=%h %as %s", tip, "--"};
  append(arguments, paths);
  return git.run(arguments);
}

std::string log_with_files(const Git& git, const Oid& tip, const std::vector<Oid>& hidden) {
  Strings arguments{"log",        "--reverse",     "--no-show-signature",
                    "--no-color", "--name-status", "--format=%h %an: %s",
                    tip,          "--not"};
  append(arguments, hidden);
  arguments.emplace_back("--");
  return replace_all(replace_all(git.run(arguments), "\n\n", "\n"), "\t", " ");
}

Strings paths_committed_since(const Git& git, const std::string& time, const Oid& base) {
  return git.paths({"log", "-z", "--format=", "--name-only", "--no-renames", "--no-show-signature",
                    "--ignore-missing", "--since=" + time, "HEAD", "^" + base, "--"});
}

}  // namespace okstra::git
