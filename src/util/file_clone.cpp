#include "util/file_clone.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>

#ifdef __linux__
#include <linux/fs.h>
#endif

namespace okstra {
namespace {

bool share_blocks([[maybe_unused]] const Path& from, [[maybe_unused]] const Path& to) {
#ifdef FICLONE
  const auto source = Descriptor::open(from, O_RDONLY);
  return ::ioctl(Descriptor::open(to, O_WRONLY | O_CREAT).number(), FICLONE, source.number()) == 0;
#else
  return false;
#endif
}

}  // namespace

bool clone_tree(const Path& from, const Path& to,
                const std::function<bool(const fs::directory_entry&)>& accepts) {
  const fs::directory_entry entry(from);
  const auto status = entry.symlink_status();
  if (fs::is_directory(status)) {
    make_directories(to);
    for (const auto& inner : list_directory(from)) {
      if (!clone_tree(inner, to / inner.filename(), accepts)) {
        return false;
      }
    }
  } else if (accepts && !accepts(entry)) {
    return false;
  } else if (!fs::is_regular_file(status)) {
    fs::copy(from, to, fs::copy_options::copy_symlinks);
    return true;
  } else if (!share_blocks(from, to)) {
    fs::copy_file(from, to, fs::copy_options::overwrite_existing);
  }
  fs::last_write_time(to, entry.last_write_time());
  fs::permissions(to, status.permissions());
  return true;
}

}  // namespace okstra
