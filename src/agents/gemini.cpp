#include <algorithm>
#include <map>

#include "agents/permitted_commands.hpp"
#include "agents/registry.hpp"
#include "text/json.hpp"
#include "util/assets.hpp"

namespace okstra::agents {
namespace {

constexpr int exit_no_login = 41;

/// JSON's strings are TOML's too, except that TOML wants DEL escaped.
std::string toml_string(std::string_view text) {
  return replace_all(text::to_json(text), "\x7f", "\\u007f");
}

/// Gemini matches a pattern against the command as a JSON string, from after its opening quote.
std::string exact_pattern(std::string_view command) {
  return backslashed(text::to_json(command).substr(1), R"(\^$.|?*+()[]{})");
}

std::string rule_for(const PermittedCommand& permitted) {
  const auto& [command, takes_arguments] = permitted;
  const auto match = takes_arguments ? "commandPrefix = " + toml_string(command)
                                     : "commandRegex = " + toml_string(exact_pattern(command));
  return replace_all(asset("templates/gemini/command.toml"), "{{MATCH}}", match);
}

std::string policy(const Dispatch& dispatch) {
  std::string text(asset(may_edit(dispatch.choice.role) ? "templates/gemini/edit.toml"
                                                        : "templates/gemini/read-only.toml"));
  text += asset("templates/gemini/inspect.toml");
  for (const auto& permitted : permitted_commands(dispatch.allowed_commands)) {
    text += rule_for(permitted);
  }
  return text;
}

/// It exits with the status modulo 256, except that an unknown model shows only in its trace.
std::optional<std::int64_t> http_status(const ProcessResult& process) {
  for (const int status : {400, 401, 402, 403, 404, 407, 408, 429, 500, 502, 503, 504, 529}) {
    if (process.exit_code == status % 256) {
      return status;
    }
  }
  return process.err.find("ModelNotFoundError") == std::string::npos ? std::nullopt
                                                                     : std::optional(404);
}

/// What it says before a tool call is commentary.
std::string final_answer(const AgentEvents& events) {
  std::string answer;
  for (const auto& event : events) {
    if (event["type"].text() == "tool_result") {
      answer.clear();
    } else if (event["type"].text() == "message" && event["role"].text() == "assistant") {
      answer += event["content"].text();
    }
  }
  return answer;
}

Strings denied_commands(const AgentEvents& events) {
  std::map<std::string, Strings> command_of_call;
  Strings denied;
  for (const auto& event : events) {
    if (event["type"].text() == "tool_use") {
      command_of_call[event["tool_id"].text()] = event["parameters"]["command"].texts();
    } else if (event["error"]["type"].text() == "policy_violation") {
      append_new(denied, command_of_call[event["tool_id"].text()]);
    }
  }
  return denied;
}

Reply gemini_reply(const AgentEvents& events, const Value& result, const ProcessResult& process,
                   bool model_spoke) {
  if (process.exit_code == exit_no_login) {
    return {.outcome = Outcome::no_login, .cause = ending_of(process)};
  }
  if (result["status"].text() == "error") {
    const auto& error = result.has("error") ? result["error"] : last_event(events, "error");
    return failure_reply({http_status(process), error["message"].text(), model_spoke});
  }
  if (!process.ok() || result.is_null()) {
    return crash_reply(process, model_spoke);
  }
  return answer_reply(final_answer(events));
}

class Gemini final : public Adapter {
  [[nodiscard]] AgentInfo info() const override {
    return {.name = "gemini",
            .package = "@google/gemini-cli",
            .how_to_log_in =
                "set GEMINI_API_KEY and choose it with /auth in `gemini`, since Google may refuse "
                "an individual's login",
            .permissions_file = "policy.toml",
            .server_settings = ".gemini/settings.json",
            .state = "~/.gemini/ $GEMINI_CLI_HOME/.gemini/"};
  }

  /// A result with no `error` comes after a response, be it an empty or a malformed one.
  [[nodiscard]] bool model_spoke(const AgentEvents& events) const override {
    return std::ranges::any_of(events, [](const Value& event) {
      const auto type = event["type"].text();
      return type == "tool_use" || event["role"].text() == "assistant" ||
             (type == "result" &&
              (!event.has("error") || event["error"]["type"].text() == "FatalTurnLimitedError"));
    });
  }

  [[nodiscard]] Entries entries(const Value& event) const override {
    const auto type = event["type"].text();
    const auto error = event["error"]["message"].text();
    if (type == "message" && event["role"].text() == "assistant") {
      return {{EntryKind::says, event["content"].text(), Entry::Form::fragment}};
    }
    if (type == "tool_use") {
      return {tool_call(event["tool_name"].text(), event["parameters"])};
    }
    if (type == "tool_result") {
      return {tool_report(error.empty() ? event["output"].text() : error,
                          event["status"].text() == "error")};
    }
    return {{EntryKind::notice, type == "error" ? event["message"].text() : error}};
  }

  /// Gemini has no setting for effort.
  [[nodiscard]] Launch launch(const Dispatch& dispatch,
                              const Path& permissions_file) const override {
    // It would look for two files, miss both without a word, and run with no policy at all.
    if (contains(permissions_file.native(), ',')) {
      throw misuse("gemini cannot read a policy whose path has a comma: '{}'",
                   permissions_file.native())
          .hint("set TMPDIR to a folder without one");
    }
    Strings arguments{"-o", "stream-json", "--skip-trust", "--policy", permissions_file};
    append(arguments,
           {"--approval-mode", may_edit(dispatch.choice.role) ? "auto_edit" : "default"});
    if (!dispatch.choice.model.empty()) {
      append(arguments, {"-m", dispatch.choice.model});
    }
    return {.arguments = std::move(arguments),
            .input = fmt::format("{}\n{}", dispatch.prompt, asset("templates/gemini/note.md")),
            .permissions = policy(dispatch),
            // Seeing this, it hides nearly every variable from its commands, okstra's included.
            .hidden_variables = {"GITHUB_SHA"}};
  }

  [[nodiscard]] Reply read(const AgentEvents& events, const ProcessResult& process) const override {
    const auto& result = last_event(events, "result");
    const auto& stats = result["stats"];
    auto reply = gemini_reply(events, result, process, model_spoke(events));
    reply.usage = usage_with_cached(stats["input_tokens"], stats["cached"], stats["output_tokens"]);
    reply.denied_commands = denied_commands(events);
    return reply;
  }
};

}  // namespace

const Adapter& gemini_adapter() {
  static const Gemini adapter;
  return adapter;
}

}  // namespace okstra::agents
