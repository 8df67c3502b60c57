#include "util/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <utility>

#include "util/child.hpp"
#include "util/clock.hpp"
#include "util/signals.hpp"

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

namespace okstra {
namespace {

void throw_if_ended_early(const Process& process) {
  throw_if_interrupted();
  if (!process.job.empty()) {
    CancelScope::check();
  }
}

std::chrono::milliseconds time_left(std::optional<std::chrono::milliseconds> limit,
                                    const Stopwatch& since) {
  return limit ? *limit - since.elapsed() : std::chrono::milliseconds::max();
}

/// Moves bytes to and from a child until it ends or has to be ended.
class Exchange {
 public:
  Exchange(const Process& process, const Strings& environment)
      : process_(process),
        log_(process.log.empty() ? Descriptor()
                                 : Descriptor::open(process.log, O_WRONLY | O_CREAT | O_APPEND)),
        child_(process, environment),
        unsent_(process.input) {}

  ProcessResult run() {
    try {
      while (result_.ending == Ending::exited && !step()) {
      }
    } catch (const Interrupted&) {
      wind_up();
      throw;
    }
    if (result_.ending == Ending::timed_out || result_.ending == Ending::idle) {
      const auto ending = std::exchange(result_.ending, Ending::exited);
      wind_up();
      result_.ending = ending;
    }
    if (result_.ending != Ending::exited) {
      child_.terminate();
    }
    result_.exit_code = child_.wait();
    result_.duration = stopwatch_.elapsed();
    return std::move(result_);
  }

 private:
  /// Returns whether the child has exited.
  bool step() {
    const bool exited = send_and_wait(
        milliseconds_left(),
        {interruption_descriptor(), process_.job.empty() ? -1 : CancelScope::descriptor()});
    throw_if_ended_early(process_);
    receive(child_.output, result_.out);
    receive(child_.errors, result_.err);
    if (!exited && result_.ending == Ending::exited && milliseconds_left() == 0) {
      result_.ending = time_to_limit().count() <= 0 ? Ending::timed_out : Ending::idle;
    }
    return exited;
  }

  /// Lets a dialogue come to its end, whatever signal or limit has cut it short.
  void wind_up() {
    constexpr std::chrono::seconds grace(2);
    if (process_.dialogue == nullptr) {
      return;
    }
    process_.dialogue->break_off();
    const Stopwatch waited;
    bool exited = false;
    while (!exited && !process_.dialogue->is_over() && result_.ending == Ending::exited &&
           waited.elapsed() < grace) {
      exited = send_and_wait(static_cast<int>(time_left(grace, waited).count()), {-1, -1});
      receive(child_.output, result_.out);
      receive(child_.errors, result_.err);
    }
  }

  /// Until there is something to do, or an alarm is readable. Returns whether the child has exited.
  bool send_and_wait(int milliseconds, std::array<int, 2> alarms) {
    send();
    std::array<pollfd, 6> events{
        {{.fd = child_.ended.number(), .events = POLLIN},
         {.fd = unsent_.empty() ? -1 : child_.input.number(), .events = POLLOUT},
         {.fd = child_.output.number(), .events = POLLIN},
         {.fd = child_.errors.number(), .events = POLLIN},
         {.fd = alarms[0], .events = POLLIN},
         {.fd = alarms[1], .events = POLLIN}}};
    ::poll(events.data(), events.size(), std::max(milliseconds, 0));
    return events[0].revents != 0;
  }

  [[nodiscard]] std::chrono::milliseconds time_to_limit() const {
    const auto* dialogue = process_.dialogue;
    return std::min(
        time_left(process_.time_limit, stopwatch_),
        time_left(dialogue != nullptr ? dialogue->time_limit() : std::nullopt, stopwatch_));
  }

  [[nodiscard]] int milliseconds_left() const {
    const auto left = std::min(time_to_limit(), time_left(process_.idle_limit, silence_)).count();
    return static_cast<int>(std::clamp<decltype(+left)>(left, 0, INT_MAX));
  }

  void take_speech() {
    const auto lines = process_.dialogue->speak();
    if (!lines.empty()) {
      spoken_ = std::string(unsent_) + lines;
      unsent_ = spoken_;
      unlogged_ += lines;
    }
    // Not into the middle of a line of the child's.
    if (result_.out.empty() || result_.out.ends_with('\n')) {
      if (log_) {
        log_.write_all(unlogged_);
      }
      unlogged_.clear();
    }
  }

  void send() {
    if (process_.dialogue != nullptr) {
      take_speech();
    }
    if (!unsent_.empty()) {
      const auto count = ::write(child_.input.number(), unsent_.data(), unsent_.size());
      if (count >= 0) {
        unsent_.remove_prefix(static_cast<std::size_t>(count));
      } else if (errno != EAGAIN && errno != EINTR) {
        unsent_ = {};
      }
    }
    if (unsent_.empty() && process_.dialogue == nullptr) {
      child_.input.close();
    }
  }

  /// Whether the child is to go on after this piece of its standard output.
  bool is_welcome(std::string_view piece) {
    if (process_.dialogue != nullptr) {
      process_.dialogue->hear(piece);
      return !process_.dialogue->is_over();
    }
    return !process_.watch || process_.watch(piece);
  }

  void receive(Descriptor& source, std::string& collected) {
    std::array<char, std::size_t{64} * 1024> buffer;
    while (source && result_.ending == Ending::exited) {
      const auto count = ::read(source.number(), buffer.data(), buffer.size());
      if (count == 0) {
        source.close();
      }
      if (count <= 0) {
        return;
      }
      const std::string_view piece(buffer.data(), static_cast<std::size_t>(count));
      collected += piece;
      silence_ = Stopwatch();
      if (log_) {
        log_.write_all(piece);
      }
      if (result_.out.size() + result_.err.size() > process_.output_limit) {
        result_.ending = Ending::flooded;
      } else if (&source == &child_.output && !is_welcome(piece)) {
        result_.ending = Ending::dismissed;
      }
    }
  }

  const Process& process_;
  Stopwatch stopwatch_;
  Stopwatch silence_;  ///< Since the last output.
  Descriptor log_;
  Child child_;
  std::string_view unsent_;  ///< The rest of the input, or of `spoken_`.
  std::string spoken_;
  std::string unlogged_;
  ProcessResult result_;
};

}  // namespace

std::string ProcessResult::describe() const {
  switch (ending) {
    case Ending::timed_out:
      return "ran out of time after " + format_duration(duration);
    case Ending::idle:
      return "fell silent";
    case Ending::flooded:
      return fmt::format("printed more than the limit of {} MiB",
                         (out.size() + err.size()) / mebibyte);
    case Ending::dismissed:
      return "was stopped";
    case Ending::exited:
      break;
  }
  return fmt::format("exited with {}", exit_code);
}

ProcessResult SystemRunner::run(const Process& process, const Strings& environment) {
  throw_if_ended_early(process);
  return process.attached ? ProcessResult{.exit_code = run_attached(process, environment)}
                          : Exchange(process, environment).run();
}

Strings shell_arguments(std::string command) {
  return {"/bin/sh", "-c", std::move(command)};
}

bool is_executable(const Path& path) {
  return ::access(path.c_str(), X_OK) == 0 && !fs::is_directory(path);
}

Path own_executable() {
#ifdef __APPLE__
  std::array<char, PATH_MAX> path{};
  auto size = static_cast<std::uint32_t>(path.size());
  _NSGetExecutablePath(path.data(), &size);
  return fs::canonical(path.data());
#else
  return fs::read_symlink("/proc/self/exe");
#endif
}

}  // namespace okstra
