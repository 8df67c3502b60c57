#include "util/child.hpp"

#include <poll.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

#include "util/error.hpp"
#include "util/job.hpp"

namespace okstra {
namespace {

std::vector<char*> pointers_to(Strings& strings) {
  std::vector<char*> pointers;
  for (auto& text : strings) {
    pointers.push_back(text.data());
  }
  pointers.push_back(nullptr);
  return pointers;
}

struct SpawnSettings {
  posix_spawn_file_actions_t actions{};
  posix_spawnattr_t attributes{};

  explicit SpawnSettings(bool own_session) {
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    sigset_t defaults;
    sigemptyset(&defaults);
    sigaddset(&defaults, SIGPIPE);
    posix_spawnattr_setsigdefault(&attributes, &defaults);
    int flags = POSIX_SPAWN_SETSIGDEF | (own_session ? POSIX_SPAWN_SETSID : 0);
#ifdef __APPLE__
    flags |= POSIX_SPAWN_CLOEXEC_DEFAULT;
#endif
    posix_spawnattr_setflags(&attributes, static_cast<short>(flags));
  }
  SpawnSettings(const SpawnSettings&) = delete;
  SpawnSettings& operator=(const SpawnSettings&) = delete;
  ~SpawnSettings() {
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
  }
};

pid_t spawn(const Process& process, Strings environment, int input, int output, int errors) {
  SpawnSettings settings(!process.job.empty());
  posix_spawn_file_actions_adddup2(&settings.actions, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&settings.actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&settings.actions, errors, STDERR_FILENO);
  if (!process.directory.empty()) {
    if (::access(process.directory.c_str(), X_OK) != 0) {
      throw system_failure("enter", process.directory.native());
    }
    posix_spawn_file_actions_addchdir_np(&settings.actions, process.directory.c_str());
  }
  auto arguments = process.arguments;
  pid_t pid = 0;
  const int failure =
      posix_spawnp(&pid, arguments.at(0).c_str(), &settings.actions, &settings.attributes,
                   pointers_to(arguments).data(), pointers_to(environment).data());
  if (failure != 0) {
    errno = failure;
    throw system_failure("run", arguments[0]);
  }
  return pid;
}

Descriptor non_blocking(Descriptor descriptor) {
  descriptor.make_non_blocking();
  return descriptor;
}

/// Becomes readable when the process exits. Only Linux has such a thing, since 5.3.
Descriptor process_descriptor([[maybe_unused]] pid_t pid) {
#ifdef SYS_pidfd_open
  return Descriptor(static_cast<int>(::syscall(SYS_pidfd_open, pid, 0)));
#else
  return {};
#endif
}

int exit_code_of(pid_t pid) {
  int status = 0;
  while (::waitpid(pid, &status, 0) < 0 && errno == EINTR) {
  }
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace

int run_attached(const Process& process, const Strings& environment) {
  return exit_code_of(spawn(process, environment, STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO));
}

Child::Child(const Process& process, const Strings& environment) : job_(process.job) {
  // A child that stops reading must give us EPIPE, not end us.
  [[maybe_unused]] static const auto previous = std::signal(SIGPIPE, SIG_IGN);

  auto in = Pipe::open();
  auto out = Pipe::open();
  auto err = Pipe::open();
  auto end = Pipe::open();
  pid_ = spawn(process, environment, in.reader.number(), out.writer.number(),
               (process.merge_output ? out : err).writer.number());
  input = non_blocking(std::move(in.writer));
  output = non_blocking(std::move(out.reader));
  errors = non_blocking(std::move(err.reader));
  ended = process_descriptor(pid_);
  if (ended) {
    return;
  }

  ended = std::move(end.reader);
  // The process stays a zombie until wait(), so its pid cannot pass to a stranger meanwhile.
  watcher_ = std::thread([pid = pid_, writer = std::move(end.writer)]() mutable {
    siginfo_t info{};
    while (::waitid(P_PID, static_cast<id_t>(pid), &info, WEXITED | WNOWAIT) != 0 &&
           errno == EINTR) {
    }
    writer.close();
  });
}

Child::~Child() {
  try {
    terminate();
  } catch (const std::exception&) {
    ::kill(pid_, SIGKILL);
  }
  wait();
}

void Child::terminate() {
  if (exit_code_) {
    return;
  }
  end_job(job_, pid_, [&] {
    // A full pipe would keep it from cleaning up.
    std::array<char, std::size_t{64} * 1024> discarded;
    for (const auto* source : {&output, &errors}) {
      [[maybe_unused]] const auto count =
          ::read(source->number(), discarded.data(), discarded.size());
    }
    pollfd exit{.fd = ended.number(), .events = POLLIN};
    return ::poll(&exit, 1, 0) <= 0;
  });
}

int Child::wait() {
  if (!exit_code_) {
    if (watcher_.joinable()) {
      watcher_.join();
    }
    exit_code_ = exit_code_of(pid_);
  }
  return *exit_code_;
}

}  // namespace okstra
