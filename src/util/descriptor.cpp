#include "util/descriptor.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "util/error.hpp"
#include "util/files.hpp"
#include "util/signals.hpp"

namespace okstra {

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  std::swap(number_, other.number_);
  std::swap(name_, other.name_);
  return *this;
}

Descriptor Descriptor::open(const Path& path, int flags) {
  const bool creates = (flags & O_CREAT) != 0;
  if (creates) {
    make_directories(path.parent_path());
  }
  const int number = ::open(path.c_str(), flags | O_CLOEXEC, 0666);
  if (number < 0) {
    throw system_failure(creates ? "write" : "read", path.native());
  }
  return Descriptor(number, path);
}

std::string Descriptor::read_all(std::size_t limit) const {
  std::string bytes;
  if (struct stat status{}; ::fstat(number_, &status) == 0 && status.st_size > 0) {
    bytes.reserve(std::min(static_cast<std::size_t>(status.st_size), limit));
  }
  std::array<char, std::size_t{64} * 1024> buffer;
  while (bytes.size() <= limit) {
    const auto count = ::read(number_, buffer.data(), buffer.size());
    if (count == 0) {
      return bytes;
    }
    if (count > 0) {
      bytes.append(buffer.data(), static_cast<std::size_t>(count));
    } else if (errno == EINTR) {
      throw_if_interrupted();
    } else {
      throw system_failure("read", name_);
    }
  }
  throw refusal("'{}' is larger than the limit of {} MiB", name_, limit / mebibyte);
}

void Descriptor::write_all(std::string_view bytes) const {
  while (!bytes.empty()) {
    const auto count = ::write(number_, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(count));
    } else if (errno != EINTR) {
      throw system_failure("write", name_);
    }
  }
}

void Descriptor::sync() const {
  // EINVAL: this kind of file system has nothing to sync.
  if (::fsync(number_) != 0 && errno != EINVAL) {
    throw system_failure("write", name_);
  }
}

void Descriptor::make_non_blocking() const {
  ::fcntl(number_, F_SETFL, O_NONBLOCK);
}

void Descriptor::drain() const {
  std::array<char, 4096> discarded;
  while (::read(number_, discarded.data(), discarded.size()) > 0) {
  }
}

void Descriptor::close() {
  if (number_ >= 0) {
    ::close(std::exchange(number_, -1));
  }
}

Pipe Pipe::open() {
  std::array<int, 2> ends{};
#ifdef __APPLE__
  // There is no pipe2 here; children are spawned with POSIX_SPAWN_CLOEXEC_DEFAULT instead.
  const int result = ::pipe(ends.data());
#else
  const int result = ::pipe2(ends.data(), O_CLOEXEC);
#endif
  if (result != 0) {
    throw system_failure("open", "a pipe");
  }
  return {Descriptor(ends[0], "a pipe"), Descriptor(ends[1], "a pipe")};
}

}  // namespace okstra
