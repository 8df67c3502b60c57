#include "plan/import/readers.hpp"

namespace okstra {
namespace {

/// A line that could open or close a code fence.
struct FenceMark {
  std::size_t line = 0;
  std::size_t column = 0;
  std::size_t width = 0;
  char letter = 0;
  std::string info;

  [[nodiscard]] bool could_close(const FenceMark& opening) const {
    return letter == opening.letter && width >= opening.width && column < opening.column + 4;
  }
};

std::vector<FenceMark> fence_marks(const Strings& lines) {
  std::vector<FenceMark> marks;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const auto text = trim(lines[i]);
    if (!text.starts_with("```") && !text.starts_with("~~~")) {
      continue;
    }
    const auto width = std::min(text.find_first_not_of(text[0]), text.size());
    if (const auto info = trim(text.substr(width)); !contains(info, '`')) {
      marks.push_back({i, lines[i].find(text[0]), width, text[0], ascii_lower(info)});
    }
  }
  return marks;
}

void unwrap_whole_file(Strings& lines) {
  const auto marks = fence_marks(lines);
  if (marks.size() < 2) {
    return;
  }
  const auto& first = marks.front();
  const auto& last = marks.back();
  const auto is_blank = [](const std::string& line) { return trim(line).empty(); };
  const std::span all(lines);
  if (contains(Strings{"", "markdown", "md", "text", "json"}, first.info) && last.info.empty() &&
      last.could_close(first) && std::ranges::all_of(all.first(first.line), is_blank) &&
      std::ranges::all_of(all.subspan(last.line + 1), is_blank)) {
    lines[first.line].clear();
    lines[last.line].clear();
  }
}

/// To Markdown, the first inner fence that closes also closes the outer one. A writer takes one
/// that names a language for a new level. That is believed only if it closes every fence.
Strings with_longer_outer_fences(const Strings& lines) {
  auto mended = lines;
  std::vector<FenceMark> open;
  std::size_t widest_inside = 0;
  for (const auto& mark : fence_marks(lines)) {
    if (open.empty()) {
      open.push_back(mark);
      widest_inside = 0;
    } else if (open.size() == 1 && mark.info.empty() && mark.could_close(open.back())) {
      if (widest_inside > 0) {
        for (const auto& end : {open.back(), mark}) {
          mended[end.line].replace(end.column, end.width, widest_inside + 1, end.letter);
        }
      }
      open.clear();
    } else if (mark.could_close(open.back())) {
      widest_inside = std::max(widest_inside, mark.width);
      if (mark.info.empty()) {
        open.pop_back();
      } else {
        open.push_back(mark);
      }
    }
  }
  return open.empty() ? mended : lines;
}

}  // namespace

std::string with_meant_fences(std::string_view text) {
  auto lines = split(text, '\n');
  unwrap_whole_file(lines);
  return join(with_longer_outer_fences(lines), "\n") + '\n';
}

}  // namespace okstra
