#include "mcp/call_process.hpp"

#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "mcp/call.hpp"
#include "util/job.hpp"
#include "util/signals.hpp"

namespace okstra::mcp {
namespace {

namespace rpc = text::rpc;

/// Clients give up on a call that has been silent for a minute or less.
constexpr std::chrono::seconds longest_silence{10};
/// More than a call needs to end its own processes.
constexpr std::chrono::seconds time_to_stop{8};

/// As a job it has no terminal, where git or a test could put a question to nobody.
Child start_call_process(const Host& host, const Path& program) {
  static std::size_t count = 0;
  const auto job = fmt::format("mcp {} {} {}", ::getpid(), timestamp(), ++count);
  return {{.arguments = {program, "mcp", "--call"}, .job = job},
          host.variables_with({{job_mark(job), "1"}})};
}

/// All that is ready. The descriptor is closed at its end.
std::string drain(Descriptor& source) {
  std::string bytes;
  while (source) {
    const auto piece = read_ready(source.number());
    if (!piece) {
      source.close();
    } else if (piece->empty()) {
      break;
    } else {
      bytes += *piece;
    }
  }
  return bytes;
}

rpc::Request read_request() {
  for (rpc::Reader reader(default_read_limit);;) {
    wait_until_readable(STDIN_FILENO);
    const auto bytes = read_ready(STDIN_FILENO);
    const auto messages = reader.feed(bytes.value_or(""));
    const auto* request = messages.empty() ? nullptr : std::get_if<rpc::Request>(messages.data());
    if (request != nullptr && find_tool(request->params["name"].text()) != nullptr) {
      return *request;
    }
    if (!bytes || !messages.empty()) {
      throw misuse("'--call' is for the server's own use").hint("start it with: git okstra mcp");
    }
  }
}

/// While it lives, the end of standard input interrupts the process.
class InputWatch {
 public:
  InputWatch() = default;
  InputWatch(const InputWatch&) = delete;
  InputWatch& operator=(const InputWatch&) = delete;
  ~InputWatch() {
    leave_.writer.close();
    watcher_.join();
  }

 private:
  void watch() const {
    std::array<pollfd, 2> events{
        {{.fd = STDIN_FILENO, .events = POLLIN}, {.fd = leave_.reader.number(), .events = POLLIN}}};
    while (::poll(events.data(), events.size(), -1) < 0 && errno == EINTR) {
    }
    if (events[1].revents == 0) {
      ::kill(::getpid(), SIGTERM);
    }
  }

  Pipe leave_ = Pipe::open();
  std::thread watcher_{[this] { watch(); }};
};

}  // namespace

std::optional<std::string> read_ready(int descriptor) {
  std::string bytes(std::size_t{64} * 1024, '\0');
  const auto count = ::read(descriptor, bytes.data(), bytes.size());
  if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR)) {
    return std::nullopt;
  }
  bytes.resize(count < 0 ? 0 : static_cast<std::size_t>(count));
  return bytes;
}

CallProcess::CallProcess(const Host& host, const Path& program, const Value& params)
    : child_(start_call_process(host, program)),
      unsent_(to_line(rpc::Request{1, "tools/call", params})) {}

std::vector<pollfd> CallProcess::descriptors() const {
  return {{.fd = unsent_.empty() ? -1 : child_.input.number(), .events = POLLOUT},
          {.fd = child_.output.number(), .events = POLLIN},
          {.fd = child_.errors.number(), .events = POLLIN},
          {.fd = child_.ended.number(), .events = POLLIN}};
}

CallProcess::News CallProcess::exchange() {
  if (cancelled_ && cancelled_->elapsed() > time_to_stop) {
    child_.terminate();
  }
  send_request();
  // This comes first, so that all which the process wrote is there to be read.
  const bool is_over = has_ended();
  News news{.diagnostics = drain(child_.errors)};
  if (!news.diagnostics.empty()) {
    last_diagnostics_ = news.diagnostics;
  }
  for (const auto& message : reader_.feed(drain(child_.output))) {
    take(message, news);
  }
  if (is_over) {
    news.result = final_result();
  } else if (news.progress.empty() && silent_.elapsed() >= longest_silence) {
    news.progress.push_back("still running after " + format_duration(running_.elapsed()));
  }
  if (!news.progress.empty()) {
    silent_ = {};
  }
  return news;
}

void CallProcess::cancel() {
  unsent_.clear();
  child_.input.close();
  cancelled_ = cancelled_.value_or(Stopwatch());
}

void CallProcess::send_request() {
  if (unsent_.empty()) {
    return;
  }
  const auto count = ::write(child_.input.number(), unsent_.data(), unsent_.size());
  if (count >= 0) {
    unsent_.erase(0, static_cast<std::size_t>(count));
  } else if (errno != EAGAIN && errno != EINTR) {
    unsent_.clear();
  }
}

void CallProcess::take(const rpc::Message& message, News& news) {
  if (const auto* told = std::get_if<rpc::Notification>(&message)) {
    news.progress.push_back(told->params["message"].text());
  } else if (const auto* response = std::get_if<rpc::Response>(&message)) {
    result_ = response->result;
  }
}

bool CallProcess::has_ended() const {
  pollfd end{.fd = child_.ended.number(), .events = POLLIN};
  return ::poll(&end, 1, 0) > 0;
}

Value CallProcess::final_result() {
  if (result_) {
    child_.wait();
    return std::move(*result_);
  }
  child_.terminate();  // It may have died before it could end what it started.
  return failed_call(
      Error(ErrorKind::environment,
            fmt::format("the call exited with {}, and left no answer", child_.wait()))
          .with_details(last_lines(last_diagnostics_, 10))
          .hint("see where the task stands with the tool 'status'"));
}

void answer_one_call(const Host& host) {
  // Once the server has gone, the call still has its processes to end.
  std::signal(SIGPIPE, SIG_IGN);  // NOLINT(cert-err33-c)
  const Descriptor output(STDOUT_FILENO, "standard output");
  const auto request = read_request();
  const InputWatch watch;
  const auto tell = [&](const std::string& message) {
    output.write_all(to_line(rpc::Notification{"told", Value::object({{"message", message}})}));
  };
  const auto& tool = *find_tool(request.params["name"].text());
  output.write_all(
      to_line(rpc::Response{request.id, call_tool(host, tool, request.params["arguments"], tell)}));
}

}  // namespace okstra::mcp
