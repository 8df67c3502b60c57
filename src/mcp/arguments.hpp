#pragma once

#include "text/value.hpp"

namespace okstra::mcp {

enum class ArgumentType {
  text,
  texts,
  flag,
  count,  ///< A whole number from 0 to `largest_count`.
};

inline constexpr std::int64_t largest_count = 1'000'000;

/// An argument that a tool takes. None is required.
struct Argument {
  std::string_view name;
  ArgumentType type;
  std::string_view help;
};

/// The JSON Schema of an object with these arguments and no others.
Value input_schema(const std::vector<Argument>& arguments);

/// Refuses, by its name, an argument that is unknown, repeated or of another type. Null stands for
/// one that is not given.
void check_arguments(const std::vector<Argument>& arguments, const Value& given);

}  // namespace okstra::mcp
