#include "sandbox/ways_out.hpp"

#include "util/path_names.hpp"
#include "util/unicode.hpp"

namespace okstra::sandbox {
namespace {

/// The links at and below the paths that okstra reads and writes in a worktree.
Paths links_among_own_files(const Path& top) {
  const auto own = top / ".okstra";
  if (fs::is_symlink(own)) {
    return {own};
  }
  auto links = filtered(Paths{own / "build", own / "context"},
                        [](const Path& path) { return fs::is_symlink(path); });
  if (fs::is_directory(fs::symlink_status(own / "context"))) {
    for (const auto& entry : fs::recursive_directory_iterator(own / "context")) {
      if (entry.is_symlink()) {
        links.push_back(entry.path());
      }
    }
  }
  return links;
}

/// Returns where the folder's `.git` is now.
Path set_repository_aside(const Path& folder) {
  auto aside = folder / ".okstra-refused";
  while (is_present(aside)) {
    aside += "-again";
  }
  write_file(aside / ".gitignore", "*\n");
  fs::rename(folder / ".git", aside / "git");
  return aside / "git";
}

}  // namespace

WaysOut::WaysOut(Git worktree, Purpose purpose, Paths hooks)
    : git_(std::move(worktree)),
      purpose_(purpose),
      hooks_(std::move(hooks)),
      links_(links_among_own_files(git_.location().top)) {
  std::erase_if(hooks_, [&](const Path& folder) {
    std::error_code impossible;
    if (purpose != Purpose::setup) {
      fs::create_directories(folder, impossible);
    }
    return !fs::is_directory(folder, impossible);
  });
  // A submodule may have the user's hooks, or those that the setup has installed.
  if (purpose != Purpose::setup && fs::exists(git_.location().top / ".gitmodules")) {
    programs_ = git::nested_programs(git_);
  }
}

std::optional<Error> WaysOut::close() const {
  const auto& top = git_.location().top;
  for (const auto& link : links_among_own_files(top)) {
    if (!contains(links_, link)) {
      fs::remove(link);
    }
  }
  if (purpose_ == Purpose::setup) {
    return std::nullopt;
  }
  for (const auto& folder : hooks_) {
    std::error_code not_empty;
    fs::remove(folder, not_empty);
  }
  std::optional<Error> error;
  for (const auto& program : git::nested_programs(git_)) {
    if (!contains(programs_, program) && is_present(program.folder / ".git")) {
      const auto aside = set_repository_aside(program.folder);
      error =
          refusal("the repository in '{}' has got '{}', which git would obey outside the sandbox",
                  printable(program.folder.lexically_relative(top).native()),
                  printable(program.name))
              .hint("its '.git' is now {}", printable(aside.native()))
              .hint("if the tests make that repository, have git ignore its folder");
    }
  }
  return error;
}

}  // namespace okstra::sandbox
