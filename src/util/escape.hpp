#pragma once

#include <string>
#include <string_view>

namespace okstra {

// For names and data, where printable() would silently make another name of it.

/// On one line and safe for a terminal, with what it would obey or hide written as for printf:
/// `\n`, `\t`, `\033`. All other text, backslashes too, is unchanged.
std::string with_visible_controls(std::string_view text);

/// One word for `sh` with every byte as it is: for a script, where shell_quote() is for a hint.
std::string in_single_quotes(std::string_view word);

/// The same JSON, with the control codes that JSON lets stand in a string written as `\u` escapes.
std::string json_for_terminal(std::string_view json);

}  // namespace okstra
