#include "agents/server_entry.hpp"

#include "text/json.hpp"
#include "util/assets.hpp"
#include "util/error.hpp"
#include "util/regex.hpp"

namespace okstra::agents {
namespace {

constexpr std::string_view servers_key = "mcpServers";
constexpr std::string_view server_name = "okstra";

Value json_server() {
  constexpr auto name = "templates/agents/mcp-server.json";
  return text::parse_json(asset(name), name);
}

/// The settings and their servers, as far as these exist.
std::vector<text::JsonText> way_to_servers(std::string_view settings, std::string_view source) {
  if (trim(settings).empty()) {
    return {};
  }
  std::vector way{text::JsonText::parse(settings, source)};
  if (!way.back().is_object()) {
    throw refusal("{} does not hold a JSON object", source);
  }
  if (const auto servers = way.back().member(servers_key)) {
    if (!servers->is_object()) {
      throw refusal("'{}' in {} is not an object", servers_key, source);
    }
    way.push_back(*servers);
  }
  return way;
}

bool has_json_server(std::string_view settings, std::string_view source) {
  const auto way = way_to_servers(settings, source);
  return way.size() == 2 && way.back().member(server_name);
}

text::Insertion json_server_insertion(std::string_view settings, std::string_view source) {
  const auto servers = Value::object({{std::string(server_name), json_server()}});
  const auto whole = Value::object({{std::string(servers_key), servers}});
  const auto way = way_to_servers(settings, source);
  return way.empty() ? text::Insertion{0, text::to_pretty_json(whole)}
                     : way.back().appending(way.size() == 1 ? whole : servers);
}

std::optional<std::string> without_json_server(std::string_view settings, std::string_view source) {
  const auto way = way_to_servers(settings, source);
  const auto server = way.size() == 2 ? way.back().member(server_name) : std::nullopt;
  if (!server || text::to_json(server->value()) != text::to_json(json_server())) {
    return std::nullopt;
  }
  return way[1].children().size() == 1 ? way[0].without(way[1]) : way[1].without(*server);
}

/// The key that each line of TOML sets or opens, in full, as in `mcp_servers.okstra.command`. A
/// line that sets one ends with `=`.
Strings toml_keys(std::string_view settings) {
  static const Regex long_string(R"((?s)^[^#]*?("""|'''))");
  static const Regex header(R"(^\x{FEFF}?\s*\[\[?([\w\s."'-]+)\])");
  static const Regex assignment(R"(^\x{FEFF}?\s*([\w\s."'-]+)=)");
  const auto bare = [](std::string key) {
    std::erase_if(key, [](char letter) { return contains(std::string_view(" \t\"'"), letter); });
    return key;
  };
  Strings keys;
  std::string table;
  while (!settings.empty()) {
    const auto rest = settings;
    const auto line = take_line(settings);
    if (const auto opened = header.find(line)) {
      table = keys.emplace_back(bare(opened->at(1))) + '.';
    } else if (const auto set = assignment.find(line)) {
      keys.push_back(table + bare(set->at(1)) + '=');
    }
    if (const auto start = long_string.find(line)) {
      settings = rest.substr(std::min(rest.find(start->at(1), start->at(0).size()), rest.size()));
      take_line(settings);
    }
  }
  return keys;
}

bool has_toml_server(std::string_view settings, std::string_view source) {
  static const Regex ours(R"(^mcp_servers\.okstra($|[.=]))");
  const auto keys = toml_keys(settings);
  if (contains(keys, "mcp_servers=")) {
    throw refusal("'mcp_servers' in {} is an inline table, which takes no more entries", source);
  }
  return std::ranges::any_of(keys, [](const auto& key) { return ours.occurs_in(key); });
}

std::string with_line_endings_of(std::string_view settings, std::string_view text) {
  return replace_all(text, "\n", contains(settings, '\r') ? "\r\n" : "\n");
}

std::string_view toml_server() {
  return asset("templates/agents/mcp-server.toml");
}

text::Insertion toml_server_insertion(std::string_view settings, std::string_view /*source*/) {
  std::string gap;
  if (!settings.empty()) {
    gap = settings.ends_with('\n') ? "\n" : "\n\n";
  }
  return {settings.size(), with_line_endings_of(settings, gap.append(toml_server()))};
}

std::optional<std::string> without_toml_server(std::string_view settings, std::string_view source) {
  const auto table = with_line_endings_of(settings, toml_server());
  const auto start = settings.find(table);
  if (start == std::string_view::npos) {
    return std::nullopt;
  }
  auto before = settings.substr(0, start);
  const auto after = settings.substr(start + table.size());
  if (const auto gap = with_line_endings_of(settings, "\n"); before.ends_with(gap + gap)) {
    before.remove_suffix(gap.size());
  }
  // Keys that the user has put below would pass to the table above.
  const auto below = toml_keys(after);
  auto rest = std::string(before).append(after);
  if ((!below.empty() && below.front().ends_with('=')) || has_toml_server(rest, source)) {
    return std::nullopt;
  }
  return rest;
}

}  // namespace

SettingsEntry server_entry(const Path& file) {
  constexpr std::string_view noun = "the MCP server";
  return file.extension() == ".toml"
             ? SettingsEntry{noun, has_toml_server, toml_server_insertion, without_toml_server}
             : SettingsEntry{noun, has_json_server, json_server_insertion, without_json_server};
}

}  // namespace okstra::agents
