#include "cli/full_disk.hpp"

#include "util/files.hpp"

namespace okstra::cli {

Error noting_full_disk(Error error) {
  // A failed command gives back the little that it had written.
  constexpr std::uintmax_t next_to_nothing = mebibyte / 4;
  std::error_code unknown;
  const auto space = fs::space(".", unknown);
  if (!unknown && space.capacity > 0 && space.available < next_to_nothing) {
    error.hints.emplace_back("the disk is full; make room, and run the same command again");
  }
  return error;
}

}  // namespace okstra::cli
