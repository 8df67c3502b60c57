#include "text/json_rpc.hpp"

#include "text/json.hpp"
#include "util/error.hpp"

namespace okstra::text::rpc {
namespace {

Malformed malformed(int code, std::string why, Value id = {}) {
  return {{.id = std::move(id), .fault = Fault{code, std::move(why)}}};
}

Response response_in(const Value& message) {
  if (!message.has("error")) {
    return {message["id"], message["result"]};
  }
  const auto& error = message["error"];
  return {.id = message["id"],
          .fault = Fault{error["code"].integer().value_or(internal_error), error["message"].text(),
                         error["data"]}};
}

Message message_in(const Value& message) {
  if (!message.is_map()) {
    return malformed(invalid_request, message.is_list() ? "batches are not supported"
                                                        : "a message has to be an object");
  }
  const bool has_usable_id = message["id"].is_text() || message["id"].is_integer();
  const auto id = has_usable_id ? message["id"] : Value();
  if (!message["jsonrpc"].is_text() || message["jsonrpc"].text() != "2.0") {
    return malformed(invalid_request, "'jsonrpc' has to be \"2.0\"", id);
  }
  if (!message.has("method") && (message.has("result") || message.has("error"))) {
    return response_in(message);
  }
  if (!message["method"].is_text()) {
    return malformed(invalid_request, "'method' has to be a string", id);
  }
  if (!message.has("id")) {
    return Notification{message["method"].text(), message["params"]};
  }
  if (!has_usable_id) {
    return malformed(invalid_request, "'id' has to be a string or an integer");
  }
  return Request{id, message["method"].text(), message["params"]};
}

Message parse_message(std::string_view line) try {
  return message_in(parse_json(line, "the message"));
} catch (const Error& error) {
  return malformed(parse_error, error.message);
}

/// Members that are null are left out.
Value object_without_nulls(Value::Map members) {
  std::erase_if(members, [](const auto& member) { return member.second.is_null(); });
  return Value::object(std::move(members));
}

}  // namespace

std::string to_line(const Request& request) {
  return to_json(object_without_nulls({{"jsonrpc", "2.0"},
                                       {"id", request.id},
                                       {"method", request.method},
                                       {"params", request.params}})) +
         '\n';
}

std::string to_line(const Notification& notification) {
  return to_line(Request{{}, notification.method, notification.params});
}

std::string to_line(const Response& response) {
  auto message = Value::object({{"jsonrpc", "2.0"}, {"id", response.id}});
  if (const auto& fault = response.fault) {
    message.set("error",
                object_without_nulls(
                    {{"code", fault->code}, {"message", fault->message}, {"data", fault->data}}));
  } else {
    message.set("result", response.result);
  }
  return to_json(message) + '\n';
}

std::vector<Message> Reader::feed(std::string_view bytes) {
  std::vector<Message> messages;
  while (!bytes.empty()) {
    const bool ends_line = contains(bytes, '\n');
    const auto piece = take_line(bytes);
    is_too_long_ = is_too_long_ || line_.size() + piece.size() > line_limit_;
    if (!is_too_long_) {
      line_ += piece;
    }
    if (!ends_line) {
      break;
    }
    const auto line = std::exchange(line_, {});
    if (std::exchange(is_too_long_, false)) {
      messages.emplace_back(
          malformed(invalid_request,
                    fmt::format("the message is longer than the limit of {} bytes", line_limit_)));
    } else if (!trim(line).empty()) {
      messages.push_back(parse_message(line));
    }
  }
  return messages;
}

}  // namespace okstra::text::rpc
