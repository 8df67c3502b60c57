#include "git/worktree_registry.hpp"

#include "util/hash.hpp"
#include "util/path_names.hpp"

namespace okstra::git {
namespace {

Path registry_of(const Git& git) {
  return git.location().common_dir / "worktrees";
}

std::string line_in(const Path& file) {
  return first_line(read_if_present(file).value_or(""));
}

/// Empty if the entry does not say yet.
Path folder_of(const Path& git_dir) {
  const auto link = line_in(git_dir / "gitdir");
  if (link.empty()) {
    return {};
  }
  // Another process may move or remove the folder while its links are being followed.
  const auto folder = (git_dir / link).parent_path();
  std::error_code gone;
  const auto real = fs::weakly_canonical(folder, gone);
  return gone ? folder.lexically_normal() : real;
}

std::string branch_in(const Git& git, const Path& git_dir) {
  constexpr std::string_view prefix = "ref: refs/heads/";
  auto head = line_in(git_dir / "HEAD");
  if (head == "ref: refs/heads/.invalid") {  // The real one is in a reftable.
    // git fails on an entry that is half made, and that has no branch.
    head = "ref: " +
           first_line(
               git.with({{"GIT_DIR", git_dir}}).attempt({"symbolic-ref", "--quiet", "HEAD"}).out);
  }
  return head.starts_with(prefix) ? head.substr(prefix.size()) : "";
}

bool is_whole(const Path& git_dir, const Path& folder) {
  const bool in_staging =
      git_dir.filename().native().starts_with("okstra-") && folder.filename() == git_dir.filename();
  return !folder.empty() && !in_staging && !line_in(git_dir / "commondir").empty() &&
         line_in(git_dir / "HEAD").find_first_not_of('0') != std::string::npos;
}

/// Empty in a bare repository.
Path main_folder(const Git& git) {
  const auto& [top, git_dir, common_dir] = git.location();
  if (git_dir == common_dir) {
    return top;
  }
  const auto result =
      git.with({{"GIT_DIR", common_dir}, {"GIT_WORK_TREE", std::nullopt}})
          .attempt({"-C", common_dir.parent_path(), "rev-parse", "--show-toplevel"});
  const Path folder = first_line(result.out);
  // Nothing records the folder that belongs to a `--separate-git-dir`.
  const bool is_known = common_dir.filename() == ".git" || folder != common_dir.parent_path();
  return result.ok() && is_known ? folder : Path();
}

/// An entry that `git worktree move` took elsewhere keeps its name, so that name is passed over.
WorktreePaths choose_paths(const Git& git, const Path& path) {
  for (std::string seed = path;; seed += '+') {
    const auto name = "okstra-" + sha256(seed).substr(0, 12);
    WorktreePaths paths{path, registry_of(git) / name, path.parent_path() / name};
    const auto owner = folder_of(paths.git_dir);
    if (owner.empty() || owner == paths.path || owner == paths.staging) {
      return paths;
    }
  }
}

void remove_unfilled(const Path& folder) {
  if (holds_files(folder)) {
    throw refusal("cannot make a worktree at '{}': something else is there", folder.native())
        .hint("move it away, and run the command again");
  }
  fs::remove(folder / ".git");
  fs::remove(folder);
}

/// Finding a worktree's folder costs more than all the rest, so `wants` sees its branch first.
std::vector<Worktree> worktrees_where(const Git& git, const auto& wants) {
  std::vector<Worktree> found;
  const auto& common_dir = git.location().common_dir;
  if (auto branch = branch_in(git, common_dir); wants(branch)) {
    if (auto top = main_folder(git); !top.empty()) {
      found.push_back({std::move(top), common_dir, std::move(branch)});
    }
  }
  for (const auto& git_dir : list_directory(registry_of(git))) {
    if (auto branch = branch_in(git, git_dir); wants(branch)) {
      if (auto folder = folder_of(git_dir); is_whole(git_dir, folder)) {
        found.push_back({std::move(folder), git_dir, std::move(branch)});
      }
    }
  }
  return found;
}

}  // namespace

std::vector<Worktree> registered_worktrees(const Git& git) {
  return worktrees_where(git, [](const std::string& /*branch*/) { return true; });
}

std::optional<Worktree> worktree_made_at(const Git& git, const Path& path) {
  const auto git_dir = choose_paths(git, path).git_dir;
  if (folder_of(git_dir) != path || !is_whole(git_dir, path)) {
    return std::nullopt;
  }
  Worktree worktree{path, git_dir, branch_in(git, git_dir)};
  return !is_present(path) || is_usable(worktree) ? std::optional(std::move(worktree))
                                                  : std::nullopt;
}

std::vector<Worktree> worktrees_on(const Git& git, const std::string& branch) {
  const auto is_it = [&](const std::string& other) { return other == branch; };
  return branch.empty() ? std::vector<Worktree>() : worktrees_where(git, is_it);
}

std::optional<Git> repository_at(const Host& host, const Path& top) {
  auto git = fs::exists(top / ".git") ? work_tree_around(host, top) : std::nullopt;
  std::error_code missing;
  return git && fs::equivalent(git->location().top, top, missing) ? git : std::nullopt;
}

std::optional<std::string> git_dir_link(const Path& folder) {
  constexpr std::string_view prefix = "gitdir: ";
  const auto line = fs::is_regular_file(folder / ".git") ? line_in(folder / ".git") : "";
  return line.starts_with(prefix) ? std::optional(line.substr(prefix.size())) : std::nullopt;
}

bool is_usable(const Worktree& worktree) {
  const auto git_dir = worktree.path / git_dir_link(worktree.path).value_or(".git");
  std::error_code missing;
  return fs::equivalent(git_dir, worktree.git_dir, missing);
}

bool is_unfilled(const Worktree& worktree) {
  return worktree.git_dir.filename().native().starts_with("okstra-") &&
         worktree.git_dir.parent_path().filename() == "worktrees" &&
         !fs::exists(worktree.git_dir / "index");
}

void unregister_worktree(const Git& git, const Path& git_dir) {
  if (git_dir.parent_path() != registry_of(git)) {
    throw refusal("'{}' does not belong to a linked worktree", git_dir.native());
  }
  fs::remove(git_dir / "gitdir");
  fs::remove_all(git_dir);
}

WorktreePaths clear_worktree_paths(const Git& git, const Path& path) {
  auto paths = choose_paths(git, path);
  remove_unfilled(paths.path);
  remove_unfilled(paths.staging);
  for (const auto& git_dir : list_directory(registry_of(git))) {
    if (git_dir == paths.git_dir || folder_of(git_dir) == path) {
      unregister_worktree(git, git_dir);
    }
  }
  make_directories(path.parent_path());
  return paths;
}

bool holds_files(const Path& folder) {
  if (!fs::is_directory(folder)) {
    return is_present(folder);
  }
  return std::ranges::any_of(list_directory(folder), [](const Path& entry) {
    return entry.filename() != ".git" || !fs::is_regular_file(entry);
  });
}

}  // namespace okstra::git
