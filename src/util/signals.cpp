#include "util/signals.hpp"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>

#include "util/descriptor.hpp"

namespace okstra {
namespace {

std::atomic<int> received;
std::atomic<int> wake_reader{-1};
std::atomic<int> wake_writer{-1};

void note_signal(int signal) {
  if (received.exchange(signal) == 0) {
    [[maybe_unused]] const auto written = ::write(wake_writer, "!", 1);
  }
}

}  // namespace

void defer_signals() {
  static const auto pipe = Pipe::open();
  wake_reader = pipe.reader.number();
  wake_writer = pipe.writer.number();
  struct sigaction action{};
  action.sa_handler = note_signal;
  ::sigaction(SIGINT, &action, nullptr);
  ::sigaction(SIGTERM, &action, nullptr);

  // Under nohup a hang-up is ignored, and has to stay so.
  struct sigaction hang_up{};
  ::sigaction(SIGHUP, nullptr, &hang_up);
  if (hang_up.sa_handler != SIG_IGN) {
    ::sigaction(SIGHUP, &action, nullptr);
  }
}

void throw_if_interrupted() {
  if (const int signal = received; signal != 0) {
    throw Interrupted(signal);
  }
}

int interruption_descriptor() {
  return wake_reader;
}

void sleep_unless_interrupted(std::chrono::milliseconds duration) {
  pollfd wake{.fd = wake_reader, .events = POLLIN};
  ::poll(&wake, 1, static_cast<int>(duration.count()));
  throw_if_interrupted();
}

void wait_until_readable(int descriptor) {
  std::array<pollfd, 2> events{
      {{.fd = descriptor, .events = POLLIN}, {.fd = wake_reader, .events = POLLIN}}};
  while (events[0].revents == 0) {
    ::poll(events.data(), events.size(), -1);
    throw_if_interrupted();
  }
}

}  // namespace okstra
