#include "text/json.hpp"

#include <nlohmann/json.hpp>

#include "text/numbered_lines.hpp"
#include "util/error.hpp"

namespace okstra::text {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::int64_t current_schema = 1;

/// Builds a Value from the parser's events, so that the limits hold before memory is spent.
class JsonBuilder : public nlohmann::json_sax<Json> {
 public:
  explicit JsonBuilder(std::string_view source) : source_(source) {}

  Value take() { return std::move(root_); }

  bool null() override { return add({}); }
  bool boolean(bool flag) override { return add(flag); }
  bool number_integer(number_integer_t number) override { return add(number); }
  bool number_unsigned(number_unsigned_t number) override {
    return std::in_range<std::int64_t>(number) ? add(number) : add(static_cast<double>(number));
  }
  bool number_float(number_float_t number, const string_t& /*text*/) override {
    return add(number);
  }
  // These strings are the parser's buffer, which would have to grow again if it were moved from.
  bool string(string_t& text) override { return add(text); }
  bool binary(binary_t& /*bytes*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(); }
  bool start_array(std::size_t /*size*/) override { return open(); }
  bool key(string_t& name) override {
    open_.back().key = name;
    return true;
  }
  bool end_object() override { return add(Value::object(close().members)); }
  bool end_array() override { return add(close().items); }
  bool parse_error(std::size_t /*position*/, const std::string& token,
                   const Json::exception& failure) override {
    constexpr std::size_t longest_cause = 200;
    const std::string_view cause = failure.what();
    // The parser stops at the first byte of a character that it did not expect.
    throw refusal("{} is not valid JSON: {}{}", source_,
                  cause.substr(cause.find("] ") + 2, longest_cause),
                  token.ends_with('\xE2') ? "; look for a curly quote there" : "");
  }

 private:
  struct Container {
    Value::List items;
    Value::Map members;
    std::optional<std::string> key;
  };

  bool open() {
    if (open_.size() == max_value_depth) {
      throw refusal("{} is nested deeper than the limit of {}", source_, max_value_depth);
    }
    open_.emplace_back();
    return true;
  }

  Container close() {
    auto container = std::move(open_.back());
    open_.pop_back();
    return container;
  }

  bool add(Value value) {
    if (++nodes_ > max_value_nodes) {
      throw refusal("{} has more than the limit of {} nodes", source_, max_value_nodes);
    }
    if (open_.empty()) {
      root_ = std::move(value);
    } else if (auto& parent = open_.back(); parent.key) {
      parent.members.emplace_back(std::move(*parent.key), std::move(value));
    } else {
      parent.items.push_back(std::move(value));
    }
    return true;
  }

  std::string_view source_;
  std::vector<Container> open_;
  std::size_t nodes_ = 0;
  Value root_;
};

Json as_json(const Value& value) {
  if (value.is_list()) {
    auto list = Json::array();
    std::ranges::transform(value.items(), std::back_inserter(list), as_json);
    return list;
  }
  if (value.is_map()) {
    Json::object_t map;
    map.reserve(value.members().size());  // Growing would copy each member whole: its key is const.
    for (const auto& [key, member] : value.members()) {
      map.emplace(key, as_json(member));  // Of a repeated key the first stands, as for a reader.
    }
    return map;
  }
  if (value.is_text()) {
    return value.text();
  }
  if (value.is_bool()) {
    return value.flag();
  }
  if (value.is_integer()) {
    return value.integer().value_or(0);
  }
  const auto number = value.number();
  return number ? Json(*number) : Json();
}

/// The hashes of snapshots depend on these bytes.
std::string dumped(const Value& value, int indent) {
  return as_json(value).dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

Value parse_json(std::string_view text, std::string_view source) {
  if (contains(text.substr(0, 2), '\0')) {
    throw refusal("{} is not valid JSON: it is not text in UTF-8; save it as UTF-8", source);
  }
  if (const int line = trim(text).starts_with('{') ? 0 : first_fence_line(text); line != 0) {
    throw refusal("{} is not valid JSON: it is wrapped in a code fence, on line {}", source, line)
        .hint("remove the fence, and any text around it");
  }
  JsonBuilder builder(source);
  Json::sax_parse(text, &builder);
  return builder.take();
}

std::string to_json(const Value& value) {
  return dumped(value, -1);
}

std::string to_pretty_json(const Value& value) {
  return dumped(value, 2) + '\n';
}

Value versioned(Value::Map members) {
  members.emplace(members.begin(), "schema", current_schema);
  return Value::object(std::move(members));
}

Value parse_versioned(std::string_view text, std::string_view source) {
  auto value = parse_json(text, source);
  if (!value.is_map()) {
    throw refusal("{} does not hold a JSON object", source);
  }
  if (const auto& schema = value["schema"];
      !schema.is_null() && schema.integer() != current_schema) {
    throw misuse("{} has schema {}, and this git okstra reads schema {}", source, to_json(schema),
                 current_schema)
        .hint("upgrade git okstra");
  }
  return value;
}

}  // namespace okstra::text
