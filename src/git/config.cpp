#include <algorithm>
#include <ranges>
#include <set>

#include "git/git.hpp"

namespace okstra::git {

std::string canonical_key(std::string_view key) {
  const auto first = key.find('.');
  if (first == std::string_view::npos) {
    return ascii_lower(key);
  }
  const auto last = key.rfind('.');
  return ascii_lower(key.substr(0, first)) + std::string(key.substr(first, last - first)) +
         ascii_lower(key.substr(last));
}

Config::Config(const Git& git) : host_(git.host()), top_(git.location().top) {
  const auto fields = split(git.output({"config", "--list", "--show-origin", "-z"}), '\0');
  for (std::size_t i = 1; i < fields.size(); i += 2) {
    const auto& entry = fields[i];
    const auto end = entry.find('\n');
    // A key with no `=` after it is true.
    values_[entry.substr(0, end)].push_back(end == std::string::npos ? "true"
                                                                     : entry.substr(end + 1));
    origins_[entry.substr(0, end)] = fields[i - 1];
  }
}

bool Config::still_holds() const {
  // Files get their times from a coarser clock than ours.
  const auto limit = read_at_ - std::chrono::milliseconds(20);
  const Path home = host_.variable("HOME");
  const Path config_home = host_.find_variable("XDG_CONFIG_HOME").value_or(home / ".config");
  std::set<Path> sources;
  for (const auto& origin : std::views::values(origins_)) {
    if (origin.starts_with("file:")) {
      sources.insert(top_ / origin.substr(origin.find(':') + 1));
    }
  }
  const auto is_old = [&](const Path& file) {
    std::error_code missing;
    const auto written = fs::last_write_time(file, missing);
    return missing ? !sources.contains(file) : written < limit;
  };
  return keys_under("include").empty() && !get("extensions.worktreeConfig") &&
         std::ranges::all_of(sources, is_old) && is_old(home / ".gitconfig") &&
         is_old(config_home / "git/config");
}

Strings Config::all(std::string_view key) const {
  const auto found = values_.find(canonical_key(key));
  return found == values_.end() ? Strings{} : found->second;
}

std::optional<std::string> Config::get(std::string_view key) const {
  const auto values = all(key);
  return values.empty() ? std::nullopt : std::optional(values.back());
}

std::string Config::origin(std::string_view key) const {
  const auto found = origins_.find(canonical_key(key));
  if (found == origins_.end()) {
    return "";
  }
  const auto& origin = found->second;
  const auto colon = origin.find(':');
  return origin.starts_with("file:") ? origin.substr(colon + 1) : origin.substr(0, colon);
}

bool Config::flag(std::string_view key, bool otherwise) const {
  const auto value = get(key);
  if (!value) {
    return otherwise;
  }
  const auto word = ascii_lower(*value);
  if (word == "true" || word == "yes" || word == "on") {
    return true;
  }
  if (word == "false" || word == "no" || word == "off" || word.empty()) {
    return false;
  }
  if (const auto number = parse_integer(word)) {
    return *number != 0;
  }
  throw misuse("'{}' is '{}' in git's configuration, and must be true or false", key, *value)
      .hint("set it with: git config {} true", shell_quote(key));
}

std::int64_t Config::positive(std::string_view key, std::int64_t otherwise) const {
  const auto value = get(key);
  if (!value) {
    return otherwise;
  }
  if (const auto number = parse_integer(*value); number && *number > 0) {
    return *number;
  }
  throw misuse("'{}' is '{}' in git's configuration, and must be a whole number above zero", key,
               *value)
      .hint("set it with: git config {} {}", shell_quote(key), otherwise);
}

Strings Config::keys_under(std::string_view prefix) const {
  Strings keys;
  for (const auto& [key, values] : values_) {
    if (key.starts_with(prefix)) {
      keys.push_back(key);
    }
  }
  return keys;
}

Strings Config::subsections(std::string_view prefix) const {
  const auto start = canonical_key(std::string(prefix) + '.');
  Strings names;
  for (const auto& key : keys_under(start)) {
    if (const auto last = key.rfind('.'); last > start.size()) {
      append_new(names, {key.substr(start.size(), last - start.size())});
    }
  }
  return names;
}

}  // namespace okstra::git
