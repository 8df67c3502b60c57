#pragma once

#include <map>

#include "text/json_rpc.hpp"

namespace okstra::mcp {

namespace rpc = text::rpc;

/// Names a call while it runs. Unlike a request's id, it is never used again.
using CallNumber = std::size_t;

/// What a conversation needs done.
class Actions {
 public:
  Actions() = default;
  Actions(const Actions&) = delete;
  Actions& operator=(const Actions&) = delete;
  virtual ~Actions() = default;

  virtual void send(const std::string& line) = 0;
  /// `params` has the `name` of a tool, and `arguments` that suit it. It may throw an Error.
  virtual void start(CallNumber call, const Value& params) = 0;
  virtual void cancel(CallNumber call) = 0;
};

struct ServerFacts {
  std::string version;
  bool is_for_worker = false;  ///< okstra tests and finishes a worker's stage, so it gets no tools.
};

/// The server's side of the Model Context Protocol, with no process and no descriptor. It speaks
/// both the revisions that begin with `initialize` and those that name theirs in every request.
class Conversation {
 public:
  Conversation(Actions& actions, ServerFacts facts)
      : actions_(&actions), facts_(std::move(facts)) {}

  void receive(const rpc::Message& message);

  // These do nothing for a call that was cancelled or has its answer.
  void report_progress(CallNumber call, const std::string& message);
  void answer(CallNumber call, Value result);

 private:
  struct OpenCall {
    rpc::Request request;
    std::int64_t progress = 0;
  };

  void take(const rpc::Request& request);
  void take(const rpc::Notification& notification);
  void take(const rpc::Response& /*response*/) {}  // It has asked nothing.
  void take(const rpc::Malformed& malformed);

  [[nodiscard]] std::optional<rpc::Fault> objection_to(const rpc::Request& request) const;
  [[nodiscard]] std::map<CallNumber, OpenCall>::const_iterator find_call(const Value& id) const;
  [[nodiscard]] Value identity() const;
  void initialize(const rpc::Request& request);
  void list_tools(const rpc::Request& request);
  void start_call(const rpc::Request& request);
  void reply(const rpc::Request& request, Value result);
  void refuse(const rpc::Request& request, rpc::Fault fault);

  Actions* actions_;
  ServerFacts facts_;
  bool is_initialized_ = false;
  CallNumber last_call_ = 0;
  std::map<CallNumber, OpenCall> calls_;
};

}  // namespace okstra::mcp
