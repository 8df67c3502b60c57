#include "mcp/server.hpp"

#include <unistd.h>

#include <csignal>

#include "mcp/call_process.hpp"
#include "mcp/conversation.hpp"
#include "util/signals.hpp"

namespace okstra::mcp {
namespace {

/// Carries a conversation's lines and runs its calls, all in one thread.
class Server : public Actions {
 public:
  Server(const Host& host, const std::string& version, EventSink& log)
      : host_(host),
        log_(log),
        conversation_(*this, {version, !host.variable("OKSTRA_ROLE").empty()}) {}

  void run() {
    while (is_listening_ || !processes_.empty()) {
      if (wait_for_input()) {
        read_input();
      }
      attend_to_calls();
    }
  }

  void send(const std::string& line) override {
    if (is_listening_) {
      output_.write_all(line);
    }
  }

  void start(CallNumber call, const Value& params) override {
    processes_.try_emplace(call, host_, program_, params);
  }

  void cancel(CallNumber call) override { processes_.at(call).cancel(); }

 private:
  /// Returns false if something else ends the wait: a call's news, or the time to look for some.
  [[nodiscard]] bool wait_for_input() const {
    constexpr int one_second = 1000;
    std::vector<pollfd> events{{.fd = is_listening_ ? STDIN_FILENO : -1, .events = POLLIN},
                               {.fd = interruption_descriptor(), .events = POLLIN}};
    for (const auto& [call, process] : processes_) {
      append(events, process.descriptors());
    }
    ::poll(events.data(), events.size(), processes_.empty() ? -1 : one_second);
    throw_if_interrupted();
    return events.front().revents != 0;
  }

  void read_input() {
    const auto bytes = read_ready(STDIN_FILENO);
    for (const auto& message : bytes ? reader_.feed(*bytes) : reader_.finish()) {
      conversation_.receive(message);
    }
    if (!bytes) {
      is_listening_ = false;
      for (auto& [call, process] : processes_) {
        process.cancel();
      }
    }
  }

  void attend_to_calls() {
    for (auto next = processes_.begin(); next != processes_.end();) {
      auto& [call, process] = *next;
      auto news = process.exchange();
      log_.tell(news.diagnostics);
      for (const auto& message : news.progress) {
        conversation_.report_progress(call, message);
      }
      if (news.result) {
        conversation_.answer(call, std::move(*news.result));
      }
      next = news.result ? processes_.erase(next) : std::next(next);
    }
  }

  const Host& host_;
  EventSink& log_;
  /// Found once, because after an upgrade this process has no file.
  Path program_ = own_executable();
  Descriptor output_{STDOUT_FILENO, "standard output"};
  rpc::Reader reader_;
  Conversation conversation_;
  std::map<CallNumber, CallProcess> processes_;
  bool is_listening_ = true;
};

}  // namespace

void serve(const Host& host, const std::string& version, EventSink& log) {
  // A client that has gone is an error to report, once the calls have been ended.
  std::signal(SIGPIPE, SIG_IGN);  // NOLINT(cert-err33-c)
  Server(host, version, log).run();
}

}  // namespace okstra::mcp
