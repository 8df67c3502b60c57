#include "mcp/conversation.hpp"

#include "support/catch.hpp"
#include "text/json.hpp"

namespace okstra::mcp {
namespace {

struct Client : Actions {
  void send(const std::string& line) override { heard.push_back(text::parse_json(line, "line")); }
  void start(CallNumber call, const Value& /*params*/) override { started.push_back(call); }
  void cancel(CallNumber call) override { cancelled.push_back(call); }

  void ask(Value id, std::string method, std::string_view params) {
    conversation.receive(
        rpc::Request{std::move(id), std::move(method), text::parse_json(params, "params")});
  }

  /// The revision that the server chooses.
  std::string initialize(const std::string& wanted = "2025-11-25") {
    ask(0, "initialize", R"({"protocolVersion": ")" + wanted + "\"}");
    return std::exchange(heard, {}).back()["result"]["protocolVersion"].text();
  }

  Conversation conversation{*this, {"1.0"}};
  std::vector<Value> heard;
  std::vector<CallNumber> started;
  std::vector<CallNumber> cancelled;
};

constexpr std::string_view status_call = R"({"name": "status"})";

}  // namespace

TEST_CASE("a client gets the revision that it asks for, or the nearest before it") {
  CHECK(Client().initialize("2025-06-18") == "2025-06-18");
  CHECK(Client().initialize("2025-03-26") == "2024-11-05");
  CHECK(Client().initialize("2999-01-01") == "2025-11-25");
  CHECK(Client().initialize("1999-01-01") == "2025-11-25");
}

TEST_CASE("a request in an unknown stateless revision is told the known ones") {
  Client client;
  client.ask(1, "tools/list", R"({"_meta": {"io.modelcontextprotocol/protocolVersion": "2999-01-01",
                                            "io.modelcontextprotocol/clientCapabilities": {}}})");
  CHECK(client.heard.at(0)["error"]["code"].integer() == -32022);
  CHECK(client.heard.at(0)["error"]["data"]["supported"].texts().at(0) == "2026-07-28");
}

TEST_CASE("a cancelled call gets no answer, and one with a like id still does") {
  Client client;
  client.initialize();
  client.ask(1, "tools/call", status_call);
  client.ask("1", "tools/call", status_call);
  client.conversation.receive(
      rpc::Notification{"notifications/cancelled", Value::object({{"requestId", 1}})});
  CHECK(client.cancelled == std::vector{client.started.at(0)});
  for (const auto call : client.started) {
    client.conversation.answer(call, Value::object());
  }
  REQUIRE(client.heard.size() == 1);
  CHECK(client.heard[0]["id"].is_text());
}

TEST_CASE("progress goes only to a call that asks for it, and counts up") {
  Client client;
  client.initialize();
  client.ask(1, "tools/call", status_call);
  client.ask(2, "tools/call", R"({"name": "status", "_meta": {"progressToken": "t"}})");
  for (const auto call : client.started) {
    client.conversation.report_progress(call, "one");
    client.conversation.report_progress(call, "two");
  }
  REQUIRE(client.heard.size() == 2);
  CHECK(text::to_json(client.heard[1]["params"]) ==
        R"({"progressToken":"t","progress":2,"message":"two"})");
}

TEST_CASE("a call does not start with a running id, a bad argument or too many others") {
  Client client;
  client.initialize();
  client.ask(1, "tools/call", status_call);
  client.ask(1, "tools/call", status_call);
  CHECK(client.heard.at(0)["error"]["code"].integer() == rpc::invalid_request);
  client.ask(2, "tools/call", R"({"name": "prove", "arguments": {"budget": -1}})");
  client.ask(2, "tools/call", R"({"name": "diff", "arguments": {"paths": ["a\u0000b"]}})");
  client.ask(2, "tools/call", R"({"name": "diff", "arguments": {"task": "a\u0000b"}})");
  CHECK(client.started.size() == 1);
  for (int id = 2; id < 20; ++id) {
    client.ask(id, "tools/call", status_call);
  }
  CHECK(client.started.size() == 16);
  CHECK(client.heard.back()["result"]["isError"].flag());
}

}  // namespace okstra::mcp
