#include "document/decode.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include <array>
#include <bit>

#include "util/files.hpp"
#include "util/unicode.hpp"

namespace okstra {
namespace {

using namespace std::string_view_literals;

constexpr auto utf8_mark = "\xEF\xBB\xBF"sv;

/// Without a byte order mark, UTF-16 shows in a first character that is ASCII.
std::optional<std::endian> utf16_order(std::string_view bytes) {
  if (bytes.size() < 2) {
    return std::nullopt;
  }
  if (bytes.starts_with("\xFF\xFE") || (bytes[0] != '\0' && bytes[1] == '\0')) {
    return std::endian::little;
  }
  if (bytes.starts_with("\xFE\xFF") || (bytes[0] == '\0' && bytes[1] != '\0')) {
    return std::endian::big;
  }
  return std::nullopt;
}

/// A lone surrogate or half a unit comes out as bytes that are not UTF-8, to be found with the
/// rest.
std::string from_utf16(std::string_view bytes, std::endian order) {
  const auto unit_at = [&](std::size_t at) -> utf8proc_int32_t {
    const auto first = static_cast<unsigned char>(bytes[at]);
    const auto second = static_cast<unsigned char>(bytes[at + 1]);
    return order == std::endian::big ? (first << 8) | second : (second << 8) | first;
  };
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    auto code = unit_at(at);
    if ((code & 0xFC00) == 0xD800 && at + 3 < bytes.size() &&
        (unit_at(at + 2) & 0xFC00) == 0xDC00) {
      at += 2;
      code = 0x10000 + ((code & 0x3FF) << 10) + (unit_at(at) & 0x3FF);
    }
    std::array<utf8proc_uint8_t, 4> encoded{};
    const auto length = utf8proc_encode_char(code, encoded.data());
    text.append(encoded.begin(), encoded.begin() + length);
  }
  return bytes.size() % 2 == 0 ? text : text + "\xFF";
}

/// Reports the first thing that keeps the bytes from being text.
bool is_text(std::string_view bytes, const Reporter& reporter) {
  // Composing sorts the marks on a letter, in quadratic time.
  constexpr int most_marks_on_a_letter = 256;
  int line = 1;
  int marks = 0;
  while (!bytes.empty()) {
    utf8proc_int32_t code = 0;
    const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(bytes.data()),
                                         std::ssize(bytes), &code);
    if (length <= 0 || code == 0) {
      reporter.error(line, "encoding", "the file is not text in UTF-8 or UTF-16; save it as UTF-8");
      return false;
    }
    marks = utf8proc_category(code) == UTF8PROC_CATEGORY_MN ||
                    utf8proc_category(code) == UTF8PROC_CATEGORY_MC
                ? marks + 1
                : 0;
    if (marks > most_marks_on_a_letter) {
      reporter.error(line, "encoding",
                     fmt::format("a letter has more than {} combining marks; remove them",
                                 most_marks_on_a_letter));
      return false;
    }
    line += static_cast<int>(code == '\n');
    bytes.remove_prefix(static_cast<std::size_t>(length));
  }
  return true;
}

}  // namespace

std::optional<std::string> decode_text(std::string_view bytes, const Reporter& reporter) {
  if (bytes.size() > max_document_bytes) {
    reporter.error(1, "size-limit",
                   fmt::format("the file is larger than the limit of {} MiB; split it",
                               max_document_bytes / mebibyte));
    return std::nullopt;
  }
  const auto order = utf16_order(bytes);
  auto text = order ? from_utf16(bytes, *order) : std::string(bytes);
  text = replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
  if (!is_text(text, reporter)) {
    return std::nullopt;
  }
  if (text.starts_with(utf8_mark)) {
    text.erase(0, utf8_mark.size());
  }
  for (const auto non_breaking_space : {"\u00A0"sv, "\u2007"sv, "\u202F"sv}) {
    text = replace_all(text, non_breaking_space, " ");
  }
  return composed(text);
}

}  // namespace okstra
