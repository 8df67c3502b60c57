#include "git/full_status.hpp"

#include "git/work_tree_scan.hpp"

namespace okstra::git {
namespace {

/// What follows so many words of a line of `git status --porcelain=v2`.
std::string after_words(const std::string& line, int count) {
  std::size_t start = 0;
  for (int word = 0; word < count; ++word) {
    start = line.find(' ', start) + 1;
  }
  return line.substr(start);
}

StatusEntry tracked_entry(const std::string& line) {
  const auto words = split(line, ' ');
  const bool is_unmerged = words[0] == "u";
  return {.path = after_words(line, is_unmerged ? 10 : 8),
          .staged = is_unmerged || words[1][0] == '.' ? "" : words[4] + ' ' + words[7],
          .is_modified = words[1][1] != '.',
          .is_submodule = words[2][0] == 'S'};
}

}  // namespace

FullStatus read_full_status(const Git& git) {
  return read_full_status(git, paths_for_status(git, Ignored::wanted));
}

FullStatus read_full_status(const Git& git, const std::optional<Strings>& paths) {
  Strings arguments{"status",
                    "--porcelain=v2",
                    "-z",
                    "--branch",
                    "--no-renames",
                    "--no-ahead-behind",
                    "--untracked-files=all",
                    "--ignored=matching",
                    "--ignore-submodules=none",
                    "--"};
  if (paths) {
    // No path would mean all of them, and this one matches nothing.
    append(arguments, paths->empty() ? Strings{".git"} : *paths);
  }
  const auto output = git.output(arguments);
  FullStatus status;
  for (const auto& line : split(output, '\0')) {
    if (line.starts_with("1 ") || line.starts_with("u ")) {
      status.entries.push_back(tracked_entry(line));
    } else if (line.starts_with("? ") || line.starts_with("! ")) {
      using enum StatusEntry::Kind;
      status.entries.push_back({line.front() == '?' ? untracked : ignored, line.substr(2)});
    } else if (line.starts_with("# branch.oid ") && !line.ends_with(')')) {
      status.head = after_words(line, 2);
    } else if (line.starts_with("# branch.head ") && !line.ends_with(" (detached)")) {
      status.branch = after_words(line, 2);
    }
  }
  return status;
}

}  // namespace okstra::git
