#pragma once

#include <poll.h>

#include "text/json_rpc.hpp"
#include "util/child.hpp"
#include "util/clock.hpp"
#include "util/host.hpp"

// Each call of a tool has a process of its own, `git okstra mcp --call`. So it reads the repository
// and the settings afresh, can be stopped alone, and nothing that it starts has the client's
// streams. The two ends speak JSON-RPC: one request, any notifications, and the response. The
// process stops as at a Ctrl-C once its input ends, which it does even if the server is killed.

namespace okstra::mcp {

/// What a descriptor has ready, which is empty if that is nothing yet. Nothing at its end.
std::optional<std::string> read_ready(int descriptor);

/// The server's end.
class CallProcess {
 public:
  /// `params` are those of `tools/call`.
  CallProcess(const Host& host, const Path& program, const Value& params);

  struct News {
    Strings progress;
    std::string diagnostics;      ///< From its standard error.
    std::optional<Value> result;  ///< The process has ended, and this is the call's result.
  };

  /// For poll(2): one of these is ready when there is news.
  [[nodiscard]] std::vector<pollfd> descriptors() const;

  /// Never waits. A call that has long been silent says that it is still running.
  News exchange();

  /// Asks it to stop. It is ended by force if it has not done so in time.
  void cancel();

 private:
  void send_request();
  void take(const text::rpc::Message& message, News& news);
  [[nodiscard]] bool has_ended() const;
  Value final_result();

  Child child_;
  std::string unsent_;
  text::rpc::Reader reader_{default_read_limit};
  std::optional<Value> result_;
  std::string last_diagnostics_;
  Stopwatch running_;
  Stopwatch silent_;
  std::optional<Stopwatch> cancelled_;
};

/// The other end: answers the one request on standard input.
void answer_one_call(const Host& host);

}  // namespace okstra::mcp
