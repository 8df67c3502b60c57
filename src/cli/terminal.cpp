#include "cli/terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <mutex>

#include "util/environment.hpp"
#include "util/json.hpp"
#include "util/signals.hpp"
#include "util/unicode.hpp"

namespace okstra::cli {
namespace {

constexpr std::string_view red = "\x1b[1;31m";
constexpr std::string_view yellow = "\x1b[33m";

/// Held while printing, and for the whole of a question.
std::recursive_mutex screen;

/// The lines that are kept at the bottom, and whether they are on the screen now.
Strings footer;
bool footer_is_drawn = false;

void write(std::FILE* stream, std::string_view text) {
  const bool written =
      std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
  if (!written && stream == stdout && errno != EPIPE) {
    throw system_failure("write", "standard output");
  }
}

void erase_footer() {
  if (std::exchange(footer_is_drawn, false)) {
    write(stderr, fmt::format("\r\x1b[{}A\x1b[J", footer.size()));
  }
}

void draw_footer() {
  // A line that wrapped would throw off the count of lines to erase.
  winsize size{};
  ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  const std::size_t columns = size.ws_col > 1 ? size.ws_col - 1U : 79;
  for (const auto& line : footer) {
    write(stderr, clipped(line, columns) + '\n');
  }
  footer_is_drawn = !footer.empty();
}

void put(std::FILE* stream, std::string_view text) {
  const std::scoped_lock lock(screen);
  erase_footer();
  write(stream, text);
  if (text.empty() || text.ends_with('\n')) {
    draw_footer();
  }
}

std::string as_lines(std::string_view text) {
  auto lines = printable(text);
  if (!lines.empty() && !lines.ends_with('\n')) {
    lines += '\n';
  }
  return lines;
}

void put_labelled(std::string_view label, std::string_view colour, std::string_view text) {
  const bool coloured = can_redraw() && environment_value("NO_COLOR").empty();
  put(stderr, coloured ? fmt::format("{}{}:\x1b[0m {}", colour, label, as_lines(text))
                       : fmt::format("{}: {}", label, as_lines(text)));
}

/// Nothing at the end of the input.
std::optional<std::string> read_line() {
  std::string line;
  for (char letter = 0; letter != '\n'; line += letter) {
    wait_until_readable(STDIN_FILENO);
    if (::read(STDIN_FILENO, &letter, 1) != 1) {
      put(stderr, "\n");
      return std::nullopt;
    }
  }
  return std::string(trim(line));
}

class TerminalUser : public User {
 public:
  void tell(std::string_view line) override { narrate(line); }

  void warn(std::string_view line) override { put_labelled("warning", yellow, line); }

  std::optional<std::string> ask(std::string_view question, std::string_view recommended) override {
    if (!is_interactive()) {
      return std::nullopt;
    }
    const std::scoped_lock lock(screen);
    put(stderr, printable(recommended.empty() ? fmt::format("{} ", question)
                                              : fmt::format("{} [{}] ", question, recommended)));
    auto reply = read_line();
    return reply && reply->empty() ? std::string(recommended) : reply;
  }

  bool confirm(std::string_view question) override {
    const auto reply = ascii_lower(ask(fmt::format("{} [y/N]", question), "").value_or(""));
    return reply == "y" || reply == "yes";
  }
};

}  // namespace

void answer(std::string_view text) {
  put(stdout, as_lines(text));
}

void answer_json(const Value& value) {
  put(stdout, to_json(value) + '\n');
}

void narrate(std::string_view text) {
  put(stderr, as_lines(text));
}

void print_error(const Error& error) {
  const std::scoped_lock lock(screen);
  narrate(join(error.details, "\n"));
  put_labelled("error", red, error.message);
  for (const auto& hint : error.hints) {
    put_labelled("hint", yellow, hint);
  }
}

bool can_redraw() {
  return ::isatty(STDERR_FILENO) != 0 && environment_value("TERM") != "dumb";
}

void show_footer(Strings lines) {
  const std::scoped_lock lock(screen);
  erase_footer();
  footer = std::move(lines);
  draw_footer();
}

bool is_interactive() {
  return ::isatty(STDIN_FILENO) != 0 && ::isatty(STDERR_FILENO) != 0;
}

User& terminal_user() {
  static TerminalUser user;
  return user;
}

}  // namespace okstra::cli
