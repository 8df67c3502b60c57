#include <algorithm>
#include <map>
#include "agents/permitted_commands.hpp"
#include "agents/registry.hpp"
#include "text/json.hpp"

namespace okstra::agents {
namespace {

/// Claude Code itself knows which commands only read and, when editing, which only handle files.
/// The rules go in a file because --allowedTools splits its value at commas and spaces.
std::string settings(const Strings& allowed_commands) {
  Strings rules;
  for (const auto& [command, takes_arguments] : permitted_commands(allowed_commands)) {
    if (contains(command, '*')) {
      continue;  // No rule matches a star without matching any text in its place.
    }
    const auto literal = backslashed(command, R"(\())");
    rules.push_back(fmt::format("Bash({})", literal));
    if (takes_arguments) {
      rules.push_back(fmt::format("Bash({} *)", literal));
    }
  }
  return text::to_pretty_json(Value::object({{"permissions", Value::object({{"allow", rules}})}}));
}

void add_tokens(Usage& total, const Value& usage) {
  const auto tokens = [&](std::string_view kind) { return token_count(usage[kind]); };
  total.input_tokens += tokens("input_tokens") + tokens("cache_creation_input_tokens");
  total.cached_tokens += tokens("cache_read_input_tokens");
  total.output_tokens += tokens("output_tokens");
}

/// Without a result, the tokens are added up from the messages and the cost is not known.
Usage usage_of(const AgentEvents& events, const Value& result) {
  Usage usage{.cost_usd = result["total_cost_usd"].number()};
  if (result.is_map()) {
    add_tokens(usage, result["usage"]);
    return usage;
  }
  std::string counted_id;  // Each block of a message is an event, and repeats the message's usage.
  for (const auto& event : events) {
    const auto& message = event["message"];
    if (message.has("usage") && message["id"].text() != counted_id) {
      counted_id = message["id"].text();
      add_tokens(usage, message["usage"]);
    }
  }
  return usage;
}

/// From the `error` of a retry, or of the message that Claude Code makes up for a failure.
std::optional<Outcome> outcome_of_kind(std::string_view kind) {
  static const std::map<std::string_view, Outcome> kinds{
      {"authentication_failed", Outcome::no_login},    {"oauth_org_not_allowed", Outcome::no_login},
      {"billing_error", Outcome::no_credit},           {"rate_limit", Outcome::rate_limited},
      {"model_not_found", Outcome::model_unavailable}, {"max_output_tokens", Outcome::failed}};
  return kinds.contains(kind) ? std::optional(kinds.at(kind)) : std::nullopt;
}

Reply retry_reply(const Value& retry) {
  if (const auto status = retry["error_status"].integer()) {
    return failure_reply({.http_status = status, .message = retry["error"].text()});
  }
  return {.outcome = outcome_of_kind(retry["error"].text()).value_or(Outcome::no_service),
          .cause = "got no response from the API"};
}

Reply error_reply(const AgentEvents& events, const Value& result, bool model_spoke) {
  const auto status = result["api_error_status"].integer();
  const auto kind = last_event(events, "assistant")["error"].text();
  const bool is_from_api =
      status || !kind.empty() || result["terminal_reason"].text() == "api_error";
  const auto errors = result["errors"].texts();
  const auto detail = errors.empty() ? result["subtype"].text() : first_line(errors.front());
  ReportedFailure failure{.http_status = status,
                          .message = result.has("result") ? result["result"].text() : detail,
                          .model_spoke = model_spoke,
                          .kind = outcome_of_kind(kind),
                          .got_no_response = is_from_api && !status && kind != "invalid_request"};
  if (model_spoke && !is_from_api) {
    failure.kind = Outcome::failed;  // The words may be the model's.
  }
  return failure_reply(failure);
}

Reply claude_reply(const AgentEvents& events, const Value& result, const ProcessResult& process,
                   bool model_spoke) {
  if (result["is_error"].flag()) {
    return error_reply(events, result, model_spoke);
  }
  if (result.is_map() && process.ok()) {
    return answer_reply(result["result"].text());
  }
  if (process.ending == Ending::dismissed ||
      (!events.empty() && events.back()["subtype"].text() == "api_retry")) {
    return retry_reply(last_event(events, "api_retry", "subtype"));
  }
  return crash_reply(process, model_spoke);
}

Entry entry_of_block(const Value& block, EntryKind kind_of_text) {
  const auto type = block["type"].text();
  if (type == "tool_use") {
    return tool_call(block["name"].text(), block["input"]);
  }
  if (type == "tool_result") {
    const auto& content = block["content"];
    const auto texts =
        mapped(content.items(), [](const Value& part) { return part["text"].text(); });
    return tool_report(content.text() + join(texts, "\n"), block["is_error"].flag());
  }
  return type == "thinking" ? Entry{EntryKind::thinks, block["thinking"].text()}
                            : Entry{kind_of_text, block["text"].text()};
}

class Claude final : public Adapter {
  [[nodiscard]] AgentInfo info() const override {
    return {.name = "claude",
            .package = "@anthropic-ai/claude-code",
            .how_to_log_in = "run `claude auth login`, or set ANTHROPIC_API_KEY",
            .permissions_file = "settings.json",
            .skills_folder = ".claude/skills",
            .hook_settings = ".claude/settings.json",
            .server_settings = ".mcp.json",
            .state = "~/.claude/ ~/.claude.json $CLAUDE_CONFIG_DIR/",
            .is_default_analyser = true};
  }

