#include "git/nested_repositories.hpp"

#include "git/worktree_registry.hpp"
#include "util/files.hpp"
#include "util/path_names.hpp"
#include "util/regex.hpp"

namespace okstra::git {
namespace {

/// A link may lead to a repository of the user's, and git follows none.
std::vector<Path> nested_folders(const Git& git) {
  std::vector<Path> folders;
  // "<tag> <folder>/" if it is untracked, and otherwise "<tag> <mode> <name> <stage>\t<path>".
  for (const auto& entry :
       split(git.output({"-c", "core.fsmonitor=false", "ls-files", "-z", "-t", "--stage",
                         "--others", "--killed", "--exclude-standard"}),
             '\0')) {
    const bool is_untracked = entry.ends_with('/');
    if (is_untracked || entry.compare(1, 8, " 160000 ") == 0) {
      const auto folder = git.location().top / (is_untracked ? entry.substr(2, entry.size() - 3)
                                                             : entry.substr(entry.find('\t') + 1));
      if (std::error_code gone; fs::canonical(folder, gone) == folder &&
                                is_present(folder / ".git") && !contains(folders, folder)) {
        folders.push_back(folder);
      }
    }
  }
  return folders;
}

void add_settings(const Git& git, const Path& folder, std::vector<NestedProgram>& programs) {
  static const Regex harmless(
      R"(core\.(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|symlinks|eol)"
      R"(|precomposeunicode|worktree|autocrlf|sparsecheckout\w*)|(user|branch|init|advice)\..*)"
      R"(|remote\..*\.(url|pushurl|fetch|tagopt)|submodule\.(.*\.)?(url|active)|gc\.auto)"
      R"(|extensions\.(objectformat|refstorage|worktreeconfig)|(commit|tag)\.gpgsign)"
      R"(|lfs\.(repositoryformatversion|.*\.access))");
  const auto listed = git.attempt(
      {"--git-dir=" + (folder / ".git").native(), "config", "--list", "-z", "--show-scope"});
  const auto words = split(listed.out, '\0');
  for (std::size_t i = 0; i + 1 < words.size(); i += 2) {
    if (const auto key = first_line(words[i + 1]);
        (words[i] == "local" || words[i] == "worktree") && !harmless.matches_whole(key)) {
      programs.push_back({folder, key, words[i + 1]});
    }
  }
}

/// Only those that a status, a fetch or a checkout starts.
void add_hooks(const Git& git, const Path& folder, std::vector<NestedProgram>& programs) {
  const auto found =
      git.attempt({"--git-dir=" + (folder / ".git").native(), "rev-parse", "--git-path", "hooks"});
  for (const auto* name : {"post-index-change", "reference-transaction", "post-checkout"}) {
    if (const auto hook = folder / first_line(found.out) / name;
        found.ok() && fs::is_regular_file(hook)) {
      programs.push_back({folder, fmt::format("hooks/{}", name), read_file(hook)});
    }
  }
}

}  // namespace

std::vector<NestedProgram> nested_programs(const Git& git) {
  std::vector<NestedProgram> programs;
  for (const auto& folder : nested_folders(git)) {
    add_settings(git, folder, programs);
    add_hooks(git, folder, programs);
    if (const auto inner = repository_at(git.host(), folder)) {
      try {
        append(programs, nested_programs(*inner));
      } catch (const Error& unreadable) {
        programs.push_back({folder, "index", unreadable.message});
      }
    }
  }
  return programs;
}

}  // namespace okstra::git
