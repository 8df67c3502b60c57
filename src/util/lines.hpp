#pragma once

#include <algorithm>
#include <string_view>

namespace okstra {

/// Removes the first line from the text, and returns it without its newline. Unlike `split`, a
/// loop over this needs no memory.
inline std::string_view take_line(std::string_view& text) {
  const auto line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

}  // namespace okstra