  [[nodiscard]] WorkerChoice defaults(Role role) const override {
    switch (role) {
      case Role::implementer:
        return {.model = "sonnet", .effort = "medium", .upgrade = "opus"};
      case Role::spec_reviewer:
        return {.model = "sonnet", .effort = "high", .fallback = "opus"};
      case Role::code_reviewer:
        return {.model = "opus", .effort = "high", .fallback = "sonnet"};
      default:
        return {.model = "opus", .effort = "high"};
    }
  }

  [[nodiscard]] bool model_spoke(const AgentEvents& events) const override {
    return std::ranges::any_of(events, [](const Value& event) {
      if (event["type"].text() == "assistant") {
        return event["error"].is_null() && event["message"]["model"].text() != "<synthetic>";
      }
      return event["type"].text() == "result" &&
             (token_count(event["usage"]["output_tokens"]) > 0 ||
              event["total_cost_usd"].number() > 0 ||
              event["subtype"].text().starts_with("error_max_"));
    });
  }

  [[nodiscard]] Entries entries(const Value& event) const override {
    const auto type = event["type"].text();
    if (event["subtype"].text() == "api_retry") {
      return {{EntryKind::notice, "trying again: " + retry_reply(event).cause}};
    }
    if (type == "result") {
      return {{EntryKind::says, event["result"].text(), Entry::Form::recap},
              {EntryKind::notice, join(event["errors"].texts(), "\n")}};
    }
    return mapped(event["message"]["content"].items(), [&](const Value& block) {
      return entry_of_block(block, type == "assistant" ? EntryKind::says : EntryKind::notice);
    });
  }

  /// Left alone, it retries for minutes. The first tries are worth having: they refresh a token or
  /// outlast a burst. An overloaded model is worth all of them, unless another can take over, and
  /// so is a lost connection once there is a conversation to lose.
  [[nodiscard]] bool retries_in_vain(const AgentEvents& events,
                                     const WorkerChoice& choice) const override {
    constexpr int enough_attempts = 3;
    const auto& event = events.back();
    if (event["subtype"].text() != "api_retry" || event["attempt"].integer() < enough_attempts) {
      return false;
    }
    switch (retry_reply(event).outcome) {
      case Outcome::model_unavailable:
        return !choice.fallback.empty() || !choice.fallback_workers.empty();
      case Outcome::no_service:
      case Outcome::not_started:
        return event["attempt"].integer() > enough_attempts && !model_spoke(events);
      default:
        return true;
    }
  }

  [[nodiscard]] Launch launch(const Dispatch& dispatch,
                              const Path& permissions_file) const override {
    Strings arguments{"-p", "--output-format", "stream-json", "--verbose",
                      "--no-session-persistence"};
    append(arguments, {"--settings", permissions_file});
    if (may_edit(dispatch.choice.role)) {
      append(arguments, {"--permission-mode", "acceptEdits", "--permission-prompts", "none"});
      append(arguments, {"--tools", "Read,Grep,Glob,Edit,Write,Bash"});
    } else {
      append(arguments, {"--restricted", "--strict-mcp-config", "--permission-mode", "dontAsk"});
      append(arguments, {"--tools", dispatch.allowed_commands.empty() ? "Read,Grep,Glob"
                                                                      : "Read,Grep,Glob,Bash"});
    }
    if (!dispatch.choice.model.empty()) {
      append(arguments, {"--model", dispatch.choice.model});
    }
    if (!dispatch.choice.effort.empty()) {
      append(arguments, {"--effort", dispatch.choice.effort});
    }
    return {.arguments = std::move(arguments),
            .input = dispatch.prompt,
            .permissions = settings(dispatch.allowed_commands)};
  }

  [[nodiscard]] Reply read(const AgentEvents& events, const ProcessResult& process) const override {
    const auto& result = last_event(events, "result");
    auto reply = claude_reply(events, result, process, model_spoke(events));
    reply.usage = usage_of(events, result);
    for (const auto& denial : result["permission_denials"].items()) {
      append_new(reply.denied_commands, denial["tool_input"]["command"].texts());
    }
    return reply;
  }
};

}  // namespace

const Adapter& claude_adapter() {
  static const Claude adapter;
  return adapter;
}

}  // namespace okstra::agents
