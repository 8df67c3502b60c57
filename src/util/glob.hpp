#pragma once

#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

namespace okstra {

/// A pattern for paths, in which composed and decomposed letters are the same:
///
///     *  ?         any characters, and any one character, within a name
///     [a-c] [!a]   one character of a set; also its own spelling, as `[id]` is a common file name
///     **           any characters, slashes too; `**/` at the start of a name may match nothing
///     {a,b}        either, nested at will
///     \*           the character itself
///
/// A bracket or brace that is never closed is an ordinary character. Matching takes time in
/// proportion to the pattern's length times the path's.
class Glob {
 public:
  /// Whether a pattern that matches a folder also matches all that is in it.
  enum class Reach { name, contents };

  explicit Glob(std::string_view pattern, Reach reach = Reach::name);

  [[nodiscard]] bool matches(std::string_view path) const;

  /// False only if no path matches both.
  [[nodiscard]] bool may_meet(const Glob& other) const;

 private:
  /// A set of characters, at first empty.
  struct Letters {
    std::vector<std::pair<char32_t, char32_t>> ranges;
    bool negated = false;
    bool slash = false;  ///< Only this lets a slash in, whatever the ranges say.

    [[nodiscard]] bool has(char32_t letter) const;
    [[nodiscard]] bool may_meet(const Letters& other) const;
  };

  /// A state of the automaton. The last one accepts.
  struct Step {
    Letters takes;
    bool repeats = false;            ///< Taking a character leads here again, not to the next step.
    std::vector<std::size_t> jumps;  ///< Reached without taking one.
  };

  class Compiler;

  [[nodiscard]] std::size_t after(std::size_t step) const;

  std::vector<Step> steps_;
};

bool glob_matches(std::string_view pattern, std::string_view path);

/// Whether the pattern could match anything but its own spelling.
bool has_wildcards(std::string_view pattern);

}  // namespace okstra
