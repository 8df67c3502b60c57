#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace okstra {

/// A file of hooks/, prompts/, templates/ or validators/, compiled into the binary.
struct Asset {
  std::string_view name;  ///< Its path in the source tree, such as "validators/brief.yaml".
  std::string_view content;
};

/// In order of name.
std::span<const Asset> all_assets();

std::optional<std::string_view> find_asset(std::string_view name);

/// An asset that the program cannot do without.
std::string_view asset(std::string_view name);

}  // namespace okstra
