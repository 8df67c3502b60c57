#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <span>
#include "agents/reply.hpp"
#include "text/value.hpp"
#include "util/process.hpp"

namespace okstra::agents {

// From what a worker prints to its Reply.

/// An agent's answer, which is a failure if it is blank.
Reply answer_reply(std::string text);

/// From the numbers of a CLI that counts the cached tokens among its input.
Usage usage_with_cached(const Value& input, const Value& cached, const Value& output);

/// What a command worker's output and exit code say. If its standard output gives no status, and
/// its standard error declares that it is blocked or needs context, those words end the answer.
Reply command_reply(const ProcessResult& result);

/// The JSON objects that an agent CLI prints, one a line.
using AgentEvents = std::vector<Value>;

/// Nothing unless the line is a JSON object.
std::optional<Value> parse_event(std::string_view line);

/// Turns an agent's output into events as it arrives. Lines that are not JSON objects are passed
/// over, since the CLIs and their plugins print notices among them.
class EventReader {
 public:
  /// Returns the events that this piece completes, which are valid until the next call.
  std::span<const Value> feed(std::string_view piece);

  [[nodiscard]] const AgentEvents& events() const { return events_; }

  /// All the events, with a last one that lacks its newline.
  AgentEvents finish() &&;

 private:
  void end_line();

  std::string line_;
  AgentEvents events_;
};

/// The last event of that kind; null if there is none.
const Value& last_event(const AgentEvents& events, std::string_view kind,
                        std::string_view key = "type");

/// A number of tokens that can be added to others; 0 for what no run could have used.
std::int64_t token_count(const Value& value);

}  // namespace okstra::agents
