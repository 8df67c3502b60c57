// usage: fuzz_replay SEEDS [FOLDER...]
//
// Gives each target the files of SEEDS/<target>, which include what fuzzing has found, and those of
// the other folders. It needs no libFuzzer.

#include <span>

#include "../properties.hpp"
#include "../targets.hpp"
#include "util/files.hpp"

namespace okstra::fuzz {
namespace {

/// Returns how many of the files it fails on.
int replay(const Target& target, const Path& folder) {
  int failures = 0;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    try {
      if (entry.is_regular_file()) {
        target.run(read_file(entry.path()));
      }
    } catch (const std::exception& failure) {
      fmt::print("{}: {}: {}\n", entry.path().native(), target.name, failure.what());
      ++failures;
    }
  }
  return failures;
}

}  // namespace
}  // namespace okstra::fuzz

int main(int count, char** arguments) {  // NOLINT(bugprone-exception-escape): that fails the test
  const std::vector<okstra::Path> folders(arguments + 1, arguments + count);
  int failures = 0;
  for (const auto& target : okstra::fuzz::targets) {
    failures += okstra::fuzz::replay(target, folders.at(0) / target.name);
    for (const auto& folder : std::span(folders).subspan(1)) {
      failures += okstra::fuzz::replay(target, folder);
    }
  }
  return failures == 0 ? 0 : 1;
}
