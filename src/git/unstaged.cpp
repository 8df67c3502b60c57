#include "git/unstaged.hpp"

#include "git/file_copy.hpp"
#include "git/paths.hpp"
#include "git/staged.hpp"
#include "git/status.hpp"
#include "git/work_tree_scan.hpp"
#include "util/hash.hpp"

namespace okstra::git {
namespace {

bool has_any(const Git& git, const Strings& paths, fs::file_type type) {
  return std::ranges::any_of(paths, [&](const std::string& path) {
    std::error_code gone;
    return fs::symlink_status(git.location().top / path, gone).type() == type;
  });
}

Unstaged unstaged_of(const Git& git, Strings untracked, Strings edited) {
  sort_unique(edited);
  // Only `git add` makes a submodule of a file that has become a repository.
  const bool is_plain = !has_any(git, edited, fs::file_type::directory);
  return {without_final_slashes(std::move(untracked)),
          is_plain ? std::optional(std::move(edited)) : std::nullopt};
}

Unstaged unstaged_among(const Git& git, WorkTreeScan scan) {
  auto paths = filtered(
      scan.others, [&](const auto& path) { return !ignores_itself(git.location().top / path); });
  append(paths, scan.touched);
  Strings arguments{"-c",
                    "core.fsmonitor=false",
                    "status",
                    "--porcelain",
                    "-z",
                    "--no-renames",
                    "--untracked-files=all",
                    "--ignored=matching",
                    "--ignore-submodules=dirty",
                    "--"};
  append(arguments, paths);
  Strings untracked;
  Strings edited;
  Strings ignored;
  // "XY <path>", where Y is about the work tree.
  for (const auto& entry : paths.empty() ? Strings() : git.paths(arguments)) {
    if (entry.at(1) == '!') {
      ignored.push_back(entry.substr(3));
    } else if (entry[1] != ' ') {
      (entry[1] == '?' ? untracked : edited).push_back(entry.substr(3));
    }
  }
  auto unstaged = unstaged_of(git, std::move(untracked), std::move(edited));
  unstaged.others = std::move(scan.others);
  unstaged.ignored = std::move(ignored);
  unstaged.may_be_stale = unstaged.edited != scan.touched;
  return unstaged;
}

bool is_known_to_be_ignored(const Git& git, const Unstaged& found, const std::string& path) {
  return contains(found.ignored, path) || contains(found.ignored, path + '/') ||
         ignores_itself(git.location().top / path);
}

}  // namespace

Unstaged find_unstaged(const Git& git) {
  if (auto scan = scan_work_tree(git)) {
    return unstaged_among(git, std::move(*scan));
  }
  // `ls-files` looks through a folder that has become a link, and finds its files unchanged.
  if (const Staged staged(git);
      staged.may_hide_edits() || has_any(git, staged.folders(), fs::file_type::symlink)) {
    return {.untracked = untracked_paths(git)};
  }
  Strings untracked;
  Strings edited;
  for (const auto& entry : git.paths({"-c", "core.fsmonitor=false", "ls-files", "-t", "--others",
                                      "--modified", "--exclude-standard", "-z"})) {
    (entry.front() == '?' ? untracked : edited).push_back(entry.substr(2));
  }
  return unstaged_of(git, std::move(untracked), std::move(edited));
}

Strings ignored_beside(const Git& git, const Unstaged& unstaged, const Strings& top_names) {
  if (!unstaged.others) {
    return ignored_paths(git, top_names);
  }
  Strings ignored;
  Strings doubtful;
  for (const auto& path : *unstaged.others) {
    if ((top_names.empty() || contains(top_names, path.substr(0, path.find('/')))) &&
        !std::ranges::binary_search(unstaged.untracked, path)) {
      (is_known_to_be_ignored(git, unstaged, path) ? ignored : doubtful).push_back(path);
    }
  }
  append(ignored, doubtful.empty() ? Strings() : ignored_paths(git, doubtful));
  sort_unique(ignored);
  return ignored;
}

std::string content_digest(const Git& git, const Unstaged& unstaged) try {
  if (!unstaged.edited || unstaged.is_nothing() || !unstaged.left_out.empty()) {
    return "";
  }
  auto paths = *unstaged.edited;
  append(paths, unstaged.untracked);
  auto listing = Staged(git).tree_name();
  auto room = 2 * mebibyte;
  for (const auto& path : paths) {
    const auto copy = copy_of(git.location().top / path, room);
    if (!copy) {
      return "";
    }
    room -= std::min(room, copy->bytes.size());
    listing += fmt::format(" {} {} {}", static_cast<int>(copy->mode), sha256(copy->bytes), path);
    listing += '\0';
  }
  return sha256(listing);
} catch (const Error&) {
  return "";
}

}  // namespace okstra::git
