#include "checks/foreign_code.hpp"

#include <map>
#include <set>

#include "checks/build_folders.hpp"
#include "checks/code_sources.hpp"
#include "checks/mentions.hpp"
#include "git/history.hpp"
#include "git/search.hpp"
#include "git/worktree_registry.hpp"
#include "plan/proposal.hpp"
#include "util/link_resolver.hpp"
#include "util/regex.hpp"

namespace okstra::checks {
namespace {

/// Tells which paths are code in another checkout than `own`.
class OtherCheckouts {
 public:
  OtherCheckouts(Workspace& workspace, Path own) : workspace_(workspace), own_(std::move(own)) {}

  /// Where the path really leads, if that is such code.
  std::optional<Path> reached_by(const Path& path) {
    if (const auto folder = links_.folder_at(path); !folder.empty() && !holds(folder)) {
      return std::nullopt;
    }
    std::error_code unreadable;
    auto real = fs::weakly_canonical(path, unreadable);
    // Worktrees commonly share the user's secrets, which are no code.
    const bool is_other = !unreadable && !real.filename().native().starts_with(".env") &&
                          !is_within(real, workspace_.location().common_dir) && holds(real);
    return is_other ? std::optional(std::move(real)) : std::nullopt;
  }

 private:
  bool holds(const std::string& name) {
    if (const auto known = answers_.find(name); known != answers_.end()) {
      return known->second;
    }
    const Path path = name;
    if (path == own_ || !path.has_relative_path()) {
      return false;
    }
    std::error_code unreadable;
    const bool is_top = fs::exists(path / ".git", unreadable) && is_this_repository(path);
    return answers_[name] = is_top || holds(path.parent_path());
  }

  bool is_this_repository(const Path& top) {
    const auto git = git::repository_at(workspace_.host(), top);
    if (!git) {
      return false;
    }
    return git->location().common_dir == workspace_.location().common_dir ||
           git::shares_first_commit(workspace_.git(), *git);
  }

  Workspace& workspace_;
  Path own_;
  LinkResolver links_;
  std::map<std::string, bool> answers_;
};

std::string as_pattern(std::string_view text) {
  std::string pattern;
  for (const char character : text) {
    pattern += contains(std::string_view(R"(\.[]{}()*+?^$|)"), character) ? "\\" : "";
    pattern += character;
  }
  return pattern;
}

std::string remedy_for(const CodeSource& source, const Path& worktree) {
  if (source.what.ends_with("a check")) {
    return "checks run from the top of their own worktree, so give paths from there";
  }
  const auto proposed = plan::propose_environment(files_on_disk(worktree)).setup;
  const bool is_python = source.what == "VIRTUAL_ENV" || source.what == "PYTHONPATH" ||
                         source.what.starts_with("an editable");
  const std::string otherwise =
      is_python ? "python3 -m venv .venv && .venv/bin/pip install -e ." : "CMD";
  return "give each worktree its own, and test with that: git okstra approve FILE --setup " +
         shell_quote(proposed.empty() ? otherwise : proposed);
}

/// One warning for each thing that leads astray, however many of its paths do.
Strings warnings_for(Workspace& workspace, const Path& worktree, const Strings& commands,
                     const std::vector<CodeSource>& sources,
                     const std::function<bool(const std::string&)>& is_mentioned) {
  OtherCheckouts others(workspace, worktree);
  std::set<std::string> named;
  Strings warnings;
  for (const auto& source : sources) {
    const auto place = named.contains(source.what) ? std::nullopt : others.reached_by(source.path);
    if (place && (source.name.empty() || is_mentioned(source.name))) {
      named.insert(source.what);
      warnings.push_back(fmt::format(
          "{} leads to '{}', in another checkout of this repository, so the tests may run that "
          "checkout's code\nhint: {}",
          source.what, place->native(), remedy_for(source, worktree)));
    }
  }
  for (const auto& command : commands) {
    if (const auto folder = shared_build_folder_in(command)) {
      append_new(
          warnings,
          {fmt::format("every checkout shares the build folder '{}', so the tests may run what "
                       "another one built\nhint: build in an ignored folder of the worktree",
                       *folder)});
    }
  }
  return warnings;
}

}  // namespace

Strings foreign_path_warnings(Workspace& workspace, const Strings& commands) {
  return warnings_for(workspace, {}, commands,
                      sources_in_text(workspace.host(), join(commands, "\n"), {}),
                      [](const std::string&) { return true; });
}

Strings foreign_code_warnings(Workspace& workspace, const Git& worktree, const Variables& variables,
                              const Strings& commands, const git::Unstaged& unstaged) {
  const auto& top = worktree.location().top;
  const auto text = with_named_files(worktree, commands);
  auto sources = sources_in_text(workspace.host(), text, top);
  append(sources, sources_in_environment(workspace.host(), variables));
  append(sources, sources_in_worktree(worktree, unstaged));
  return warnings_for(workspace, top, split(text, '\n'), sources, [&](const std::string& name) {
    const auto word = fmt::format("(^|[^[:alnum:]_]){}([^[:alnum:]_]|$)", as_pattern(name));
    return Regex(word).occurs_in(text) ||
           !git::tracked_files_matching(worktree, word, {"*.md"}).empty();
  });
}

Strings checkout_path_warnings(const Git& worktree, const Path& checkout) {
  // A path such as /app is as likely to be a container's, or a URL's.
  if (!checkout.parent_path().has_relative_path()) {
    return {};
  }
  auto spellings = as_pattern(checkout.native());
  if (const Path home = worktree.host().variable("HOME");
      !home.empty() && is_within(checkout, home)) {
    spellings = fmt::format(R"(({}|(~|\$[{{(]?HOME[)}}"]*)/{}))", spellings,
                            as_pattern(checkout.lexically_relative(home).native()));
  }
  const auto files = git::tracked_files_matching(
      worktree, fmt::format("(^|[^[:alnum:]_.]){}([^[:alnum:]_./-]|/?$|/[^.])", spellings),
      {"*.md", "*.rst", "*.log", "*.ipynb", "*Dockerfile*"});
  if (files.empty()) {
    return {};
  }
  return {
      fmt::format("the absolute path of another checkout, '{}', is in {}, so the tests may run "
                  "that checkout's code",
                  checkout.native(), quoted_list(files, 3))};
}

}  // namespace okstra::checks
