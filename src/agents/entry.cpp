#include "agents/entry.hpp"

#include <fmt/format.h>

#include <span>

#include "text/json.hpp"
#include "util/unicode.hpp"

namespace okstra::agents {
namespace {

constexpr std::size_t widest_tool_line = 200;

std::string subject_of_call(const Value& arguments) {
  for (const auto* key : {"command", "pattern", "query", "url", "description"}) {
    if (arguments[key].is_text()) {
      return arguments[key].text();
    }
  }
  for (const auto* key : {"file_path", "dir_path", "path"}) {
    if (arguments[key].is_text()) {
      return brief_path(arguments[key].text());
    }
  }
  return arguments.members().empty() ? "" : clipped(text::to_json(arguments), widest_tool_line);
}

}  // namespace

Entry tool_call(std::string_view tool, const Value& arguments) {
  const auto subject = subject_of_call(arguments);
  return {EntryKind::does, fmt::format("{}{}{}", tool, subject.empty() ? "" : ": ", subject)};
}

Entry tool_report(std::string_view output, bool has_failed) {
  constexpr std::size_t most_lines = 4;
  const auto all =
      filtered(split(output, '\n'), [](const auto& line) { return !trim(line).empty(); });
  const auto left_out = all.size() - std::min(all.size(), most_lines);
  Strings lines;
  if (has_failed) {
    lines.emplace_back("failed");
  }
  if (left_out > 0) {
    lines.push_back(fmt::format("({} left out)", counted(left_out, "line")));
  }
  for (const auto& line : std::span(all).subspan(left_out)) {
    lines.push_back(clipped(printable(line), widest_tool_line));
  }
  return {EntryKind::sees, join(lines, "\n")};
}

std::string brief_path(const std::string& path) {
  constexpr std::ptrdiff_t most_names = 3;
  const auto names = split_list(path, "/");
  return path.starts_with('/') && std::ssize(names) > most_names
             ? "…/" + join({names.end() - most_names, names.end()}, "/")
             : path;
}

}  // namespace okstra::agents
