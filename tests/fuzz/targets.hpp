#pragma once

#include <array>
#include <string_view>

namespace okstra::fuzz {

// Each gives any bytes at all to a family of parsers. Whatever it throws is a finding.

void documents(std::string_view input);
void tables(std::string_view input);
void plans(std::string_view input);
void log(std::string_view input);
void review_blocks(std::string_view input);
void worker_output(std::string_view input);
void push_input(std::string_view input);

struct Target {
  std::string_view name;  ///< Also that of its folder of seeds, and of its dictionary.
  void (*run)(std::string_view input);
};

inline constexpr std::array targets{
    Target{"documents", documents},
    Target{"tables", tables},
    Target{"plans", plans},
    Target{"log", log},
    Target{"review_blocks", review_blocks},
    Target{"worker_output", worker_output},
    Target{"push_input", push_input},
};

}  // namespace okstra::fuzz
