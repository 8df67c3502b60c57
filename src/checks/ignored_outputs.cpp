#include "checks/ignored_outputs.hpp"

#include <set>

#include "git/ignored_work.hpp"
#include "git/paths.hpp"
#include "git/status.hpp"
#include "plan/scope.hpp"
#include "util/glob.hpp"

namespace okstra::checks {
namespace {

/// Wider than a build folder: what a person keeps in one of these is no output of a stage either.
bool is_tool_folder(const Path& path) {
  const auto name = path.filename().native();
  return name.starts_with('.') || git::is_build_folder(name) ||
         contains(Strings{"Testing", "tmp", "generated", "gen"}, name);
}

/// The folders of a pattern that come before its first wildcard, or else all of it.
Path fixed_part(const std::string& pattern) {
  Path fixed;
  for (const auto& name : split(pattern, '/')) {
    if (has_wildcards(name)) {
      break;
    }
    fixed /= name;
  }
  return fixed;
}

/// Adds the files at or below an ignored path. It enters a tool's folder only for a pattern that
/// names it.
void add_ignored_files(const Path& top, const Path& path, const Strings& patterns, Strings& files) {
  if (!fs::is_directory(fs::symlink_status(top / path))) {
    files.push_back(path);
    return;
  }
  const bool is_named = std::ranges::any_of(
      patterns, [&](const auto& pattern) { return is_within(fixed_part(pattern), path); });
  if (is_named || !is_tool_folder(path)) {
    for (const auto& entry : list_directory(top / path)) {
      add_ignored_files(top, path / entry.filename(), patterns, files);
    }
  }
}

/// The top-level names under which the patterns lie; none if they may lie anywhere.
Strings top_names(const Strings& patterns) {
  Strings names;
  for (const auto& pattern : patterns) {
    const auto fixed = fixed_part(pattern);
    if (fixed.empty()) {
      return {};
    }
    append_new(names, {*fixed.begin()});
  }
  return names;
}

bool is_copy(const Path& file, const Path& original) {
  std::error_code absent;
  return fs::equivalent(file, original, absent) ||
         (fs::is_regular_file(file) && fs::file_size(file) == fs::file_size(original, absent) &&
          read_file(file) == read_file(original));
}

}  // namespace

IgnoredOutputs find_ignored_outputs(const Git& worktree, const git::Unstaged& unstaged,
                                    const Stage& stage, const Plan& plan, const Path& origin) {
  const auto patterns = stage.files.value_or(Strings{"**"});
  if (patterns.empty()) {
    return {};
  }
  const auto& top = worktree.location().top;
  const auto below = top_names(patterns);
  Strings ignored;
  for (const auto& path : git::ignored_beside(worktree, unstaged, below)) {
    add_ignored_files(top, path, patterns, ignored);
  }
  git::sort_unique(ignored);
  std::erase_if(ignored, [&](const auto& path) {
    return !plan::covers(patterns, path) || plan::covers(plan.generated, path) ||
           path.starts_with(".okstra/") || is_copy(top / path, origin / path);
  });
  if (ignored.empty()) {
    return {};
  }

  const auto kept = git::unignored_paths(worktree, below);
  const auto swallowed = filtered(patterns, [&](const auto& pattern) {
    return std::ranges::none_of(kept,
                                [&](const auto& path) { return plan::covers({pattern}, path); });
  });
  std::set<Path> source_types;
  for (const Path path : kept) {
    source_types.insert(path.extension());
  }
  for (const auto* data : {"", ".json", ".txt", ".xml", ".log"}) {
    source_types.erase(data);
  }

  IgnoredOutputs outputs;
  for (const auto& path : ignored) {
    if (plan::covers(swallowed, path)) {
      outputs.declared.push_back(path);
    } else if (source_types.contains(Path(path).extension()) &&
               std::ranges::none_of(Path(path).parent_path(), is_tool_folder)) {
      outputs.likely.push_back(path);
    }
  }
  return outputs;
}

}  // namespace okstra::checks
