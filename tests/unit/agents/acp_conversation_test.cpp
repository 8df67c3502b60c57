#include "agents/acp/conversation.hpp"

#include <fmt/format.h>

#include "agents/acp/fault.hpp"
#include "support/catch.hpp"
#include "text/json.hpp"

namespace okstra::agents::acp {
namespace {

constexpr std::string_view end_turn = R"({"stopReason":"end_turn"})";

/// The agent's side of a conversation. It sends a byte at a time.
struct Agent {
  Conversation conversation;
  Value last;  ///< okstra's latest message.
  Value request_id;

  explicit Agent(const Assignment& assignment = {.prompt = "Do it"})
      : conversation(assignment, 1000) {
    listen();
  }

  void listen() {
    for (const auto& line : split(conversation.speak(), '\n')) {
      last = text::parse_json(line, "okstra's message");
      request_id = last.has("method") && last.has("id") ? last["id"] : request_id;
    }
  }

  void sends(const std::string& line) {
    for (const char byte : line + "\n") {
      conversation.hear({&byte, 1});
    }
    listen();
  }

  void answers(std::string_view result) {
    sends(fmt::format(R"({{"jsonrpc":"2.0","id":{},"result":{}}})", request_id.text(), result));
  }

  void opens(std::string_view more = "") {
    answers(R"({"protocolVersion":1})");
    answers(fmt::format(R"({{"sessionId":"s"{}}})", more));
  }

  void updates(std::string_view members, std::string_view session = "s") {
    sends(fmt::format(R"({{"jsonrpc":"2.0","method":"session/update",)"
                      R"("params":{{"sessionId":"{}","update":{{{}}}}}}})",
                      session, members));
  }

  void says(std::string_view words, std::string_view session = "s") {
    updates(
        fmt::format(R"("sessionUpdate":"agent_message_chunk","content":{{"text":"{}"}})", words),
        session);
  }

  /// Returns the option that okstra chose, or else its outcome.
  std::string asks_to_run(std::string_view command, std::string_view yes = "allow_once") {
    sends(fmt::format(
        R"({{"jsonrpc":"2.0","id":"p","method":"session/request_permission","params":{{"toolCall":)"
        R"({{"toolCallId":"{0}","kind":"execute","rawInput":{{"command":"{0}"}}}},"options":)"
        R"([{{"optionId":"yes","kind":"{1}"}},{{"optionId":"no","kind":"reject_once"}}]}}}})",
        command, yes));
    const auto& outcome = last["result"]["outcome"];
    return outcome[outcome.has("optionId") ? "optionId" : "outcome"].text();
  }

  [[nodiscard]] std::string request() const {
    return last["method"].text() + " " + text::to_json(last["params"]);
  }

