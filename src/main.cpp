#include <new>

#include "cli/commands.hpp"
#include "cli/full_disk.hpp"
#include "cli/parser.hpp"
#include "cli/terminal.hpp"
#include "util/signals.hpp"

int main(int argc, char** argv) {
  using namespace okstra;
  try {
    defer_signals();
    return static_cast<int>(cli::parse_and_run(cli::all_commands(), {argv + 1, argv + argc}));
  } catch (const Error& error) {
    cli::print_error(cli::noting_full_disk(error));
    return static_cast<int>(error.exit);
  } catch (const Interrupted& interruption) {
    cli::narrate("interrupted; the same command picks up where this one stopped");
    return 128 + interruption.signal;
  } catch (const std::bad_alloc&) {
    cli::print_error(
        misuse("out of memory").hint("free some, or raise 'ulimit -v'; then repeat this"));
    return static_cast<int>(Exit::misuse);
  } catch (const std::exception& failure) {
    cli::print_error(cli::noting_full_disk(Error(Exit::misuse, failure.what())));
    return static_cast<int>(Exit::misuse);
  }
}
