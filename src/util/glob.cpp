#include "util/glob.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <string>

#include "util/unicode.hpp"

namespace okstra {
namespace {

/// A byte that is not UTF-8 becomes a surrogate, which equals no real character.
std::u32string code_points(std::string_view text) {
  constexpr char32_t first_surrogate = 0xDC00;
  const auto nfc = composed(text);
  const std::vector<utf8proc_uint8_t> bytes(nfc.begin(), nfc.end());
  std::u32string points;
  for (std::size_t at = 0; at < bytes.size();) {
    utf8proc_int32_t point = 0;
    const auto length =
        utf8proc_iterate(&bytes[at], static_cast<utf8proc_ssize_t>(bytes.size() - at), &point);
    points.push_back(length > 0 ? static_cast<char32_t>(point) : first_surrogate + bytes[at]);
    at += length > 0 ? static_cast<std::size_t>(length) : 1;
  }
  return points;
}

/// The length of the `[...]` that starts the text; 0 if it is not closed within the name.
std::size_t bracket_length(std::u32string_view text) {
  const bool negated = text.starts_with(U"[!") || text.starts_with(U"[^");
  const auto close = text.find_first_of(U"]/", negated ? 3 : 2);
  return close != std::u32string_view::npos && text[close] == U']' ? close + 1 : 0;
}

}  // namespace

class Glob::Compiler {
 public:
  std::vector<Step> compile(std::u32string_view pattern, Reach reach) && {
    constexpr std::u32string_view before_a_name = U"/{,";
    for (std::size_t at = 0; at < pattern.size();) {
      at +=
          add_next(pattern.substr(at), at == 0 || contains_letter(before_a_name, pattern[at - 1]));
    }
    if (reach == Reach::contents) {
      add_fork(3);
      add_letter(U'/');
      add_star(true);
    }
    steps_.emplace_back();
    return std::move(steps_);
  }

 private:
  static bool contains_letter(std::u32string_view text, char32_t letter) {
    return text.find(letter) != std::u32string_view::npos;
  }

  /// Returns how much of the pattern it used.
  std::size_t add_next(std::u32string_view rest, bool starts_name) {
    if (rest.front() == U'*') {
      const auto stars = std::min(rest.find_first_not_of(U'*'), rest.size());
      if (stars > 1 && starts_name && rest.substr(stars).starts_with(U'/')) {
        add_fork(3);
        add_star(true);
        add_letter(U'/');
        return stars + 1;
      }
      add_star(stars > 1);
      return stars;
    }
    if (rest.front() == U'\\' && rest.size() > 1) {
      add_letter(rest[1]);
      return 2;
    }
    if (const auto length = rest.front() == U'[' ? bracket_length(rest) : 0; length > 0) {
      add_bracket(rest.substr(0, length));
      return length;
    }
    if (rest.front() == U'?') {
      steps_.push_back({.takes = {.negated = true}});
    } else {
      add_letter(rest.front());
      track_braces(rest.front());
    }
    return 1;
  }

  void add_letter(char32_t letter) {
    steps_.push_back({.takes = {.ranges = {{letter, letter}}, .slash = letter == U'/'}});
  }

  void add_star(bool crosses_folders) {
    steps_.push_back({.takes = {.negated = true, .slash = crosses_folders},
                      .repeats = true,
                      .jumps = {steps_.size() + 1}});
  }

  /// Goes on to the next step, or to the one that far ahead.
  void add_fork(std::size_t distance) {
    steps_.push_back({.jumps = {steps_.size() + 1, steps_.size() + distance}});
  }

  void add_bracket(std::u32string_view spelling) {
    auto members = spelling.substr(1, spelling.size() - 2);
    Letters set{.negated = members.front() == U'!' || members.front() == U'^'};
    members.remove_prefix(set.negated ? 1 : 0);
    while (!members.empty()) {
      const std::size_t last = members.size() > 2 && members[1] == U'-' ? 2 : 0;
      set.ranges.emplace_back(members.front(), members[last]);
      members.remove_prefix(last + 1);
    }
    add_fork(3);
    steps_.push_back({.takes = std::move(set)});
    steps_.push_back({.jumps = {steps_.size() + 1 + spelling.size()}});
    for (const char32_t letter : spelling) {
      add_letter(letter);
    }
  }

