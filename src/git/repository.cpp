#include "git/repository.hpp"

#include <array>

#include "git/command_repository.hpp"
#include "git/library_repository.hpp"

namespace okstra {
namespace {

/// Whether the repository has none of the features that libgit2 fails at or, worse, overlooks.
bool suits_libgit2(const Git& git, const Config& config) {
  constexpr std::array settings{"core.sharedRepository",        "extensions.objectFormat",
                                "extensions.partialClone",      "extensions.refStorage",
                                "extensions.relativeWorktrees", "extensions.worktreeConfig"};
  constexpr std::array flags{"core.sparseCheckout", "worktree.useRelativePaths"};
  constexpr std::array files{"shallow", "info/grafts"};
  constexpr std::array variables{"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_GRAFT_FILE",
                                 "GIT_OBJECT_DIRECTORY", "GIT_SHALLOW_FILE"};
  const auto& common_dir = git.location().common_dir;
  using std::ranges::none_of;
  return none_of(settings, [&](auto key) { return config.get(key).has_value(); }) &&
         none_of(flags, [&](auto key) { return config.flag(key); }) &&
         none_of(files, [&](auto name) { return fs::exists(common_dir / name); }) &&
         none_of(variables, [](auto name) { return !environment_value(name).empty(); }) &&
         none_of(config.subsections("remote"),
                 [&](const auto& name) { return config.flag("remote." + name + ".promisor"); });
}

}  // namespace

std::unique_ptr<Repository> open_repository(const Git& git, const Config& config) {
  const auto backend = config.get("okstra.backend").value_or("");
  if (!backend.empty() && backend != "libgit2" && backend != "git") {
    throw misuse("'okstra.backend' is '{}', and must be 'libgit2' or 'git'", backend)
        .hint("let okstra choose with: git config --unset okstra.backend");
  }
  if (backend == "libgit2" || (backend.empty() && suits_libgit2(git, config))) {
    return open_with_libgit2(git);
  }
  return std::make_unique<CommandRepository>(git);
}

Oid empty_tree(const Git& git) {
  return git.run({"hash-object", "-t", "tree", "--stdin"});
}

FileSource files_in_tree(Repository& repository, const Oid& tree) {
  return {
      .read = [&repository, tree](const auto& path) { return repository.read_file(tree, path); },
      .list = [&repository, tree](const auto& path) { return repository.list_files(tree, path); }};
}

}  // namespace okstra
