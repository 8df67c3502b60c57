#include "agents/acp/conversation.hpp"

#include <fmt/format.h>

#include "agents/acp/fault.hpp"
#include "agents/acp/session_settings.hpp"
#include "agents/failure.hpp"
#include "agents/output.hpp"
#include "util/assets.hpp"
#include "util/unicode.hpp"

namespace okstra::agents::acp {
namespace {

namespace rpc = text::rpc;

constexpr std::size_t quoted_bytes = 80;
constexpr int most_prompts = 10;

std::string quotation(std::string_view text) {
  return fmt::format("'{}'", clipped(single_line(trim(text)), quoted_bytes));
}

}  // namespace

Conversation::Conversation(const Assignment& assignment, std::size_t message_limit)
    : assignment_(assignment), reader_(message_limit), turn_(assignment) {
  wishes_ = {{"model", "model", assignment.model, Outcome::model_unavailable},
             {"thought_level", "effort", assignment.effort}};
  std::erase_if(wishes_, [](const Wish& wish) { return wish.value.empty(); });
  if (!assignment.may_edit) {
    // By custom, this is the mode that asks before each edit and command.
    wishes_.push_back(
        {.category = "mode", .noun = "mode", .value = "default", .is_optional = true});
  }
  // With no capabilities, the agent reads, writes and runs things by itself.
  ask(Step::greeting, "initialize",
      Value::object(
          {{"protocolVersion", protocol_version},
           {"clientCapabilities", Value::object()},
           {"clientInfo", Value::object({{"name", "okstra"}, {"version", OKSTRA_VERSION}})}}));
}

void Conversation::hear(std::string_view bytes) {
  while (!bytes.empty() && !is_over()) {
    const auto piece = bytes.substr(0, std::min(bytes.find('\n'), bytes.size()) + 1);
    bytes.remove_prefix(piece.size());
    line_start_ += piece.substr(0, quoted_bytes - line_start_.size());
    for (const auto& message : reader_.feed(piece)) {
      std::visit([this](const auto& each) { take(each); }, message);
    }
    if (piece.ends_with('\n')) {
      line_start_.clear();
    }
  }
}

void Conversation::break_off() {
  if (step_ == Step::working) {
    unsent_ += to_line(
        rpc::Notification{"session/cancel", Value::object({{"sessionId", session_["sessionId"]}})});
  }
  step_ = step_ == Step::working ? Step::cancelling : Step::over;
}

/// A program that speaks something else may wait for ever.
std::optional<std::chrono::milliseconds> Conversation::time_limit() const {
  return step_ == Step::greeting ? std::optional(std::chrono::minutes(3)) : std::nullopt;
}

void Conversation::take(const rpc::Request& request) {
  rpc::Response response{.id = request.id};
  if (request.method != "session/request_permission") {
    response.fault = {rpc::method_not_found, "okstra does not offer " + quotation(request.method)};
  } else {
    response.result =
        step_ == Step::working ? turn_.decide(request.params) : cancelled_permission();
  }
  unsent_ += to_line(response);
}

void Conversation::take(const rpc::Notification& notification) {
  const bool has_prompt = step_ == Step::working || step_ == Step::cancelling;
  if (!has_prompt || notification.method != "session/update" ||
      notification.params["sessionId"].text() != session_["sessionId"].text()) {
    return;
  }
  const auto& news = notification.params["update"];
  turn_.update(news);
  if (assignment_.on_usage && news["sessionUpdate"].text().starts_with("tool_call") &&
      news["status"].text() != "in_progress") {
    assignment_.on_usage(turn_.usage());
  }
}

void Conversation::take(const rpc::Response& response) {
  // An agent that cannot read a request cannot name it either.
  if (response.id.text() != asked_.id.text() && !(response.fault && response.id.is_null())) {
    fail(fmt::format("answered a request that was not made: {}", quotation(line_start_)));
  } else if (step_ == Step::cancelling) {
    turn_.set_tokens(response.result["usage"]);
    step_ = Step::over;
  } else if (response.fault) {
    end(fault_reply(*response.fault, turn_.model_spoke()));
  } else if (step_ == Step::greeting) {
    greeted(response.result);
  } else if (step_ == Step::opening) {
    opened(response.result);
  } else if (step_ == Step::choosing) {
    chosen(response.result);
  } else {
    turn_ended(response.result);
  }
}

/// Wrappers and plugins print notices, which are passed over. A broken message may be the answer.
void Conversation::take(const rpc::Malformed& malformed) {
  if (trim(line_start_).starts_with('{')) {
    fail(fmt::format("sent a malformed message, {}: {}", quotation(line_start_),
                     clipped(single_line(malformed.response.fault.value_or(rpc::Fault()).message),
                             2 * quoted_bytes)));
  } else if (stray_line_.empty()) {
    stray_line_ = line_start_;
  }
}

void Conversation::greeted(const Value& result) {
  const auto& version = result["protocolVersion"];
  if (version.integer() != protocol_version) {
    fail(fmt::format("speaks version {} of the Agent Client Protocol, and okstra speaks version {}",
                     quotation(version.text()), protocol_version));
    return;
  }
  ask(Step::opening, "session/new",
      Value::object({{"cwd", assignment_.directory.native()}, {"mcpServers", Value::List()}}));
}

void Conversation::opened(const Value& result) {
  if (!result["sessionId"].is_text()) {
    fail("answered 'session/new' without a 'sessionId'");
    return;
  }
  session_ = result;
  choose_next();
}

void Conversation::choose_next() {
  for (; !wishes_.empty(); wishes_.pop_front()) {
    auto& wish = wishes_.front();
    auto selector = selector_in(session_, wish.category).value_or(Selector());
    const auto id = selector.find(wish.value);
    if (!id && !wish.is_optional) {
      const auto offers = mapped(selector.choices, &Selector::Choice::id);
      end({.outcome = offers.empty() ? Outcome::not_started : wish.if_unmet,
           .cause = fmt::format("does not offer the {} '{}', {}", wish.noun, wish.value,
                                offers.empty() ? "nor any other; unset it for this role"
                                               : "but " + single_line(quoted_list(offers)))});
      return;
    }
    if (id && id != selector.current) {
      wish.value = *id;
      ask(Step::choosing, selector.method,
          selector.params.set("sessionId", session_["sessionId"]).set(selector.key, *id));
      return;
    }
  }
  prompt(assignment_.prompt);
}

void Conversation::chosen(const Value& result) {
  const auto& wish = wishes_.front();
  if (const auto selector = selector_in(result, wish.category)) {
    if (selector->current != wish.value) {
      end({.outcome = wish.if_unmet,
           .cause = fmt::format("was asked for the {} {}, and kept {}", wish.noun,
                                quotation(wish.value), quotation(selector->current))});
      return;
    }
    session_.set("configOptions", result["configOptions"]);  // Efforts differ by model.
  }
  wishes_.pop_front();
  choose_next();
}

void Conversation::prompt(std::string_view text) {
  ++prompts_;
  refusals_at_prompt_ = turn_.refusals();
  const Value::List blocks{Value::object({{"type", "text"}, {"text", text}})};
  ask(Step::working, "session/prompt",
      Value::object({{"sessionId", session_["sessionId"]}, {"prompt", blocks}}));
}

void Conversation::turn_ended(const Value& result) {
  turn_.set_tokens(result["usage"]);
  const auto reason = result["stopReason"].text();
  // Some agents take a refusal to mean that a person wants to speak.
  const bool stopped_at_refusal = turn_.refusals() > refusals_at_prompt_ &&
                                  trim(turn_.answer()).empty() &&
                                  (reason == "end_turn" || reason == "cancelled");
  if (stopped_at_refusal && prompts_ < most_prompts) {
    prompt(asset("templates/acp/refused.md"));
  } else if (reason == "end_turn") {
    end(answer_reply(turn_.answer()));
  } else if (reason.empty()) {
    fail("answered 'session/prompt' without a 'stopReason'");
  } else {
    end({.outcome = Outcome::failed, .cause = "stopped early, for " + quotation(reason)});
  }
}

void Conversation::ask(Step step, std::string method, Value params) {
  step_ = step;
  asked_ = {asked_.id.integer().value_or(0) + 1, std::move(method), std::move(params)};
  unsent_ += to_line(asked_);
}

void Conversation::end(Reply reply) {
  step_ = Step::over;
  reply_ = std::move(reply);
}

void Conversation::fail(std::string cause) {
  end({.outcome = turn_.model_spoke() ? Outcome::failed : Outcome::not_started,
       .cause = std::move(cause)});
}

Reply Conversation::missing_reply(const ProcessResult& process) const {
  auto reply = crash_reply(process, turn_.model_spoke());
  if (!turn_.model_spoke() && reply.outcome == Outcome::failed) {
    reply.outcome = Outcome::not_started;
  }
  if (process.ending == Ending::timed_out && prompts_ > 0) {
    reply.outcome = turn_.model_spoke() ? Outcome::timed_out : Outcome::no_service;
  } else if (process.ending == Ending::idle && prompts_ > 0) {
    reply.outcome = Outcome::idle;
  }
  reply.cause = fmt::format("never answered '{}', and {}", asked_.method, reply.cause);
  if (const auto& stray = stray_line_.empty() ? line_start_ : stray_line_; !trim(stray).empty()) {
    reply.cause += fmt::format("; it printed {}, which is no message of the Agent Client Protocol",
                               quotation(stray));
  }
  return reply;
}

Reply Conversation::reply(const ProcessResult& process) const {
  auto reply = reply_ ? *reply_ : missing_reply(process);
  reply.usage = turn_.usage();
  reply.denied_commands = turn_.denied_commands();
  reply.duration = process.duration;
  return reply;
}

}  // namespace okstra::agents::acp