  /// Braces and commas go in as letters, and become jumps once their group proves to be a choice.
  void track_braces(char32_t letter) {
    const auto here = steps_.size() - 1;
    if (letter == U'{') {
      open_groups_.push_back({here});
    } else if (letter == U',' && !open_groups_.empty()) {
      open_groups_.back().push_back(here);
    } else if (letter == U'}' && !open_groups_.empty()) {
      if (open_groups_.back().size() > 1) {
        make_choice(open_groups_.back(), here);
      }
      open_groups_.pop_back();
    }
  }

  void make_choice(const std::vector<std::size_t>& marks, std::size_t close) {
    Step fork;
    for (const auto mark : marks) {
      fork.jumps.push_back(mark + 1);
      steps_[mark] = {.jumps = {close}};
    }
    steps_[marks.front()] = std::move(fork);
    steps_[close] = {.jumps = {close + 1}};
  }

  std::vector<Step> steps_;
  std::vector<std::vector<std::size_t>> open_groups_;  ///< The steps of each `{` and its commas.
};

bool Glob::Letters::has(char32_t letter) const {
  const auto holds = [&](const auto& range) {
    return range.first <= letter && letter <= range.second;
  };
  return letter == U'/' ? slash : std::ranges::any_of(ranges, holds) != negated;
}

bool Glob::Letters::may_meet(const Letters& other) const {
  const auto rules_out = [](const Letters& few, const Letters& rest) {
    return !few.negated && std::ranges::all_of(few.ranges, [&](const auto& range) {
      return range.first == range.second && !rest.has(range.first);
    });
  };
  return !rules_out(*this, other) && !rules_out(other, *this);
}

Glob::Glob(std::string_view pattern, Reach reach)
    : steps_(Compiler().compile(code_points(pattern), reach)) {}

std::size_t Glob::after(std::size_t step) const {
  return steps_[step].repeats ? step : step + 1;
}

bool Glob::matches(std::string_view path) const {
  // Jumps only lead forward, so one pass in order follows them all.
  const auto follow_jumps = [&](std::vector<bool> live) {
    for (std::size_t step = 0; step < live.size(); ++step) {
      for (const auto target : steps_[step].jumps) {
        live[target] = live[target] || live[step];
      }
    }
    return live;
  };
  std::vector<bool> live(steps_.size());
  live.front() = true;
  live = follow_jumps(std::move(live));
  for (const char32_t letter : code_points(path)) {
    std::vector<bool> next(steps_.size());
    bool any = false;
    for (std::size_t step = 0; step < live.size(); ++step) {
      if (live[step] && steps_[step].takes.has(letter)) {
        next[after(step)] = any = true;
      }
    }
    if (!any) {
      return false;
    }
    live = follow_jumps(std::move(next));
  }
  return live.back();
}

bool Glob::may_meet(const Glob& other) const {
  // A search through the pairs of steps that one path can reach in both.
  std::vector<bool> seen(steps_.size() * other.steps_.size());
  std::vector<std::pair<std::size_t, std::size_t>> pending;
  const auto visit = [&](std::size_t mine, std::size_t theirs) {
    if (const auto pair = (mine * other.steps_.size()) + theirs; !seen[pair]) {
      seen[pair] = true;
      pending.emplace_back(mine, theirs);
    }
  };
  visit(0, 0);
  while (!pending.empty()) {
    const auto [mine, theirs] = pending.back();
    pending.pop_back();
    for (const auto target : steps_[mine].jumps) {
      visit(target, theirs);
    }
    for (const auto target : other.steps_[theirs].jumps) {
      visit(mine, target);
    }
    if (steps_[mine].takes.may_meet(other.steps_[theirs].takes)) {
      visit(after(mine), other.after(theirs));
    }
  }
  return seen.back();
}

bool glob_matches(std::string_view pattern, std::string_view path) {
  return Glob(pattern).matches(path);
}

bool has_wildcards(std::string_view pattern) {
  return pattern.find_first_of("*?[{\\") != std::string_view::npos;
}

}  // namespace okstra
