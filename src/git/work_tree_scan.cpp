#include "git/work_tree_scan.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <mutex>

#include "git/bytes.hpp"
#include "git/index_file.hpp"
#include "git/paths.hpp"
#include "git/staged.hpp"
#include "util/files.hpp"
#include "util/parallel.hpp"

namespace okstra::git {
namespace {

/// git holds every entry of the index against every path that it is given.
constexpr std::size_t most_paths = 100;
constexpr std::size_t files_for_a_thread = 2000;

struct TrackedFolder {
  std::string_view path;  ///< "" or "a/b/"
  std::vector<const IndexFile::Entry*> files;
  std::vector<std::string_view> names;  ///< Of its files and folders.
};

void collect_folders(std::string_view path, IndexFile::Entries rest,
                     std::vector<TrackedFolder>& folders) {
  TrackedFolder folder{path};
  while (!rest.empty()) {
    const auto& entry = rest.front();
    const auto slash = entry.path.find('/', path.size());
    folder.names.push_back(entry.path.substr(0, slash).substr(path.size()));
    if (slash == std::string_view::npos) {
      folder.files.push_back(&entry);
      rest = rest.subspan(1);
    } else {
      const auto below = entries_below(rest, entry.path.substr(0, slash + 1));
      collect_folders(entry.path.substr(0, slash + 1), below, folders);
      rest = rest.subspan(below.size());
    }
  }
  folders.push_back(std::move(folder));
}

struct CloseFolder {
  void operator()(DIR* folder) const { ::closedir(folder); }
};
using OpenFolder = std::unique_ptr<DIR, CloseFolder>;

/// Null if it is gone. A link in its place is not followed.
OpenFolder open_folder(const std::string& path) {
  const int number = ::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (number < 0) {
    bytes::expect(errno == ENOENT);
    return nullptr;
  }
  OpenFolder folder(::fdopendir(number));
  if (!folder) {
    ::close(number);
    throw libgit2::Unable();
  }
  return folder;
}

/// Empty at the end.
std::string_view next_name(DIR* folder) {
  errno = 0;
  const auto* const entry = ::readdir(folder);  // NOLINT(concurrency-mt-unsafe): one thread has it
  bytes::expect(errno == 0);
  return entry == nullptr ? "" : static_cast<const char*>(entry->d_name);
}

/// Throws libgit2::Unable where git has to look.
class Scanner {
 public:
  explicit Scanner(const Git& git) : top_(git.location().top), index_(git.index_file()) {
    bytes::expect(!index_.may_hide_edits());
    collect_folders("", index_.entries(), folders_);
  }

  WorkTreeScan run() {
    for_each_in_parallel(folders_.size(), index_.entries().size() / files_for_a_thread,
                         [&](std::size_t next) { look_into(folders_[next]); });
    sort_unique(scan_.touched);
    sort_unique(scan_.others);
    return std::move(scan_);
  }

 private:
  void look_into(TrackedFolder& folder) {
    auto path = top_ + '/' + std::string(folder.path);
    path.pop_back();  // With the slash, a link would be followed.
    const auto opened = open_folder(path);
    for (const auto* const file : folder.files) {
      if (!opened || is_touched(opened.get(), folder.path.size(), *file)) {
        add(scan_.touched, std::string(file->path));
      }
    }
    if (!opened) {
      return;
    }
    // The index has them in order, unless a folder's name is the start of another's.
    if (!std::ranges::is_sorted(folder.names)) {
      std::ranges::sort(folder.names);
    }
    for (auto name = next_name(opened.get()); !name.empty(); name = next_name(opened.get())) {
      if (!std::ranges::binary_search(folder.names, name) && name != "." && name != ".." &&
          name != ".git") {
        add(scan_.others, std::string(folder.path).append(name));
      }
    }
  }

  bool is_touched(DIR* folder, std::size_t name_start, const IndexFile::Entry& file) const {
    struct stat status{};
    if (::fstatat(::dirfd(folder), &file.path[name_start], &status, AT_SYMLINK_NOFOLLOW) != 0) {
      return true;
    }
    bytes::expect(!S_ISDIR(status.st_mode) || file.mode == submodule_mode);
    return !index_.vouches_for(file, status);
  }

  void add(Strings& list, std::string path) {
    const std::scoped_lock lock(mutex_);
    bytes::expect(scan_.touched.size() + scan_.others.size() < most_paths);
    list.push_back(std::move(path));
  }

  std::string top_;
  IndexFile index_;
  std::vector<TrackedFolder> folders_;
  std::mutex mutex_;
  WorkTreeScan scan_;
};

}  // namespace

std::optional<WorkTreeScan> scan_work_tree(const Git& git) try {
  bytes::expect(git.is_ordinary());
  return Scanner(git).run();
} catch (const libgit2::Unable&) {
  return std::nullopt;
}

std::optional<Strings> paths_for_status(const Git& git, Ignored ignored) {
  auto scan = scan_work_tree(git);
  if (!scan) {
    return std::nullopt;
  }
  if (ignored == Ignored::unwanted) {
    std::erase_if(scan->others,
                  [&](const auto& path) { return ignores_itself(git.location().top / path); });
  }
  auto paths = staged_paths(git);
  append(paths, scan->touched);
  append(paths, scan->others);
  sort_unique(paths);
  return paths.size() > most_paths ? std::nullopt : std::optional(std::move(paths));
}

bool ignores_itself(const Path& folder) try {
  if (!fs::is_directory(fs::symlink_status(folder)) ||
      fs::exists(fs::symlink_status(folder / ".git"))) {
    return false;
  }
  if (const auto rules = folder / ".gitignore"; fs::is_regular_file(fs::symlink_status(rules))) {
    return read_file(rules, mebibyte) == "*\n";
  }
  // Only a lone folder is followed, so that this never walks through `node_modules`.
  const auto entries = list_directory(folder);
  return entries.size() == 1 && ignores_itself(entries.front());
} catch (const fs::filesystem_error&) {
  return false;
} catch (const Error&) {
  return false;
}

}  // namespace okstra::git
