#include "mcp/arguments.hpp"

#include "util/error.hpp"
#include "util/names.hpp"
#include "util/unicode.hpp"

namespace okstra::mcp {
namespace {

constexpr auto schema_types = names_of<ArgumentType>("string", "array", "boolean", "integer");

Value schema_of(const Argument& argument) {
  auto schema =
      Value::object({{"type", schema_types[argument.type]}, {"description", argument.help}});
  if (argument.type == ArgumentType::texts) {
    schema.set("items", Value::object({{"type", "string"}}));
  } else if (argument.type == ArgumentType::count) {
    schema.set("minimum", 0).set("maximum", largest_count);
  }
  return schema;
}

/// What the value would have to be; empty if it is that.
std::string unmet_type(ArgumentType type, const Value& value) {
  switch (type) {
    case ArgumentType::text:
      return value.is_text() ? "" : "a string";
    case ArgumentType::texts:
      return value.is_list() && std::ranges::all_of(value.items(), &Value::is_text)
                 ? ""
                 : "a list of strings";
    case ArgumentType::flag:
      return value.is_bool() ? "" : "true or false";
    case ArgumentType::count:
      break;
  }
  const auto count = value.is_integer() ? value.integer().value_or(-1) : -1;
  return count >= 0 && count <= largest_count
             ? ""
             : fmt::format("a whole number from 0 to {}", largest_count);
}

Error unknown_argument(const std::vector<Argument>& arguments, const std::string& name) {
  constexpr std::size_t longest_name = 60;
  const auto names = mapped(arguments, [](const auto& known) { return std::string(known.name); });
  return misuse("unknown argument '{}'", clipped(name, longest_name))
      .hint("this tool takes {}", quoted_list(names));
}

}  // namespace

Value input_schema(const std::vector<Argument>& arguments) {
  auto properties = Value::object();
  for (const auto& argument : arguments) {
    properties.set(argument.name, schema_of(argument));
  }
  return Value::object(
      {{"type", "object"}, {"properties", properties}, {"additionalProperties", false}});
}

void check_arguments(const std::vector<Argument>& arguments, const Value& given) {
  Strings seen;
  for (const auto& [name, value] : given.members()) {
    const auto argument = std::ranges::find(arguments, name, &Argument::name);
    if (argument == arguments.end()) {
      throw unknown_argument(arguments, name);
    }
    if (contains(seen, name)) {
      throw misuse("the argument '{}' is given twice", name);
    }
    seen.push_back(name);
    if (const auto type = unmet_type(argument->type, value); !type.empty() && !value.is_null()) {
      throw misuse("the argument '{}' has to be {}", name, type);
    }
    // A path or a word for git would end there.
    if (contains(join(value.texts(), ""), '\0')) {
      throw misuse("the argument '{}' has a NUL character", name);
    }
  }
}

}  // namespace okstra::mcp
