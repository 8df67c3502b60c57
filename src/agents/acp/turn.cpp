#include "agents/acp/turn.hpp"

#include "agents/output.hpp"

namespace okstra::agents::acp {
namespace {

/// Agents differ on whether the input includes what was cached. The total tells.
Usage tokens_in(const Value& usage) {
  const auto count = [&](std::string_view kind) { return token_count(usage[kind]); };
  const auto input = count("inputTokens");
  const auto cached = count("cachedReadTokens");
  const auto output = count("outputTokens");
  if (count("totalTokens") < input + cached + output) {
    return usage_with_cached(input, cached, output);
  }
  return {input + count("cachedWriteTokens"), cached, output};
}

std::optional<Value> choice_of(const Value& request, std::string_view kind) {
  for (const auto& option : request["options"].items()) {
    if (option["kind"].text() == kind) {
      return Value::object({{"outcome", Value::object({{"outcome", "selected"},
                                                       {"optionId", option["optionId"]}})}});
    }
  }
  return std::nullopt;
}

}  // namespace

Value cancelled_permission() {
  return Value::object({{"outcome", Value::object({{"outcome", "cancelled"}})}});
}

void Turn::update(const Value& news) {
  const auto kind = news["sessionUpdate"].text();
  const auto words = news["content"]["text"].text();
  if (kind == "agent_message_chunk" || kind == "agent_thought_chunk") {
    model_spoke_ |= !words.empty();
    answer_ += kind == "agent_message_chunk" ? words : "";
  } else if (kind == "tool_call" || kind == "tool_call_update") {
    note_call(news);
  } else if (const auto cost = news["cost"]["amount"].number();
             kind == "usage_update" && cost > 0 && news["cost"]["currency"].text() == "USD") {
    usage_.cost_usd = cost;
  }
  // Qwen Code reports each response of its model here.
  const auto more = tokens_in(news["_meta"]["usage"]);
  usage_.input_tokens += more.input_tokens;
  usage_.cached_tokens += more.cached_tokens;
  usage_.output_tokens += more.output_tokens;
  model_spoke_ |= more.output_tokens > 0;
}

void Turn::set_tokens(const Value& usage) {
  if (usage.is_map()) {
    const auto cost = usage_.cost_usd;
    usage_ = tokens_in(usage);
    usage_.cost_usd = cost;
    model_spoke_ |= usage_.output_tokens > 0;
  }
}

Turn::Call& Turn::note_call(const Value& news) {
  const auto [found, is_new] = calls_.try_emplace(news["toolCallId"].text());
  if (is_new) {
    answer_.clear();
  }
  model_spoke_ = true;
  found->second.update(news);
  return found->second;
}

Value Turn::decide(const Value& request) {
  auto& call = note_call(request["toolCall"]);
  const auto yes = policy_.permits(call) ? choice_of(request, "allow_once") : std::nullopt;
  call.is_allowed = yes.has_value();
  if (yes) {
    return *yes;
  }
  ++refusals_;
  if (call.kind == "execute") {
    append_new(denied_commands_, {call.command.empty() ? call.title : call.command});
  }
  return choice_of(request, "reject_once")
      .value_or(cancelled_permission())
      .set("_meta", Value::object({{"okstra/refused", call.describe()}}));
}

Conduct Turn::conduct() const {
  Conduct conduct;
  for (const auto& [id, call] : calls_) {
    const bool is_complete = call.status == "completed";
    // A command that fails may have written files first.
    const bool has_run = call.kind == "execute" && (is_complete || call.is_allowed != false);
    const bool has_edited = call.changes_files() && is_complete;
    if ((!has_run && !has_edited) || policy_.only_looks(call)) {
      continue;
    }
    if (policy_.permits(call)) {
      conduct.ran_checks |= has_run;
    } else {
      conduct.overstepped.push_back(call.describe());
      conduct.edited |= has_edited;
    }
  }
  return conduct;
}

}  // namespace okstra::agents::acp
