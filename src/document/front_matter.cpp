#include "document/front_matter.hpp"

#include "document/yaml.hpp"

namespace okstra {
namespace {

bool is_delimiter(std::string_view line) {
  return line.starts_with("---") && trim(line) == "---";
}

bool may_come_first(std::string_view line) {
  line = trim(line);
  return line.empty() || line.starts_with("# ") ||
         (line.starts_with("<!--") && line.ends_with("-->"));
}

bool starts_with_key(std::string_view line) {
  const auto end = line.find_first_of(": \t*`[<|");
  return end != 0 && end != std::string_view::npos && trim(line.substr(end)).starts_with(':');
}

}  // namespace

std::optional<FrontMatter> read_front_matter(const Strings& lines, const Reporter& reporter) {
  const auto number_of = [&](auto line) { return static_cast<int>(line - lines.begin()) + 1; };
  const auto opening = std::ranges::find_if_not(lines, may_come_first);
  if (opening == lines.end() || !is_delimiter(*opening)) {
    return FrontMatter{};
  }
  // Below a title, `---` is more often a rule, so there a key has to follow at once.
  const bool has_title =
      std::any_of(lines.begin(), opening, [](const auto& line) { return line.starts_with('#'); });
  const auto first = std::find_if(opening + 1, lines.end(), [&](const auto& line) {
    return has_title || !(trim(line).empty() || line.starts_with('#'));
  });
  if (first == lines.end() || !starts_with_key(trim(*first))) {
    return FrontMatter{};
  }
  const auto closing = std::find_if(first, lines.end(), [](const auto& line) {
    return is_delimiter(line) || (line.starts_with("...") && trim(line) == "...");
  });
  if (closing == lines.end()) {
    if (has_title) {
      return FrontMatter{};
    }
    reporter.error(number_of(opening), "front-matter",
                   "the front matter is not closed; end it with a line '---'");
    return std::nullopt;
  }
  std::string yaml;
  std::for_each(opening + 1, closing, [&](const auto& line) { yaml.append(line) += '\n'; });
  auto keys = parse_yaml(yaml, reporter, number_of(opening) + 1);
  if (!keys) {
    return std::nullopt;
  }
  if (!keys->is_map()) {
    reporter.error(number_of(first), "front-matter",
                   "write the front matter as 'key: value' lines");
    return std::nullopt;
  }
  return FrontMatter{std::move(*keys), {number_of(opening), number_of(closing) + 1}};
}

}  // namespace okstra
