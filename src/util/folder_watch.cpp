#include "util/folder_watch.hpp"

#include <poll.h>

#include <array>

#ifdef __linux__
#include <sys/inotify.h>
#endif

namespace okstra {

FolderWatch::FolderWatch([[maybe_unused]] const Path& folder) {
#ifdef __linux__
  events_ = Descriptor(::inotify_init1(IN_CLOEXEC | IN_NONBLOCK));
  if (::inotify_add_watch(events_.number(), folder.c_str(), IN_CREATE | IN_MOVED_TO) < 0) {
    events_.close();
  }
#endif
}

bool FolderWatch::wait(const Descriptor& alarm) const {
  // No event tells of what another machine writes to a shared disk.
  const int milliseconds = events_ ? 5000 : 100;
  std::array<pollfd, 2> sources{
      {{.fd = alarm.number(), .events = POLLIN}, {.fd = events_.number(), .events = POLLIN}}};
  ::poll(sources.data(), sources.size(), milliseconds);
  events_.drain();
  return sources[0].revents == 0;
}

}  // namespace okstra
