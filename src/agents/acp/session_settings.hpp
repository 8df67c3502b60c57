#pragma once

#include <optional>
#include <string>
#include <vector>

#include "text/value.hpp"

namespace okstra::agents::acp {

/// One thing that a session lets its client choose, such as its model.
struct Selector {
  struct Choice {
    std::string id;
    std::string name;
  };

  std::string method;  ///< The request that changes it.
  Value params;        ///< That request's, but for the session and the choice.
  std::string key;     ///< The parameter that takes the choice.
  std::string current;
  std::vector<Choice> choices;

  /// The id of the choice with that id, or else with that name.
  [[nodiscard]] std::optional<std::string> find(std::string_view wanted) const;
};

/// The selector for "model", "mode" or "thought_level", in the result of `session/new`. Older
/// agents list their models and modes apart from their `configOptions`.
std::optional<Selector> selector_in(const Value& session, std::string_view category);

}  // namespace okstra::agents::acp
