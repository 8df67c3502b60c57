// usage: fuzzer --target=NAME [--cpu-seconds=N] [LIBFUZZER_ARGUMENT...]

#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <ctime>
#include <span>

#include "../properties.hpp"
#include "../targets.hpp"

namespace {

const okstra::fuzz::Target* chosen = nullptr;
/// libFuzzer's own limit is on wall time, which says little on a busy machine.
std::optional<std::int64_t> cpu_seconds;

/// libFuzzer passes over the arguments that start with two dashes.
std::string_view option(std::span<char*> arguments, std::string_view prefix) {
  for (const std::string_view argument : arguments) {
    if (argument.starts_with(prefix)) {
      return argument.substr(prefix.size());
    }
  }
  return {};
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,readability-non-const-parameter): libFuzzer's interface
extern "C" int LLVMFuzzerInitialize(int* count, char*** words) {
  const std::span arguments(*words, static_cast<std::size_t>(*count));
  cpu_seconds = okstra::parse_integer(option(arguments, "--cpu-seconds="));
  for (const auto& target : okstra::fuzz::targets) {
    if (target.name == option(arguments, "--target=")) {
      chosen = &target;
      return 0;
    }
  }
  fmt::print(stderr, "error: name a folder of tests/fuzz/seeds with --target=NAME\n");
  std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  chosen->run({reinterpret_cast<const char*>(bytes), size});
  if (cpu_seconds && std::clock() / CLOCKS_PER_SEC >= *cpu_seconds) {
    std::raise(SIGUSR1);  // Asks libFuzzer to print its figures and stop.
  }
  return 0;
}
// NOLINTEND(readability-identifier-naming,readability-non-const-parameter)
