#include "git/status.hpp"

#include <algorithm>
#include <set>

#include "git/object_name.hpp"
#include "git/paths.hpp"
#include "git/private_index.hpp"
#include "git/staged.hpp"
#include "git/work_tree_scan.hpp"
#include "util/path_names.hpp"

namespace okstra::git {
namespace {

Strings ls_files(const Git& git, Strings options, const Strings& below = {}) {
  options.insert(options.begin(), {"ls-files", "-z"});
  options.emplace_back("--");
  append(options, below);
  return without_final_slashes(git.paths(options));
}

Strings paths_in_status(const Git& git, const Strings& below) {
  // Unlike the option, the setting also reaches into submodules.
  Strings arguments{"-c",           "status.showUntrackedFiles=all", "status", "--porcelain", "-z",
                    "--no-renames", "--ignore-submodules=none",      "--"};
  append(arguments, below);
  auto entries = git.paths(arguments);
  for (auto& entry : entries) {
    entry.erase(0, std::string_view("XY ").size());
  }
  return without_final_slashes(std::move(entries));
}

}  // namespace

Strings untracked_paths(const Git& git) {
  return ls_files(git, {"--others", "--exclude-standard"});
}

Strings other_paths(const Git& git) {
  return without_final_slashes(git.paths({"ls-files", "--others", "--directory", "-z"}));
}

Strings tracked_paths(const Git& git) {
  return ls_files(git, {});
}

Strings unignored_paths(const Git& git, const Strings& below) {
  return ls_files(git, {"--cached", "--others", "--exclude-standard"}, below);
}

Strings ignored_paths(const Git& git, const Strings& below) {
  return ls_files(git, {"--others", "--ignored", "--exclude-standard", "--directory"}, below);
}

Strings ignored_files(const Git& git, const Path& rules) {
  return ls_files(git, {"--others", "--ignored",
                        rules.empty() ? "--exclude-standard" : "--exclude-from=" + rules.native()});
}

std::optional<std::string> ignore_rule_for(const Git& git, const std::string& path) {
  const auto answer =
      git.attempt({"check-ignore", "--verbose", "--stdin", "-z"}, "./" + path + '\0');
  const auto fields = split(answer.out, '\0');
  return fields.size() < 3
             ? std::nullopt
             : std::optional(fmt::format("'{}' ({}:{})", fields[2], fields[0], fields[1]));
}

Strings uncommitted_paths(const Git& git) {
  if (auto paths = paths_for_status(git, Ignored::unwanted)) {
    return paths->empty() ? Strings() : paths_in_status(git, *paths);
  }
  const PrivateIndex index(git);
  reveal_hidden_edits(index.git());
  return paths_in_status(index.git(), {});
}

std::map<std::string, std::string> only_in_index(const Git& git, const Strings& paths) {
  const std::set<std::string> wanted(paths.begin(), paths.end());
  const auto modified = ls_files(git, {"--modified"});
  const auto all = index_entries_and_untracked(git);
  std::map<std::string, std::string> entries;
  for (const auto& path : staged_paths(git)) {
    if (wanted.contains(path) && std::ranges::binary_search(modified, path)) {
      entries.emplace(path, all.at(path));
    }
  }
  return entries;
}

std::map<std::string, std::string> index_entries_and_untracked(const Git& git) {
  std::map<std::string, std::string> entries;
  for (const auto& line :
       ls_files(git, {"--stage", "--others", "--directory", "--exclude-standard"})) {
    const auto tab = line.find('\t');
    // "<mode> <blob> <stage>\t<path>", unless it is an untracked name that holds a tab.
    if (tab != std::string::npos && tab > 9 && is_object_name(line.substr(7, tab - 9))) {
      entries[line.substr(tab + 1)] = line.substr(0, tab - 2);
    } else {
      entries.try_emplace(line);
    }
  }
  return entries;
}

MarkedFiles marked_files(const Git& git) {
  MarkedFiles marked;
  for (const auto& entry : Staged(git).may_hide_edits() ? ls_files(git, {"-v"}) : Strings()) {
    const auto path = entry.substr(2);
    if (entry.front() == 'h' || entry.front() == 's') {
      marked.assumed_unchanged.push_back(path);
    }
    if (entry.front() == 'S' || entry.front() == 's') {
      (is_present(git.location().top / path) ? marked.skipped : marked.skipped_and_absent)
          .push_back(path);
    }
  }
  return marked;
}

void reveal_hidden_edits(const Git& git) {
  const auto marked = marked_files(git);
  update_index(git, {"--no-assume-unchanged"}, marked.assumed_unchanged);
  update_index(git, {"--no-skip-worktree"}, marked.skipped);
}

void update_index(const Git& git, Strings options, const Strings& paths) {
  if (!paths.empty()) {
    options.insert(options.begin(), {"-c", "core.fsmonitor=false", "update-index"});
    append(options, {"-z", "--stdin"});
    git.run(options, join(paths, {"\0", 1}) + '\0');
  }
}

}  // namespace okstra::git
