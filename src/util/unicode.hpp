#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace okstra {

/// Composed form (NFC). Bytes that are not UTF-8 come back unchanged.
std::string composed(std::string_view text);

/// Composed and case-folded, for comparing words. Bytes that are not UTF-8 come back unchanged.
std::string case_folded(std::string_view text);

/// Safe for a terminal: without escape sequences and control codes, except newline and tab.
std::string printable(std::string_view text);

/// Printable, with each run of white space as one space.
std::string single_line(std::string_view text);

/// The terminal columns that the text takes.
std::size_t display_width(std::string_view text);

/// Cut to at most that many columns, with an ellipsis if anything is lost.
std::string clipped(std::string_view text, std::size_t columns);

}  // namespace okstra
