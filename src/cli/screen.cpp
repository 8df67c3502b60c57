#include "cli/screen.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>

#include "util/error.hpp"
#include "util/signals.hpp"
#include "util/unicode.hpp"

namespace okstra::cli {
namespace {

void emit(std::FILE* stream, std::string_view text) {
  const bool written =
      std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
  if (!written && stream == stdout && errno != EPIPE) {
    throw system_failure("write", "standard output");
  }
}

std::optional<std::string> read_line() {
  std::string line;
  for (char letter = 0; letter != '\n'; line += letter) {
    wait_until_readable(STDIN_FILENO);
    if (::read(STDIN_FILENO, &letter, 1) != 1) {
      emit(stderr, "\n");
      return std::nullopt;
    }
  }
  return std::string(trim(line));
}

}  // namespace

void Screen::put(std::FILE* stream, std::string_view text) {
  const std::scoped_lock lock(mutex_);
  if (is_asking_) {
    held_.push_back({stream, std::string(text)});
    return;
  }
  erase_footer();
  emit(stream, text);
  draw_footer();
}

void Screen::set_footer(Strings lines) {
  const std::scoped_lock lock(mutex_);
  footer_ = std::move(lines);
  if (!is_asking_) {
    erase_footer();
    draw_footer();
  }
}

std::optional<std::string> Screen::ask(std::string_view prompt) {
  const std::scoped_lock turn(turn_);
  {
    const std::scoped_lock lock(mutex_);
    erase_footer();
    emit(stderr, prompt);
    is_asking_ = true;
  }
  try {
    auto line = read_line();
    close_question();
    return line;
  } catch (const Interrupted&) {
    emit(stderr, "\n");
    close_question();
    throw;
  }
}

void Screen::close_question() {
  const std::scoped_lock lock(mutex_);
  is_asking_ = false;
  for (const auto& [stream, text] : std::exchange(held_, {})) {
    emit(stream, text);
  }
  draw_footer();
}

void Screen::erase_footer() {
  if (lines_drawn_ > 0) {
    emit(stderr, fmt::format("\r\x1b[{}A\x1b[J", std::exchange(lines_drawn_, 0)));
  }
}

void Screen::draw_footer() {
  for (const auto& line : footer_) {
    // A line that wrapped would throw off the count of lines to erase.
    winsize size{};
    ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    emit(stderr, clipped(line, size.ws_col > 1 ? size.ws_col - 1U : 79) + '\n');
  }
  lines_drawn_ = footer_.size();
}

}  // namespace okstra::cli
