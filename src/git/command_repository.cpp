#include "git/command_repository.hpp"

#include <set>

#include "git/paths.hpp"

namespace okstra::git {
namespace {

struct Blob {
  Oid id;
  std::string path;
};

/// The files among the entries that `git ls-tree` finds with these arguments.
std::vector<Blob> blobs_in(const Git& git, Strings arguments) {
  arguments.insert(arguments.begin(), {"ls-tree", "-z", "--full-tree"});
  std::vector<Blob> blobs;
  for (const auto& entry : split(git.output(arguments), '\0')) {
    const auto tab = entry.find('\t');
    if (const auto fields = split(entry.substr(0, tab), ' '); fields.at(1) == "blob") {
      blobs.push_back({fields.at(2), entry.substr(tab + 1)});
    }
  }
  return blobs;
}

std::vector<Commit> list_commits(const Git& git, const std::string& order, std::string revisions) {
  const auto output = git.run({"rev-list", order, "--no-commit-header", "--encoding=UTF-8",
                               "--format=%H %T %P%x00%B%x00", "--stdin"},
                              std::move(revisions));
  const auto fields = split(output, '\0');
  std::vector<Commit> commits;
  for (std::size_t i = 0; i + 1 < fields.size(); i += 2) {
    const auto ids = split_list(fields[i], " ");
    commits.push_back({ids.at(0), ids.at(1), {ids.begin() + 2, ids.end()}, fields[i + 1]});
  }
  return commits;
}

}  // namespace

CommandRepository::CommandRepository(const Git& git)
    : git_(git.with({{"GIT_NO_REPLACE_OBJECTS", "1"}})) {}

std::optional<Commit> CommandRepository::find_commit(const std::string& revision) {
  const auto id =
      git_.query({"rev-parse", "--verify", "--quiet", "--end-of-options", revision + "^{commit}"});
  if (!id || id->starts_with('^')) {
    return std::nullopt;
  }
  return list_commits(git_, "--no-walk", *id + '\n').at(0);
}

std::optional<std::string> CommandRepository::read_file(const Oid& tree, const std::string& path) {
  const auto file = tree_path(path).value_or("");
  if (file.empty()) {
    return std::nullopt;
  }
  // `cat-file` alone cannot tell a path that is absent from an object that is lost.
  const auto blobs = blobs_in(git_, {tree, "--", file});
  if (blobs.empty()) {
    return std::nullopt;
  }
  return git_.output({"cat-file", "blob", blobs.front().id});
}

Strings CommandRepository::list_files(const Oid& tree, const std::string& folder) {
  Strings files;
  if (const auto start = tree_path(folder)) {
    for (auto& blob : blobs_in(git_, {"-r", tree, "--", start->empty() ? "." : *start + '/'})) {
      files.push_back(std::move(blob.path));
    }
  }
  return files;
}

Strings CommandRepository::changed_paths(const Oid& from_tree, const Oid& to_tree) {
  return git_.paths({"diff-tree", "-r", "-z", "--name-only", "--no-renames",
                     "--ignore-submodules=none", from_tree, to_tree, "--"});
}

std::vector<Commit> CommandRepository::history(const std::vector<Oid>& tips,
                                               const std::vector<Oid>& hidden) {
  if (tips.empty()) {
    return {};
  }
  auto revisions = join(tips, "\n") + '\n';
  for (const auto& commit : hidden) {
    revisions += '^' + commit + '\n';
  }
  return list_commits(git_, "--topo-order", std::move(revisions));
}

bool CommandRepository::is_ancestor(const Oid& ancestor, const Oid& descendant) {
  return git_.query({"merge-base", "--is-ancestor", ancestor, descendant}).has_value();
}

std::vector<Oid> CommandRepository::independent_commits(const std::vector<Oid>& commits) {
  if (commits.size() < 2) {
    return commits;
  }
  Strings arguments{"merge-base", "--independent"};
  append(arguments, commits);
  const auto lines = split(git_.run(arguments), '\n');
  std::set<Oid> unplaced(lines.begin(), lines.end());
  std::vector<Oid> independent;
  for (const auto& commit : commits) {
    if (unplaced.erase(commit) != 0) {
      independent.push_back(commit);
    }
  }
  return independent;
}

std::optional<Oid> CommandRepository::find_exact_squash(const Oid& /*tip*/, const Oid& /*target*/) {
  return std::nullopt;
}

std::vector<Ref> CommandRepository::refs(const std::string& prefix) {
  std::vector<Ref> found;
  const auto lines = git_.run({"for-each-ref", "--format=%(refname) %(objectname)", "--", prefix});
  for (const auto& line : split(lines, '\n')) {
    const auto space = line.find(' ');
    found.push_back({line.substr(0, space), line.substr(space + 1)});
  }
  return found;
}

std::map<std::string, Oid> CommandRepository::local_refs() {
  std::map<std::string, Oid> found;
  for (const auto& line : split(git_.output({"for-each-ref", "--format=%(objectname) %(refname)",
                                             "refs/heads", "refs/tags", "refs/stash"}),
                                '\n')) {
    found.emplace(line.substr(line.find(' ') + 1), line.substr(0, line.find(' ')));
  }
  return found;
}

void CommandRepository::set_ref(const std::string& name, const Oid& target,
                                const std::optional<Oid>& expected) {
  Strings arguments{"update-ref", "-m", "okstra", "--", name, target};
  if (name.starts_with("refs/heads/")) {
    // commits_made_on() needs the reflog, which a bare repository does not keep by default.
    arguments.insert(arguments.begin() + 1, "--create-reflog");
  }
  if (expected) {
    arguments.push_back(*expected);
  }
  git_.run(arguments);
}

void CommandRepository::delete_ref(const std::string& name, const Oid& expected) {
  if (expected.empty()) {  // git would take that for "wherever it is".
    throw refusal("cannot delete '{}' without knowing where it points", name);
  }
  git_.run({"update-ref", "-d", "--", name, expected});
}

std::vector<Worktree> CommandRepository::worktrees() {
  return registered_worktrees(git_);
}

Worktree CommandRepository::add_worktree(const Path& path, const std::string& branch,
                                         const Oid& commit) {
  const auto folder = fs::weakly_canonical(fs::absolute(path) / ".git").parent_path();
  for (const auto& worktree : worktrees_on(git_, branch)) {
    if (worktree.path != folder) {
      throw refusal("the branch '{}' is checked out at '{}'", branch, worktree.path.native())
          .hint("free the branch with: git -C {} switch --detach",
                shell_quote(worktree.path.native()))
          .hint("if it was moved from here, take it back: git worktree move -f -f {} {}",
                shell_quote(worktree.path.native()), shell_quote(folder.native()));
    }
    if (holds_files(folder) && fs::exists(folder / ".git")) {
      return worktree;
    }
  }
  const auto paths = clear_worktree_paths(git_, folder);
  Strings arguments{"worktree", "add", "--quiet", "--no-checkout", "--lock"};
  if (branch.empty()) {
    append(arguments, {"--detach", "--", paths.staging, commit});
  } else if (find_commit("refs/heads/" + branch)) {
    append(arguments, {"--", paths.staging, branch});
  } else {  // git would guess at a remote's branch, and track it.
    throw refusal("there is no branch '{}' to make a worktree on", branch);
  }
  git_.run(arguments);
  git_.run({"worktree", "move", "--force", "--force", "--", paths.staging, paths.path});
  return {paths.path, paths.git_dir, branch};
}

void CommandRepository::forget_worktree(const Worktree& worktree) {
  unregister_worktree(git_, worktree.git_dir);
}

}  // namespace okstra::git
