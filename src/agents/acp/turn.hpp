#pragma once

#include <map>

#include "agents/acp/policy.hpp"

namespace okstra::agents::acp {

/// How a role has used its tools, by the agent's own account.
struct Conduct {
  Strings overstepped;      ///< What it did without asking, and would have been refused.
  bool edited = false;      ///< One of those calls changed a file.
  bool ran_checks = false;  ///< It ran a permitted command that may write files.
};

/// What an agent says and does in answer to the prompt.
class Turn {
 public:
  explicit Turn(const Assignment& assignment) : policy_(assignment) {}

  /// Takes in the `update` of a `session/update`.
  void update(const Value& news);

  /// The result for a `session/request_permission`. Nothing is ever allowed for more than once.
  Value decide(const Value& request);

  /// Takes in the `usage` of the prompt's result, which is for the whole session.
  void set_tokens(const Value& usage);

  /// What it said after its last tool call; the rest is commentary.
  [[nodiscard]] const std::string& answer() const { return answer_; }
  [[nodiscard]] bool model_spoke() const { return model_spoke_; }
  [[nodiscard]] const Usage& usage() const { return usage_; }
  [[nodiscard]] const Strings& denied_commands() const { return denied_commands_; }
  [[nodiscard]] std::size_t refusals() const { return refusals_; }
  [[nodiscard]] Conduct conduct() const;

 private:
  struct Call : ToolCall {
    std::optional<bool> is_allowed;  ///< Nothing unless the agent has asked.
  };

  Call& note_call(const Value& news);

  Policy policy_;
  std::map<std::string, Call> calls_;
  std::string answer_;
  bool model_spoke_ = false;
  Usage usage_;
  Strings denied_commands_;
  std::size_t refusals_ = 0;
};

/// The result for a request for permission that gets neither a yes nor a no.
Value cancelled_permission();

}  // namespace okstra::agents::acp
