#include "git/submodules.hpp"

#include "util/files.hpp"
#include "util/lock.hpp"

namespace okstra {
namespace {

/// A tag may be the user's own, so only this list says that a tagged commit is safe elsewhere.
constexpr std::string_view cloned_commits_file = "okstra-cloned";

std::optional<Git> checkout_at(const Path& folder) {
  auto git = fs::exists(folder / ".git") ? work_tree_around(folder) : std::nullopt;
  return git && git->location().top == folder ? git : std::nullopt;
}

/// The folders of the submodules, and of those within them, whether `.gitmodules` has them or not.
std::vector<Path> submodule_folders(const Git& git) {
  std::vector<Path> folders;
  for (const auto& entry : git.paths({"ls-files", "--stage", "-z"})) {
    if (!entry.starts_with("160000 ")) {
      continue;
    }
    const auto folder = git.location().top / entry.substr(entry.find('\t') + 1);
    folders.push_back(folder);
    if (const auto inner = checkout_at(folder)) {
      append(folders, submodule_folders(*inner));
    }
  }
  return folders;
}

/// A submodule's name may have slashes, and its git directory may have `modules` of its own.
void collect_repositories(const Path& folder, std::vector<Path>& found) {
  if (fs::is_regular_file(folder / "HEAD") && fs::is_directory(folder / "objects")) {
    found.push_back(folder);
    collect_repositories(folder / "modules", found);
  } else if (fs::is_directory(folder)) {
    for (const auto& entry : list_directory(folder)) {
      collect_repositories(entry, found);
    }
  }
}

/// `core.worktree` may name a folder that is gone, so it is overridden.
Git within(const Git& git, const Path& repository) {
  auto variables = without_repository_variables();
  variables["GIT_DIR"] = repository;
  variables["GIT_WORK_TREE"] = repository;
  return git.with(variables);
}

}  // namespace

void check_out_submodules(const Git& git) {
  if (!fs::exists(git.location().top / ".gitmodules")) {
    return;
  }
  // `--init` writes the shared configuration, and git does not wait for its lock.
  const auto folder = git.location().common_dir / "okstra";
  make_directories(folder);
  const auto lock = Lock::acquire(folder / "submodules.lock");
  git.run({"submodule", "--quiet", "update", "--init", "--recursive"});

  std::vector<Path> repositories;
  collect_repositories(git.location().git_dir / "modules", repositories);
  for (const auto& repository : repositories) {
    write_file(repository / cloned_commits_file,
               within(git, repository).output({"rev-parse", "--not", "HEAD", "--tags"}),
               FileKind::derived);
  }
}

Strings edited_submodules(const Git& git) {
  if (!fs::exists(git.location().top / ".gitmodules")) {
    return {};
  }
  Strings edited;
  for (const auto& entry :
       git.paths({"status", "--porcelain=v2", "-z", "--no-renames", "--untracked-files=no"})) {
    // "1 XY S<commit><modified><untracked> <three modes> <two names> <path>"
    const auto words = split(entry, ' ');
    if (words.size() > 8 && words[0] == "1" && words[2].starts_with('S') && words[2][2] == 'M') {
      edited.push_back(join({words.begin() + 8, words.end()}, " "));
    }
  }
  return edited;
}

Strings filled_placeholders(const Git& git) {
  Strings filled;
  for (const auto& folder : submodule_folders(git)) {
    if (fs::is_directory(folder) && !fs::is_empty(folder) && !checkout_at(folder)) {
      filled.push_back(folder.lexically_relative(git.location().top));
    }
  }
  return filled;
}

bool has_unpublished_submodule_commits(const Git& git, const Path& top, const Path& git_dir) {
  std::vector<Path> repositories;
  collect_repositories(git_dir / "modules", repositories);
  if (const auto worktree = checkout_at(top)) {
    // One that was cloned or made in place has its git directory in its own folder.
    for (const auto& folder : submodule_folders(*worktree)) {
      collect_repositories(folder / ".git", repositories);
    }
  }
  return std::ranges::any_of(repositories, [&](const Path& repository) {
    return !within(git, repository)
                .run({"rev-list", "-n1", "--ignore-missing", "--stdin", "--all", "--not",
                      "--remotes"},
                     read_if_present(repository / cloned_commits_file).value_or(""))
                .empty();
  });
}

}  // namespace okstra
