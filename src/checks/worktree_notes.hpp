#pragma once

#include <array>

/// Files in a worktree's git directory that are about its present holder's work alone.
namespace okstra::checks::holder_note {

/// There while commands run. It lists the files that were untracked before, and its time says when
/// the run was last alive.
inline constexpr const char* running = "okstra-running";

/// Lists the by-products that checks have made.
inline constexpr const char* check_products = "okstra-check-products";

/// The tracked files that differ from the commit though nobody edited them.
inline constexpr const char* untouched = "okstra-untouched";

inline constexpr std::array all{running, check_products, untouched};

}  // namespace okstra::checks::holder_note
