#include "agents/review_hook.hpp"

#include <vector>

#include "text/json.hpp"
#include "util/assets.hpp"
#include "util/error.hpp"

namespace okstra::agents {
namespace {

constexpr std::string_view hooks_key = "hooks";
constexpr std::string_view stop_event = "SubagentStop";

/// Each value holds the next.
using Nesting = std::vector<text::JsonText>;

Value review_handler() {
  constexpr auto name = "templates/agents/claude-hook.json";
  return text::parse_json(asset(name), name);
}

/// The settings, their hooks, and the event's list, as far as these exist.
Nesting way_to_event(std::string_view settings, std::string_view source) {
  if (trim(settings).empty()) {
    return {};
  }
  Nesting way{text::JsonText::parse(settings, source)};
  if (!way.back().is_object()) {
    throw refusal("{} does not hold a JSON object", source);
  }
  if (const auto hooks = way.back().member(hooks_key)) {
    if (!hooks->is_object()) {
      throw refusal("'{}' in {} is not an object", hooks_key, source);
    }
    way.push_back(*hooks);
    if (const auto event = hooks->member(stop_event)) {
      if (!event->is_array()) {
        throw refusal("'{}.{}' in {} is not a list", hooks_key, stop_event, source);
      }
      way.push_back(*event);
    }
  }
  return way;
}

/// The way on to the first of the event's handlers whose command is wanted; empty if none is.
template <typename Predicate>
Nesting way_to_handler(std::string_view settings, std::string_view source, Predicate is_wanted) {
  auto way = way_to_event(settings, source);
  if (way.empty() || !way.back().is_array()) {
    return {};
  }
  for (const auto& group : way.back().children()) {
    const auto handlers = group.member(hooks_key);
    for (const auto& handler : handlers ? handlers->children() : Nesting{}) {
      if (is_wanted(handler.value()["command"].text())) {
        append(way, {group, *handlers, handler});
        return way;
      }
    }
  }
  return {};
}

bool saves_reviews(std::string_view settings, std::string_view source) {
  const auto is_saver = [](const std::string& command) {
    return command.find("--hook", command.find("review save")) != std::string::npos;
  };
  return !way_to_handler(settings, source, is_saver).empty();
}

text::Insertion review_hook_insertion(std::string_view settings, std::string_view source) {
  const auto under = [](std::string_view key, const Value& value) {
    return Value::object({{std::string(key), value}});
  };
  const Value groups = Value::List{under(hooks_key, Value::List{review_handler()})};
  const auto hooks = under(stop_event, groups);
  const Value::List levels{under(hooks_key, hooks), hooks, groups};
  const auto way = way_to_event(settings, source);
  return way.empty() ? text::Insertion{0, text::to_pretty_json(levels.front())}
                     : way.back().appending(levels.at(way.size() - 1));
}

std::optional<std::string> without_review_hook(std::string_view settings, std::string_view source) {
  const auto ours = review_handler()["command"].text();
  const auto way =
      way_to_handler(settings, source, [&](const std::string& command) { return command == ours; });
  if (way.empty()) {
    return std::nullopt;
  }
  // A group goes with its last handler, whatever matcher it has.
  constexpr std::size_t group = 3;
  auto holder = way.size() - 2;
  while (holder > 0 && (holder == group || way[holder].children().size() == 1)) {
    --holder;
  }
  return way[holder].without(way[holder + 1]);
}

}  // namespace

SettingsEntry review_hook_entry() {
  return {"the hook that saves reviews", saves_reviews, review_hook_insertion, without_review_hook};
}

}  // namespace okstra::agents
