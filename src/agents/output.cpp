#include "agents/output.hpp"

#include <sysexits.h>

#include <utility>
#include "agents/failure.hpp"
#include "agents/stated_status.hpp"
#include "text/json.hpp"
#include "util/error.hpp"

namespace okstra::agents {
namespace {

Outcome outcome_of_exit(int code) {
  switch (code) {
    case EX_OK:
      return Outcome::answered;
    case EX_TEMPFAIL:
      return Outcome::rate_limited;
    case EX_NOPERM:
      return Outcome::no_login;
    case EX_UNAVAILABLE:
      return Outcome::model_unavailable;
    default:
      return Outcome::failed;
  }
}

/// A script is as likely to say on standard error that it is blocked.
std::string answer_of_command(const ProcessResult& result) {
  if (trim(result.err).empty()) {
    return result.out;
  }
  const auto aside = stated_status(result.err);
  if (aside.status <= WorkStatus::done || stated_status(result.out).status >= WorkStatus::done) {
    return result.out;
  }
  return fmt::format("{}\n{}\n", result.out, aside.words);
}

}  // namespace

Reply answer_reply(std::string text) {
  if (trim(text).empty()) {
    return {.outcome = Outcome::failed, .cause = "gave an empty answer"};
  }
  return {.outcome = Outcome::answered, .text = std::move(text)};
}

Usage usage_with_cached(const Value& input, const Value& cached, const Value& output) {
  return {std::max(token_count(input), token_count(cached)) - token_count(cached),
          token_count(cached), token_count(output)};
}

Reply command_reply(const ProcessResult& result) {
  return {.outcome = outcome_of_exit(result.exit_code),
          .text = answer_of_command(result),
          .cause = result.ok() ? "" : ending_of(result)};
}

std::optional<Value> parse_event(std::string_view line) try {
  line = trim(line);
  return line.starts_with('{') ? std::optional(text::parse_json(line, "the worker's output"))
                               : std::nullopt;
} catch (const Error&) {
  return std::nullopt;  // A notice that starts with a brace.
}

std::span<const Value> EventReader::feed(std::string_view piece) {
  const auto known = events_.size();
  for (auto end = piece.find('\n'); end != std::string_view::npos; end = piece.find('\n')) {
    line_ += piece.substr(0, end);
    piece.remove_prefix(end + 1);
    end_line();
  }
  line_ += piece;
  return std::span(events_).subspan(known);
}

AgentEvents EventReader::finish() && {
  end_line();
  return std::move(events_);
}

void EventReader::end_line() {
  if (auto event = parse_event(std::exchange(line_, {}))) {
    events_.push_back(std::move(*event));
  }
}

const Value& last_event(const AgentEvents& events, std::string_view kind, std::string_view key) {
  static const Value none;
  const auto last = std::ranges::find_if(events.rbegin(), events.rend(), [&](const Value& event) {
    return event[key].text() == kind;
  });
  return last == events.rend() ? none : *last;
}

std::int64_t token_count(const Value& value) {
  constexpr std::int64_t most_tokens = 100'000'000'000;
  const auto count = value.integer().value_or(0);
  return count >= 0 && count <= most_tokens ? count : 0;
}

}  // namespace okstra::agents
