#include "util/lock.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>

#include "util/error.hpp"
#include "util/signals.hpp"

namespace okstra {

Lock Lock::acquire(const Path& path) {
  auto file = Descriptor::open(path, O_RDWR | O_CREAT);
  while (::flock(file.number(), LOCK_EX) != 0) {
    if (errno != EINTR) {
      throw system_failure("lock", path.native());
    }
    throw_if_interrupted();
  }
  return Lock(std::move(file));
}

std::optional<Lock> Lock::try_acquire(const Path& path) {
  auto file = Descriptor::open(path, O_RDWR | O_CREAT);
  if (::flock(file.number(), LOCK_EX | LOCK_NB) == 0) {
    return Lock(std::move(file));
  }
  if (errno == EWOULDBLOCK) {
    return std::nullopt;
  }
  throw system_failure("lock", path.native());
}

bool Lock::is_held(const Path& path) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  return file && ::flock(file.number(), LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

}  // namespace okstra
