#include "mcp/conversation.hpp"

#include "mcp/call.hpp"
#include "text/json.hpp"
#include "util/assets.hpp"
#include "util/unicode.hpp"

namespace okstra::mcp {
namespace {

/// Newest first. 2025-03-26 is missing because it alone demands batches.
constexpr std::array<std::string_view, 3> handshake_revisions{"2025-11-25", "2025-06-18",
                                                              "2024-11-05"};
constexpr std::string_view stateless_revision = "2026-07-28";
constexpr std::string_view revision_key = "io.modelcontextprotocol/protocolVersion";
constexpr std::string_view capabilities_key = "io.modelcontextprotocol/clientCapabilities";
constexpr int unsupported_revision = -32022;
constexpr std::size_t most_open_calls = 16;
constexpr std::size_t longest_quote = 60;

bool is_stateless(const rpc::Request& request) {
  return request.params["_meta"].has(revision_key);
}

/// A client knows the revisions before its own better than those after it.
std::string_view agreed_revision(std::string_view wanted) {
  const auto* found =
      std::ranges::find_if(handshake_revisions, [&](auto revision) { return revision <= wanted; });
  return found == handshake_revisions.end() ? handshake_revisions.front() : *found;
}

Strings all_revisions() {
  Strings revisions{std::string(stateless_revision)};
  revisions.insert(revisions.end(), handshake_revisions.begin(), handshake_revisions.end());
  return revisions;
}

std::optional<rpc::Fault> objection_to_metadata(const Value& meta) {
  if (!meta[revision_key].is_text() || !meta[capabilities_key].is_map()) {
    return rpc::Fault{rpc::invalid_params,
                      fmt::format("'_meta' needs a string '{}' and an object '{}'", revision_key,
                                  capabilities_key)};
  }
  if (meta[revision_key].text() != stateless_revision) {
    return rpc::Fault{
        unsupported_revision, "unsupported protocol version",
        Value::object({{"supported", all_revisions()}, {"requested", meta[revision_key]}})};
  }
  return std::nullopt;
}

/// A worker is told nothing, since these instructions would contradict its prompt.
Value introduction(const ServerFacts& facts) {
  auto result = Value::object({{"capabilities", Value::object({{"tools", Value::object()}})}});
  if (!facts.is_for_worker) {
    result.set("instructions", asset("templates/agents/mcp-instructions.md"));
  }
  return result;
}

/// A worker and a person get different tools, and an upgrade may bring others.
Value uncached(Value result) {
  return result.set("ttlMs", 0).set("cacheScope", "private");
}

}  // namespace

void Conversation::receive(const rpc::Message& message) {
  std::visit([this](const auto& one) { take(one); }, message);
}

void Conversation::report_progress(CallNumber call, const std::string& message) {
  const auto found = calls_.find(call);
  if (found == calls_.end()) {
    return;
  }
  auto& [request, progress] = found->second;
  if (const auto& token = request.params["_meta"]["progressToken"];
      token.is_text() || token.is_integer()) {
    actions_->send(to_line(rpc::Notification{
        "notifications/progress",
        Value::object(
            {{"progressToken", token}, {"progress", ++progress}, {"message", message}})}));
  }
}

void Conversation::answer(CallNumber call, Value result) {
  if (const auto open = calls_.extract(call)) {
    reply(open.mapped().request, std::move(result));
  }
}

void Conversation::take(const rpc::Request& request) {
  if (auto fault = objection_to(request)) {
    refuse(request, std::move(*fault));
  } else if (request.method == "initialize") {
    initialize(request);
  } else if (request.method == "server/discover") {
    reply(request, uncached(introduction(facts_).set("supportedVersions", all_revisions())));
  } else if (request.method == "ping") {
    reply(request, Value::object());
  } else if (request.method == "tools/list") {
    list_tools(request);
  } else if (request.method == "tools/call") {
    start_call(request);
  } else {
    refuse(request, {rpc::method_not_found,
                     fmt::format("unknown method '{}'", clipped(request.method, longest_quote))});
  }
}

void Conversation::take(const rpc::Notification& notification) {
  if (const auto call = find_call(notification.params["requestId"]);
      notification.method == "notifications/cancelled" && call != calls_.end()) {
    actions_->cancel(calls_.extract(call).key());
  }
}

void Conversation::take(const rpc::Malformed& malformed) {
  actions_->send(to_line(malformed.response));
}

std::optional<rpc::Fault> Conversation::objection_to(const rpc::Request& request) const {
  if (!request.params.is_null() && !request.params.is_map()) {
    return rpc::Fault{rpc::invalid_params, "'params' has to be an object"};
  }
  if (find_call(request.id) != calls_.end()) {
    return rpc::Fault{rpc::invalid_request, "a request with this id is still running"};
  }
  if (is_stateless(request) || request.method == "server/discover") {
    return objection_to_metadata(request.params["_meta"]);
  }
  if (!is_initialized_ && request.method.starts_with("tools/")) {
    return rpc::Fault{rpc::invalid_params,
                      fmt::format("send 'initialize' first, or '{}' in '_meta'", revision_key)};
  }
  return std::nullopt;
}

std::map<CallNumber, Conversation::OpenCall>::const_iterator Conversation::find_call(
    const Value& id) const {
  // As JSON, because 1 and "1" are two ids.
  return std::ranges::find(calls_, text::to_json(id),
                           [](const auto& call) { return text::to_json(call.second.request.id); });
}

Value Conversation::identity() const {
  return Value::object({{"name", "okstra"}, {"title", "git okstra"}, {"version", facts_.version}});
}

void Conversation::initialize(const rpc::Request& request) {
  const auto& wanted = request.params["protocolVersion"];
  if (!wanted.is_text()) {
    refuse(request, {rpc::invalid_params, "'protocolVersion' has to be a string"});
    return;
  }
  is_initialized_ = true;
  reply(request, introduction(facts_)
                     .set("protocolVersion", agreed_revision(wanted.text()))
                     .set("serverInfo", identity()));
}

void Conversation::list_tools(const rpc::Request& request) {
  if (!request.params["cursor"].text().empty()) {
    refuse(request, {rpc::invalid_params, "unknown 'cursor': the tools are all on one page"});
    return;
  }
  const auto list = Value::object(
      {{"tools", facts_.is_for_worker ? Value::List() : Value::list(all_tools(), describe)}});
  reply(request, is_stateless(request) ? uncached(list) : list);
}

void Conversation::start_call(const rpc::Request& request) {
  const auto name = request.params["name"].text();
  const auto& given = request.params["arguments"];
  const auto* tool = facts_.is_for_worker ? nullptr : find_tool(name);
  if (tool == nullptr) {
    refuse(request,
           {rpc::invalid_params, fmt::format("unknown tool '{}'", clipped(name, longest_quote))});
    return;
  }
  if (!given.is_null() && !given.is_map()) {
    refuse(request, {rpc::invalid_params, "'arguments' has to be an object"});
    return;
  }
  try {
    check_arguments(tool->arguments, given);
    if (calls_.size() == most_open_calls) {
      throw refusal("{} calls are running already", most_open_calls).hint("wait for one to end");
    }
    actions_->start(++last_call_, Value::object({{"name", name}, {"arguments", given}}));
    calls_[last_call_] = {request};
  } catch (const Error& error) {
    reply(request, failed_call(error));
  }
}

void Conversation::reply(const rpc::Request& request, Value result) {
  if (is_stateless(request)) {
    result.set("resultType", "complete")
        .set("_meta", Value::object({{"io.modelcontextprotocol/serverInfo", identity()}}));
  }
  actions_->send(to_line(rpc::Response{request.id, std::move(result)}));
}

void Conversation::refuse(const rpc::Request& request, rpc::Fault fault) {
  actions_->send(to_line(rpc::Response{.id = request.id, .fault = std::move(fault)}));
}

}  // namespace okstra::mcp
