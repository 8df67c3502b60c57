#include "util/folder_removal.hpp"

#include <deque>

#include "util/parallel.hpp"

namespace okstra {
namespace {

/// Folders below `top` of which none holds another; fewer than `wanted` if it has no more.
std::deque<Path> separate_folders(const Path& top, std::size_t wanted) {
  std::deque<Path> folders{top};
  for (; !folders.empty() && folders.size() < wanted; folders.pop_front()) {
    std::error_code unreadable;
    for (fs::directory_iterator entry(folders.front(), unreadable), end; entry != end;
         entry.increment(unreadable)) {
      if (!entry->is_symlink(unreadable) && entry->is_directory(unreadable)) {
        folders.push_back(entry->path());
      }
    }
  }
  return folders;
}

}  // namespace

void remove_large_folder(const Path& folder) {
  constexpr std::size_t enough_to_share = 64;
  if (fs::is_directory(fs::symlink_status(folder))) {
    const auto parts = separate_folders(folder, enough_to_share);
    for_each_in_parallel(parts.size(), parts.size(), [&](std::size_t index) {
      std::error_code met_again_below;
      fs::remove_all(parts[index], met_again_below);
    });
  }
  fs::remove_all(folder);
}

}  // namespace okstra
