// Preloaded into git-okstra by the crash scenario. It kills the process just before the step that
// KILL_AT_STEP numbers, where a step is any call by which okstra changes a file or starts a
// program.

#include <dlfcn.h>
#include <spawn.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>

namespace {

std::atomic<long> steps_left;

[[gnu::constructor]] void arm() {
  const char* step = std::getenv("KILL_AT_STEP");
  steps_left = step == nullptr ? 0 : std::strtol(step, nullptr, 10);
  ::unsetenv("LD_PRELOAD");
}

template <typename Function>
Function* step_then(const char* name) {
  if (--steps_left == 0) {
    ::kill(::getpid(), SIGKILL);
  }
  return reinterpret_cast<Function*>(::dlsym(RTLD_NEXT, name));
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved
extern "C" {

int rename(const char* from, const char* to) noexcept {
  return step_then<int(const char*, const char*)>("rename")(from, to);
}

int remove(const char* path) noexcept {
  return step_then<int(const char*)>("remove")(path);
}

int fsync(int descriptor) {
  return step_then<int(int)>("fsync")(descriptor);
}

int posix_spawnp(pid_t* pid, const char* file, const posix_spawn_file_actions_t* actions,
                 const posix_spawnattr_t* attributes, char* const* arguments,
                 char* const* environment) {
  return step_then<decltype(posix_spawnp)>("posix_spawnp")(pid, file, actions, attributes,
                                                           arguments, environment);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
