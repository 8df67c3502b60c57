#pragma once

#include <arpa/inet.h>

#include <charconv>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "git/libgit2.hpp"

/// Each takes a piece off the front of git's binary data, and throws Unable if it is not there.
namespace okstra::git::bytes {

inline void expect(bool holds) {
  if (!holds) {
    throw libgit2::Unable();
  }
}

inline std::string_view take(std::string_view& rest, std::size_t count) {
  expect(count <= rest.size());
  const auto piece = rest.substr(0, count);
  rest.remove_prefix(count);
  return piece;
}

/// Takes the terminator too, and leaves it out.
inline std::string_view take_until(std::string_view& rest, char terminator) {
  const auto piece = take(rest, rest.find(terminator));
  rest.remove_prefix(1);
  return piece;
}

template <std::size_t Width>
std::uint32_t take_big_endian(std::string_view& rest) {
  std::uint32_t number = 0;
  std::memcpy(&number, take(rest, Width).data(), Width);
  return ntohl(number) >> (8 * (sizeof number - Width));
}

template <typename Number>
Number take_digits(std::string_view& rest, char terminator, int base) {
  const auto digits = take_until(rest, terminator);
  const auto* const first = digits.data();
  const auto* const last = first + digits.size();
  Number number = 0;
  const auto [end, error] = std::from_chars(first, last, number, base);
  expect(error == std::errc() && end == last);
  return number;
}

}  // namespace okstra::git::bytes
