#include "text/json_rpc.hpp"

#include "support/catch.hpp"

namespace okstra::text::rpc {
namespace {

/// The response that a malformed line is owed.
Response owed_for(const std::string& line) {
  return std::get<Malformed>(Reader().feed(line + '\n').at(0)).response;
}

}  // namespace

TEST_CASE("messages are read as they were written, wherever the stream is cut") {
  const auto stream = to_line(Request{"a", "ask", Value::object({{"text", "one\ntwo"}})}) +
                      to_line(Notification{"tell"}) + to_line(Response{1, Value::object()}) +
                      to_line(Response{.id = 2, .fault = Fault{invalid_params, "no"}});
  for (std::size_t cut = 0; cut <= stream.size(); ++cut) {
    Reader reader;
    auto messages = reader.feed(stream.substr(0, cut));
    for (auto& message : reader.feed(stream.substr(cut))) {
      messages.push_back(std::move(message));
    }
    REQUIRE(messages.size() == 4);
    CHECK(to_line(std::get<Request>(messages[0])) + to_line(std::get<Notification>(messages[1])) +
              to_line(std::get<Response>(messages[2])) + to_line(std::get<Response>(messages[3])) ==
          stream);
  }
}

TEST_CASE("a line that is no message is owed an error, with its id if that can be read") {
  CHECK(owed_for("{").fault.value().code == parse_error);
  CHECK(owed_for("[]").fault.value().message == "batches are not supported");
  CHECK(owed_for(R"({"jsonrpc": "1.0", "id": 7, "method": "a"})").id.integer() == 7);
  CHECK(owed_for(R"({"jsonrpc": "2.0", "id": 7, "method": 1})").id.integer() == 7);
  CHECK(owed_for(R"({"jsonrpc": "2.0", "id": [], "method": "a"})").id.is_null());
}

TEST_CASE("a line over the limit is one error, and the next line is read") {
  Reader reader(40);
  CHECK(reader.feed(std::string(30, 'x')).empty());
  CHECK(reader.feed(std::string(30, 'x')).empty());
  const auto messages = reader.feed("x\n\r\n" + to_line(Notification{"a"}));
  REQUIRE(messages.size() == 2);
  CHECK(std::get<Malformed>(messages[0]).response.fault.value().code == invalid_request);
  CHECK(std::get<Notification>(messages[1]).method == "a");
}

}  // namespace okstra::text::rpc
