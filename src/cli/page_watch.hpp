#pragma once

#include "app/choose_page.hpp"
#include "cli/parser.hpp"

namespace okstra::cli {

/// Writes the page and prints its path, and then writes it again and again until a signal comes.
/// Only a failure of the first page ends it sooner. The last page no longer reloads itself.
Exit watch_page(const Call& call, app::PageRequest request);

}  // namespace okstra::cli
