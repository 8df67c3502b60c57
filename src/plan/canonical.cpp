#include "document/decode.hpp"
#include "plan/draft.hpp"
#include "plan/phrases.hpp"
#include "plan/read.hpp"

namespace okstra {
namespace {

enum class LineKind { prose, settings, code };

std::vector<LineKind> kinds_of_lines(const Document& document) {
  std::vector<LineKind> kinds(document.lines.size(), LineKind::prose);
  const auto mark = [&](LineRange range, LineKind kind) {
    for (int line = range.first; line < std::min(range.end, document.whole().end); ++line) {
      kinds[static_cast<std::size_t>(line - 1)] = kind;
    }
  };
  mark(document.front_matter_lines, LineKind::settings);
  for (const auto& fence : document.fences) {
    mark({fence.line, fence.end}, has_tasks_key(fence) ? LineKind::settings : LineKind::code);
  }
  return kinds;
}

/// Only a key of the root with a plain value, so that nothing else can hide on such a line.
bool is_approval(std::string_view line) {
  constexpr std::string_view key = "approved:";
  if (!ascii_lower(line).starts_with(key)) {
    return false;
  }
  const auto value = trim(line.substr(0, line.find(" #")).substr(key.size()));
  return value.empty() ||
         parse_flag(replace_all(replace_all(value, "\"", ""), "'", "")).has_value();
}

std::string unticked(std::string line) {
  const auto box = line.find_first_not_of(" \t>-*+0123456789.)");
  if (box != std::string::npos && !trim(line.substr(0, box)).empty() &&
      ascii_lower(line.substr(box, 4) + ' ').starts_with("[x] ")) {
    line[box + 1] = ' ';
  }
  return line;
}

/// Front matter that held nothing but `approved` is as good as none.
void drop_empty_front_matter(Strings& lines, LineRange front_matter) {
  const auto first = static_cast<std::size_t>(front_matter.first);
  if (first > 0 && first < lines.size() && trim(lines[first]) == "---") {
    auto end = lines.begin() + front_matter.first + 1;
    end = std::find_if_not(end, lines.end(), [](const auto& line) { return line.empty(); });
    lines.erase(lines.begin() + front_matter.first - 1, end);
  }
}

}  // namespace

std::string canonical_text(std::string_view bytes) {
  Diagnostics ignored;
  const Reporter reporter("", ignored);
  auto document = read_document(bytes, reporter);
  if (!document) {
    // A companion need not be Markdown, or even text.
    const auto text = decode_text(bytes, reporter);
    if (!text) {
      return std::string(bytes);
    }
    document = Document{.lines = split(*text, '\n')};
  }
  const auto kinds = kinds_of_lines(*document);
  Strings kept;
  for (std::size_t i = 0; i < kinds.size(); ++i) {
    const auto& line = document->lines[i];
    if (kinds[i] != LineKind::settings || !is_approval(line)) {
      kept.push_back(kinds[i] == LineKind::prose ? unticked(line) : line);
    }
  }
  drop_empty_front_matter(kept, document->front_matter_lines);
  while (!kept.empty() && kept.back().empty()) {
    kept.pop_back();
  }
  return join(kept, "\n") + '\n';
}

}  // namespace okstra