  [[nodiscard]] std::string outcome(const ProcessResult& process = {}) const {
    const auto reply = conversation.reply(process);
    return fmt::format("{}: {}{}", outcome_names[reply.outcome], reply.text, reply.cause);
  }
};

std::string model_option(std::string_view current) {
  return fmt::format(R"("configOptions":[{{"id":"m","category":"model","currentValue":"{}",)"
                     R"("options":[{{"group":"g","options":[{{"value":"p/b","name":"B"}}]}}]}}])",
                     current);
}

TEST_CASE("the answer is what the session's agent says after its last tool call") {
  Agent agent;
  CHECK(agent.last["params"]["protocolVersion"].integer() == 1);
  agent.sends("A notice from a wrapper");
  agent.opens();
  CHECK(agent.request() ==
        R"(session/prompt {"sessionId":"s","prompt":[{"type":"text","text":"Do it"}]})");
  agent.says("I will look.");
  CHECK(agent.asks_to_run("ls") == "yes");
  agent.says("Do");
  agent.says("A subagent's words", "other");
  agent.says("ne");
  CHECK_FALSE(agent.conversation.is_over());
  agent.answers(end_turn);
  CHECK(agent.conversation.is_over());
  CHECK(agent.outcome() == "answered: Done");
}

TEST_CASE("an agent that chooses another version of the protocol gets no session") {
  Agent agent;
  CHECK(agent.conversation.time_limit());
  agent.answers(R"({"protocolVersion":2})");
  CHECK(agent.last["method"].text() == "initialize");
  CHECK(agent.outcome().starts_with("not-started: speaks version '2'"));
}

TEST_CASE("a model is chosen by its id or its name, and has to take effect") {
  Agent agent({.model = "B"});
  agent.opens("," + model_option("p/a"));
  CHECK(agent.request() ==
        R"(session/set_config_option {"configId":"m","sessionId":"s","value":"p/b"})");
  SECTION("it does") {
    agent.answers("{" + model_option("p/b") + "}");
    CHECK(agent.last["method"].text() == "session/prompt");
    CHECK_FALSE(agent.conversation.time_limit());
  }
  SECTION("it does not") {
    agent.answers("{" + model_option("p/a") + "}");
    CHECK(agent.outcome() == "model-unavailable: was asked for the model 'p/b', and kept 'p/a'");
  }
}

TEST_CASE("an older agent's model is chosen too, and a reviewer gets the mode that asks") {
  Agent agent({.model = "b"});
  agent.opens(R"(,"models":{"availableModels":[{"modelId":"b"}]},)"
              R"("modes":{"currentModeId":"yolo","availableModes":[{"id":"default"}]})");
  CHECK(agent.request() == R"(session/set_model {"sessionId":"s","modelId":"b"})");
  agent.answers("{}");
  CHECK(agent.request() == R"(session/set_mode {"sessionId":"s","modeId":"default"})");
}

TEST_CASE("a model or an effort that cannot be chosen is never passed over") {
  for (const auto& assignment : {Assignment{.model = "b"}, Assignment{.effort = "b"}}) {
    Agent agent(assignment);
    agent.opens();
    CHECK(agent.last["method"].text() == "session/new");
    CHECK(agent.outcome().starts_with("not-started: does not offer the "));
  }
}

TEST_CASE("an agent that stops at a refusal is told to go on, but not for ever") {
  Agent agent;
  agent.opens();
  CHECK(agent.asks_to_run("ls", "allow_always") == "no");
  int turns = 0;
  for (; turns < 100 && !agent.conversation.is_over(); ++turns) {
    CHECK(agent.asks_to_run("make") == "no");
    agent.answers(end_turn);
  }
  CHECK(turns == 10);
  CHECK(agent.outcome() == "failed: gave an empty answer");
  CHECK(agent.conversation.reply({}).denied_commands == Strings{"ls", "make"});
}

TEST_CASE("a cancelled turn is permitted nothing more, and gives no answer") {
  Agent agent;
  agent.opens();
  agent.says("Done");
  agent.conversation.break_off();
  agent.listen();
  CHECK(agent.request() == R"(session/cancel {"sessionId":"s"})");
  CHECK(agent.asks_to_run("ls") == "cancelled");
  agent.answers(end_turn);
  CHECK(agent.conversation.is_over());
  CHECK(agent.outcome({.ending = Ending::timed_out}).starts_with("timed-out: never answered"));
  CHECK(agent.outcome({.ending = Ending::idle}).starts_with("idle"));
}

TEST_CASE("a request for what okstra does not offer gets an error, and the turn goes on") {
  Agent agent;
  agent.opens();
  agent.sends(R"({"jsonrpc":"2.0","id":7,"method":"fs/write_text_file"})");
  CHECK(agent.last["id"].integer() == 7);
  CHECK(agent.last["error"]["code"].integer() == text::rpc::method_not_found);
  CHECK_FALSE(agent.conversation.is_over());
}

TEST_CASE("a turn that does not end properly is no answer, whatever was said") {
  for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
           {R"({"jsonrpc":"2.0","id":3,"result":{"stopReason":"max_tokens"}})", "stopped early"},
           {R"({"jsonrpc":"2.0","id":3,"result":null})", "answered 'session/prompt' without"},
           {R"({"jsonrpc":"2.0","id":9,"result":{}})", "answered a request that was not made"},
           {R"({"id":3,"result":{}})", "sent a malformed message"},
           {"{" + std::string(1000, ' ') + "}", "sent a malformed message"},
           {"", "never answered 'session/prompt', and exited with 0"}}) {
    Agent agent;
    agent.opens();
    agent.says("STATUS: DONE");
    agent.sends(line);
    CHECK_THAT(agent.outcome(), Catch::Matchers::StartsWith("failed: " + cause));
  }
}

TEST_CASE("cached tokens are counted once, whether or not the input includes them") {
  for (const int input : {100, 140}) {
    Agent agent;
    agent.opens();
    agent.updates(R"("sessionUpdate":"usage_update","cost":{"amount":9,"currency":"KRW"})");
    agent.answers(fmt::format(R"({{"stopReason":"end_turn","usage":{{"totalTokens":150,)"
                              R"("inputTokens":{},"cachedReadTokens":40,"outputTokens":10}}}})",
                              input));
    const auto usage = agent.conversation.reply({}).usage;
    CHECK(std::vector{usage.input_tokens, usage.cached_tokens, usage.output_tokens} ==
          std::vector<std::int64_t>{100, 40, 10});
    CHECK_FALSE(usage.cost_usd);
  }
}

TEST_CASE("what a reviewer does unasked is noted, unless it only looks") {
  Agent agent;
  agent.opens();
  agent.asks_to_run("make");
  agent.updates(R"("sessionUpdate":"tool_call","toolCallId":"1","kind":"execute",)"
                R"("rawInput":{"command":["bash","-lc","ls | wc"]})");
  CHECK(agent.conversation.turn().conduct().overstepped.empty());
  agent.updates(R"("sessionUpdate":"tool_call","toolCallId":"2","kind":"edit","title":"a.c")");
  agent.updates(R"("sessionUpdate":"tool_call_update","toolCallId":"2","status":"completed")");
  const auto conduct = agent.conversation.turn().conduct();
  CHECK(conduct.overstepped == Strings{"edit: a.c"});
  CHECK(conduct.edited);
  CHECK_FALSE(conduct.ran_checks);
}

TEST_CASE("an error is sorted by its code, its HTTP status or its provider's words") {
  const auto outcome = [](int code, const char* message, const char* details = nullptr) {
    const auto data = details != nullptr ? Value::object({{"details", details}}) : Value();
    return outcome_names[fault_reply({code, message, data}, true).outcome];
  };
  CHECK(outcome(-32000, "Authentication required") == "no-login");
  CHECK(outcome(-32603, "Internal error", "401 no") == "no-login");
  CHECK(outcome(-32603, "Internal error: Incorrect API key provided") == "no-login");
  CHECK(outcome(429, "Try later") == "rate-limited");
  CHECK(outcome(-32603, "Internal error", "429 insufficient_quota") == "no-credit");
  CHECK(outcome(-32603, "Internal error", "Connection error.") == "no-service");
  CHECK(outcome(-32603, "Internal error", "line 429 of a.c is too long") == "failed");
}

}  // namespace
}  // namespace okstra::agents::acp
