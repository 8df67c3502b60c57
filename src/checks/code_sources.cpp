#include "checks/code_sources.hpp"

#include <unistd.h>

#include <set>

#include "checks/mentions.hpp"
#include "git/paths.hpp"
#include "util/regex.hpp"

namespace okstra::checks {
namespace {

using CodeSources = std::vector<CodeSource>;

/// None for what is no folder, or cannot be read: a check could load nothing from it either.
std::vector<fs::directory_entry> readable_entries(const Path& folder) {
  std::error_code unreadable;
  return {fs::directory_iterator(folder, unreadable), {}};
}

bool is_file(const Path& path) {
  std::error_code unreadable;
  return fs::is_regular_file(path, unreadable) && ::access(path.c_str(), R_OK) == 0;
}

/// The links and the editable installs among a folder's packages or programs.
void add_packages(const std::string& what, const Path& folder, CodeSources& sources) {
  for (const auto& entry : readable_entries(folder)) {
    const auto& path = entry.path();
    const auto name = path.filename().native();
    if (entry.is_symlink()) {
      sources.push_back({what, path, what == "PATH" ? name : ""});
    } else if (name.ends_with(".dist-info") && is_file(path / "direct_url.json")) {
      static const Regex folder_url(R"x("file://(/[^"]*)")x");
      if (const auto origin = folder_url.find(read_file(path / "direct_url.json"))) {
        sources.push_back({what, replace_all(origin->at(1), "%20", " ")});
      }
    } else if (name.starts_with('@')) {
      add_packages(what, path, sources);
    } else if ((name.ends_with(".pth") || name.ends_with(".egg-link") ||
                name.starts_with("__editable__") || name.starts_with("_editable_")) &&
               is_file(path)) {
      for (const auto& word : split_list(read_file(path), "\n'\"")) {
        if (word.starts_with('/') || word.starts_with("../")) {
          sources.push_back({what, folder / word});
        }
      }
    }
  }
}

void add_python_prefix(const std::string& what, const Path& prefix, CodeSources& sources) {
  for (const auto& python : readable_entries(prefix / "lib")) {
    if (python.path().filename().native().starts_with("python")) {
      add_packages(what, python.path() / "site-packages", sources);
    }
  }
}

/// A folder that was copied from another checkout, or is shared with it, still names that one.
void add_made_folder(const Path& folder, const std::string& shown, CodeSources& sources) {
  if (folder.filename() == "node_modules") {
    add_packages(fmt::format("a link in '{}'", shown), folder, sources);
  } else if (is_file(folder / "pyvenv.cfg")) {
    add_python_prefix(fmt::format("an editable install in '{}'", shown), folder, sources);
  } else if (is_file(folder / "CMakeCache.txt")) {
    static const Regex home(R"((?m)^CMAKE_HOME_DIRECTORY:INTERNAL=(.+))");
    if (const auto found = home.find(read_file(folder / "CMakeCache.txt"))) {
      sources.push_back({fmt::format("the build folder '{}'", shown), found->at(1)});
    }
  }
}

/// Only the interpreter knows where it looks: a version manager's shim hides its prefix.
void add_python_on_path(const Git& worktree, CodeSources& sources) {
  std::set<Path> asked;
  for (const auto* name : {"python3", "python"}) {
    const auto python = worktree.host().find_program(name);
    if (!python || !asked.insert(fs::canonical(*python)).second) {
      continue;
    }
    const auto answer = worktree.host().run(
        {.arguments = {*python, "-Bc", "import sys; print('\\n'.join(sys.path[1:]))"},
         .directory = worktree.location().top,
         .variables = {{"PYTHONPATH", std::nullopt}},
         .time_limit = std::chrono::seconds(10)});
    for (const auto& folder : split_list(answer.out, "\n")) {
      add_packages(fmt::format("an editable install for {}", name), folder, sources);
    }
  }
}

}  // namespace

std::vector<CodeSource> sources_in_environment(const Host& host, const Variables& variables) {
  static const Regex is_searched(
      R"(\w*PATH|VIRTUAL_ENV|CONDA_PREFIX|UV_PROJECT\w*|(PERL5?|RUBY)(LIB|OPT)|R_LIBS\w*|GO(WORK|FLAGS))"
      R"(|BUNDLE_GEMFILE|(NODE|JAVA_TOOL)_OPTIONS|PYTEST_ADDOPTS|(C|CXX|CPP|LD|RUST)FLAGS|LD_PRELOAD|BASH_ENV)");
  static const Regex is_not_code("(OLD)?PWD|_|HOME|(GIT|OKSTRA)_.*");
  CodeSources sources;
  for (const auto& entry : host.variables_with(variables)) {
    const auto name = entry.substr(0, entry.find('='));
    if (entry.find('/') == std::string::npos || is_not_code.matches_whole(name)) {
      continue;
    }
    const auto value = entry.substr(name.size() + 1);
    auto words = split_list(value, ":;");
    append_new(words, split_list(replace_all(replace_all(value, "-I/", "/"), "-L/", "/"), ":;= "));
    // A relative path follows the commands into the worktree.
    std::erase_if(words, [](const auto& word) { return !word.starts_with('/'); });
    const bool searched = is_searched.matches_whole(name);
    for (const auto& path : words) {
      // A virtualenv is nobody's code, wherever it lies. What is installed in it may be.
      if (!is_file(Path(path) / "pyvenv.cfg") && !is_file(Path(path) / "../pyvenv.cfg")) {
        sources.push_back({name, path, searched ? "" : name});
      }
      if (name == "VIRTUAL_ENV" || name == "CONDA_PREFIX") {
        add_python_prefix(name, path, sources);
      } else if (searched) {
        add_packages(name, path, sources);
      }
    }
  }
  return sources;
}

std::vector<CodeSource> sources_in_worktree(const Git& worktree, const git::Unstaged& unstaged) {
  const auto& top = worktree.location().top;
  CodeSources sources;
  const auto add_link = [&](const std::string& path) {
    sources.push_back({fmt::format("the link '{}'", path), top / path});
  };
  const git::Staged staged(worktree);
  std::ranges::for_each(staged.links(), add_link);
  const auto is_python = [](const std::string& path) { return path.ends_with(".py"); };
  auto made = unstaged.others ? *unstaged.others : git::other_paths(worktree);
  append(made, git::ignored_beside(worktree, unstaged));
  git::sort_unique(made);
  bool has_python = std::ranges::any_of(made, is_python) || staged.has_name_ending(".py");
  for (const auto& path : made) {
    if (fs::is_symlink(top / path)) {
      add_link(path);
    }
    add_made_folder(top / path, path, sources);
    for (const auto& entry : readable_entries(top / path)) {
      has_python |= entry.path().extension() == ".py";
      if (entry.is_symlink()) {
        add_link(Path(path) / entry.path().filename());
      }
    }
  }
  for (auto above = top.parent_path(); above.has_relative_path(); above = above.parent_path()) {
    add_made_folder(above / "node_modules", above / "node_modules", sources);
  }
  if (has_python) {
    add_python_on_path(worktree, sources);
  }
  return sources;
}

std::vector<CodeSource> sources_in_text(const Host& host, std::string_view text,
                                        const Path& worktree) {
  CodeSources sources;
  for (const auto& word : path_words(host, text)) {
    if (word.starts_with('/') || (!worktree.empty() && word.starts_with("../"))) {
      const auto path = worktree / word;
      sources.push_back({word.starts_with('/') ? "an absolute path in a check" : "a check", path});
      add_made_folder(path, word, sources);
      if (const auto prefix = path.parent_path().parent_path();
          path.parent_path().filename() == "bin") {
        add_made_folder(prefix, prefix, sources);
      }
    }
  }
  return sources;
}

}  // namespace okstra::checks
