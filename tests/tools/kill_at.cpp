// Preloaded into git-okstra by the crash scenario. It lists the process's steps in the file that
// KILL_STEPS names, and kills the process just before the step that KILL_AT_STEP numbers. A step is
// any call that changes a file or starts a program. A write is two: before it, and halfway through.
//
// With KILL_IN_GIT it follows okstra's children instead. A step is then the release of a lock file,
// and the whole process group is killed, so that the lock stays.

#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace {

const char* steps_file;
long fatal_step;
bool in_git;

[[gnu::constructor]] void arm() {
  const char* step = std::getenv("KILL_AT_STEP");
  fatal_step = step == nullptr ? 0 : std::strtol(step, nullptr, 10);
  steps_file = std::getenv("KILL_STEPS");
  in_git = std::getenv("KILL_IN_GIT") != nullptr;
  if (!in_git) {
    ::unsetenv("LD_PRELOAD");
  }
}

template <typename Function>
Function* original(const char* name) {
  return reinterpret_cast<Function*>(::dlsym(RTLD_NEXT, name));
}

/// The lines are of one length, so the end of a line gives its number in any thread or process.
bool is_fatal(const char* name, const char* path = "") {
  const bool releases_lock = std::string_view(path).ends_with(".lock") && ::access(path, F_OK) == 0;
  if (steps_file == nullptr || (in_git && !releases_lock)) {
    return false;
  }
  constexpr long width = 200;
  std::array<char, width + 1> line{};
  (void)std::snprintf(line.data(), line.size(), "%-12.12s %-186.186s\n", name, path);
  const int file = ::open(steps_file, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  original<decltype(::write)>("write")(file, line.data(), width);
  const auto step = ::lseek(file, 0, SEEK_CUR) / width;
  ::close(file);
  return step == fatal_step;
}

void die() {
  ::kill(in_git ? 0 : ::getpid(), SIGKILL);
}

template <typename Function>
Function* step_then(const char* name, const char* path = "") {
  if (is_fatal(name, path)) {
    die();
  }
  return original<Function>(name);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved
extern "C" {

ssize_t write(int descriptor, const void* bytes, size_t count) {
  auto* const real = original<decltype(write)>("write");
  struct stat file{};
  if (descriptor > STDERR_FILENO && ::fstat(descriptor, &file) == 0 && S_ISREG(file.st_mode)) {
    if (is_fatal("write")) {
      die();
    }
    if (is_fatal("half a write")) {
      real(descriptor, bytes, count / 2);
      die();
    }
  }
  return real(descriptor, bytes, count);
}

ssize_t sendfile(int to, int from, off_t* offset, size_t count) noexcept {
  return step_then<ssize_t(int, int, off_t*, size_t)>("sendfile")(to, from, offset, count);
}

int fchmod(int descriptor, mode_t mode) noexcept {
  return step_then<int(int, mode_t)>("fchmod")(descriptor, mode);
}

int chmod(const char* path, mode_t mode) noexcept {
  return step_then<int(const char*, mode_t)>("chmod", path)(path, mode);
}

int fchmodat(int folder, const char* path, mode_t mode, int flags) noexcept {
  return step_then<int(int, const char*, mode_t, int)>("fchmodat", path)(folder, path, mode, flags);
}

int ftruncate(int descriptor, off_t size) noexcept {
  return step_then<int(int, off_t)>("ftruncate")(descriptor, size);
}

int fsync(int descriptor) {
  return step_then<int(int)>("fsync")(descriptor);
}

int mkdir(const char* path, mode_t mode) noexcept {
  return step_then<int(const char*, mode_t)>("mkdir", path)(path, mode);
}

int link(const char* from, const char* to) noexcept {
  return step_then<int(const char*, const char*)>("link", to)(from, to);
}

int symlink(const char* from, const char* to) noexcept {
  return step_then<int(const char*, const char*)>("symlink", to)(from, to);
}

int rename(const char* from, const char* to) noexcept {
  return step_then<int(const char*, const char*)>("rename", in_git ? from : to)(from, to);
}

int renameat2(int from_folder, const char* from, int to_folder, const char* to,
              unsigned flags) noexcept {
  return step_then<int(int, const char*, int, const char*, unsigned)>("renameat2", to)(
      from_folder, from, to_folder, to, flags);
}

int remove(const char* path) noexcept {
  return step_then<int(const char*)>("remove", path)(path);
}

int rmdir(const char* path) noexcept {
  return step_then<int(const char*)>("rmdir", path)(path);
}

int unlink(const char* path) noexcept {
  return step_then<int(const char*)>("unlink", path)(path);
}

int unlinkat(int folder, const char* path, int flags) noexcept {
  return step_then<int(int, const char*, int)>("unlinkat", path)(folder, path, flags);
}

int posix_spawnp(pid_t* pid, const char* file, const posix_spawn_file_actions_t* actions,
                 const posix_spawnattr_t* attributes, char* const* arguments,
                 char* const* environment) {
  return step_then<decltype(posix_spawnp)>("posix_spawnp", file)(pid, file, actions, attributes,
                                                                 arguments, environment);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
