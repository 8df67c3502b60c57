#include "agents/acp/entries.hpp"

#include "agents/acp/fault.hpp"
#include "agents/acp/tool_call.hpp"

namespace okstra::agents::acp {
namespace {

/// An agent may name a call before it knows the input, and again with each piece of the output.
Entries entries_of_call(const Value& news, bool is_announcement) {
  ToolCall call;
  call.update(news);
  const bool has_ended = call.status == "completed" || call.status == "failed";
  const bool is_known = news.has("rawInput") ? call.status != "pending" || !call.command.empty() ||
                                                   (!call.paths.empty() && call.kind != "execute")
                                             : is_announcement;
  Entries entries;
  if (is_known && (is_announcement || !has_ended)) {
    entries.push_back({EntryKind::does, call.describe()});
  }
  if (has_ended) {
    const auto texts = mapped(news["content"].items(),
                              [](const Value& part) { return part["content"]["text"].text(); });
    entries.push_back(tool_report(join(texts, "\n"), call.status == "failed"));
  }
  for (auto& entry : entries) {
    entry.call_id = news["toolCallId"].text();
  }
  return entries;
}

Entries entries_of_update(const Value& news) {
  const auto kind = news["sessionUpdate"].text();
  if (kind == "agent_message_chunk" || kind == "agent_thought_chunk") {
    return {{kind == "agent_message_chunk" ? EntryKind::says : EntryKind::thinks,
             news["content"]["text"].text(), Entry::Form::fragment}};
  }
  if (kind == "tool_call" || kind == "tool_call_update") {
    return entries_of_call(news, kind == "tool_call");
  }
  return kind == "notice" ? Entries{{EntryKind::notice, news["title"].text()}} : Entries();
}

}  // namespace

Entries entries(const Value& message) {
  const auto& params = message["params"];
  const auto& error = message["error"];
  if (params.has("toolCall")) {
    return entries_of_call(params["toolCall"], true);
  }
  if (const auto& refused = message["result"]["_meta"]["okstra/refused"]; refused.is_text()) {
    return {{EntryKind::notice, "okstra refused " + refused.text()}};
  }
  if (error.is_map() && error["code"].integer() != text::rpc::method_not_found) {
    const text::rpc::Fault fault{.message = error["message"].text(), .data = error["data"]};
    return {{EntryKind::notice, fault_reply(fault, false).cause}};
  }
  return entries_of_update(params["update"]);
}

}  // namespace okstra::agents::acp
