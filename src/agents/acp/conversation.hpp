#pragma once

#include <deque>
#include <utility>

#include "agents/acp/turn.hpp"
#include "text/json_rpc.hpp"
#include "util/process.hpp"

namespace okstra::agents::acp {

/// Version 2 is a preview, and an agent that has it is to go on speaking this one.
inline constexpr int protocol_version = 1;

/// The client's side of the Agent Client Protocol, for one dispatch: `initialize`, `session/new`,
/// a request for each setting, and `session/prompt`. It takes bytes and gives bytes, and starts no
/// process.
class Conversation final : public Dialogue {
 public:
  explicit Conversation(const Assignment& assignment, std::size_t message_limit = 16 * mebibyte);

  void hear(std::string_view bytes) override;
  std::string speak() override { return std::exchange(unsent_, {}); }
  void break_off() override;
  [[nodiscard]] bool is_over() const override { return step_ == Step::over; }
  [[nodiscard]] std::optional<std::chrono::milliseconds> time_limit() const override;

  /// What it has come to, now that the agent's process has ended in this way.
  [[nodiscard]] Reply reply(const ProcessResult& process) const;

  [[nodiscard]] const Turn& turn() const { return turn_; }

 private:
  enum class Step { greeting, opening, choosing, working, cancelling, over };

  /// A setting that the session is to have before it gets the prompt.
  struct Wish {
    std::string_view category;  ///< The protocol's word.
    std::string_view noun;      ///< Ours.
    std::string value;
    Outcome if_unmet = Outcome::not_started;
    bool is_optional = false;
  };

  void take(const text::rpc::Request& request);
  void take(const text::rpc::Notification& notification);
  void take(const text::rpc::Response& response);
  void take(const text::rpc::Malformed& malformed);

  void greeted(const Value& result);
  void opened(const Value& result);
  void choose_next();
  void chosen(const Value& result);
  void prompt(std::string_view text);
  void turn_ended(const Value& result);

  void ask(Step step, std::string method, Value params);
  void end(Reply reply);
  void fail(std::string cause);
  [[nodiscard]] Reply missing_reply(const ProcessResult& process) const;

  Assignment assignment_;
  text::rpc::Reader reader_;
  std::string line_start_;  ///< Of the line that is being read.
  std::string stray_line_;  ///< The start of the first that was no message.
  std::string unsent_;
  Step step_ = Step::greeting;
  text::rpc::Request asked_;  ///< The one request that awaits its response.
  Value session_;             ///< The result of `session/new`, kept up to date.
  std::deque<Wish> wishes_;
  Turn turn_;
  std::size_t refusals_at_prompt_ = 0;
  int prompts_ = 0;
  std::optional<Reply> reply_;
};

}  // namespace okstra::agents::acp
