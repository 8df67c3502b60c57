#include <algorithm>
#include "agents/registry.hpp"
#include "text/json.hpp"
#include "util/regex.hpp"

namespace okstra::agents {
namespace {

/// From "unexpected status 401 Unauthorized: ..." or "... last status: 429 Too Many Requests".
std::optional<std::int64_t> http_status(std::string_view message) {
  static const Regex status(R"((?:unexpected status|last status:) (\d{3}))");
  const auto found = status.find(message);
  return found ? parse_integer(found->back()) : std::nullopt;
}

Strings completed_items(const AgentEvents& events, std::string_view key, std::string_view value,
                        std::string_view wanted) {
  Strings found;
  for (const auto& event : events) {
    if (event["type"].text() == "item.completed" && event["item"][key].text() == value) {
      found.push_back(event["item"][wanted].text());
    }
  }
  return found;
}

bool waits_for_network(const Value& event) {
  return event["type"].text() == "error" &&
         event["message"].text().find("waiting for network") != std::string::npos;
}

Reply codex_reply(const AgentEvents& events, const ProcessResult& process, bool model_spoke) {
  // An `error` event may be one that Codex recovered from; it counts only if nothing came after.
  const auto& failed = last_event(events, "turn.failed");
  if (failed.is_map() ||
      (!process.ok() && !events.empty() && events.back()["type"].text() == "error")) {
    const auto message = (failed.is_map() ? failed["error"] : events.back())["message"].text();
    return failure_reply({http_status(message), message, model_spoke});
  }
  if (!process.ok() || last_event(events, "turn.completed").is_null()) {
    return crash_reply(process, model_spoke);
  }
  const auto messages = completed_items(events, "type", "agent_message", "text");
  return answer_reply(messages.empty() ? "" : messages.back());
}

/// A command is shown when it starts, and everything else once it is complete.
Entries entries_of_item(const Value& item, bool is_complete) {
  const auto type = item["type"].text();
  const auto status = item["status"].text();
  const bool has_failed = status == "failed" || status == "declined";
  if (type == "command_execution") {
    return {is_complete ? tool_report(item["aggregated_output"].text(), has_failed)
                        : tool_call("run", item)};
  }
  if (!is_complete) {
    return {};
  }
  if (type == "agent_message" || type == "reasoning") {
    return {{type == "reasoning" ? EntryKind::thinks : EntryKind::says, item["text"].text()}};
  }
  if (type == "error") {
    return {{EntryKind::notice, item["message"].text()}};
  }
  auto entries = mapped(item["changes"].items(), [](const Value& change) {
    return tool_call(change["kind"].text(), change);
  });
  if (entries.empty()) {
    entries.push_back(item.has("tool") ? tool_call(item["tool"].text(), item["arguments"])
                                       : tool_call(type, item));
  }
  entries.push_back(tool_report("", has_failed));
  return entries;
}

class Codex final : public Adapter {
  [[nodiscard]] AgentInfo info() const override {
    return {.name = "codex",
            .package = "@openai/codex",
            .how_to_log_in = "run `codex login`, or set CODEX_API_KEY",
            .server_settings = ".codex/config.toml",
            .has_own_sandbox = true,
            .is_default_analyser = true};
  }

  /// Its own warnings are items too, of the type `error`.
  [[nodiscard]] bool model_spoke(const AgentEvents& events) const override {
    return std::ranges::any_of(events, [](const Value& event) {
      return event["type"].text() == "turn.completed" ||
             (event.has("item") && event["item"]["type"].text() != "error");
    });
  }

  [[nodiscard]] Entries entries(const Value& event) const override {
    const auto type = event["type"].text();
    if (type == "item.started" || type == "item.completed") {
      return entries_of_item(event["item"], type == "item.completed");
    }
    // A failed turn repeats the `error` before it.
    return type == "error" ? Entries{{EntryKind::notice, event["message"].text()}} : Entries{};
  }

  /// It waits for the network without end, in ever longer pauses. A conversation that is under way
  /// is worth a few minutes of that.
  [[nodiscard]] bool retries_in_vain(const AgentEvents& events,
                                     const WorkerChoice& /*choice*/) const override {
    const auto waits = std::ranges::find_if_not(events.rbegin(), events.rend(), waits_for_network) -
                       events.rbegin();
    return waits >= 7 || (waits >= 2 && !model_spoke(events));
  }

  /// Codex runs any command, inside a sandbox of its own, so it needs no list of them.
  [[nodiscard]] Launch launch(const Dispatch& dispatch,
                              const Path& /*permissions_file*/) const override {
    Strings arguments{"exec", "--json", "--ephemeral", "-C", dispatch.directory};
    append(arguments, {"-s", may_edit(dispatch.choice.role) ? "workspace-write" : "read-only"});
    append(arguments, {"-c", R"(approval_policy="never")"});
    if (!dispatch.choice.model.empty()) {
      append(arguments, {"-m", dispatch.choice.model});
    }
    if (!dispatch.choice.effort.empty()) {
      append(arguments, {"-c", "model_reasoning_effort=" + text::to_json(dispatch.choice.effort)});
    }
    arguments.emplace_back("-");
    return {.arguments = std::move(arguments), .input = dispatch.prompt};
  }

  [[nodiscard]] Reply read(const AgentEvents& events, const ProcessResult& process) const override {
    const auto& usage = last_event(events, "turn.completed")["usage"];
    auto reply = codex_reply(events, process, model_spoke(events));
    reply.usage = usage_with_cached(usage["input_tokens"], usage["cached_input_tokens"],
                                    usage["output_tokens"]);
    append_new(reply.denied_commands, completed_items(events, "status", "declined", "command"));
    return reply;
  }
};

}  // namespace

const Adapter& codex_adapter() {
  static const Codex adapter;
  return adapter;
}

}  // namespace okstra::agents
