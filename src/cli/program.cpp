#include "cli/program.hpp"

#include "cli/commands.hpp"
#include "run/live/presence.hpp"
#include "util/clock.hpp"
#include "util/signals.hpp"

namespace okstra::cli {
namespace {

/// Under OKSTRA_TRACE, it tells of each process once that has ended.
class TracingRunner : public SystemRunner {
 public:
  EventSink* sink = nullptr;

  ProcessResult run(const Process& process, const Strings& environment) override {
    auto result = SystemRunner::run(process, environment);
    if (sink != nullptr) {
      auto words = process.arguments;
      std::ranges::transform(words, words.begin(), shell_quote);
      sink->tell(
          fmt::format("trace: {} in {}, {}: {}", format_duration(result.duration),
                      (process.directory.empty() ? fs::current_path() : process.directory).native(),
                      result.describe(), join(words, " ")));
    }
    return result;
  }
};

/// git often says only that it "couldn't write".
Exit fail_noting_full_disk(view::Printer& out, Error& error) {
  // A failed command gives back the little that it had written.
  constexpr std::uintmax_t next_to_nothing = mebibyte / 4;
  std::error_code unknown;
  const auto space = fs::space(".", unknown);
  if (!unknown && space.capacity > 0 && space.available < next_to_nothing) {
    error.hints.emplace_back("the disk is full; make room, and run the same command again");
  }
  return out.fail(error);
}

Error error_for(const std::exception& failure) {
  if (dynamic_cast<const std::bad_alloc*>(&failure) != nullptr) {
    return Error(ErrorKind::environment, "out of memory")
        .hint("free some, or raise 'ulimit -v'; then repeat this");
  }
  if (dynamic_cast<const std::system_error*>(&failure) != nullptr) {
    return {ErrorKind::environment, failure.what()};
  }
  return Error(ErrorKind::bug, failure.what())
      .hint("this is a bug in git okstra; please report it");
}

}  // namespace

int run_program(const Strings& words, const char* const* environment) {
  TracingRunner runner;
  const Host host(environment, runner);
  Terminal terminal(host);
  if (const auto trace = host.variable("OKSTRA_TRACE"); !trace.empty() && trace != "0") {
    runner.sink = &terminal;
  }
  // Until the words are parsed, this is a guess.
  view::Printer out(
      terminal, [&](std::string_view text) { terminal.write(text); }, contains(words, "--json"));
  try {
    defer_signals();
    return static_cast<int>(parse_and_run(all_commands(), words, host, terminal, out));
  } catch (const Interrupted& interruption) {
    terminal.emit(events::RunEnded{});
    terminal.tell(fmt::format("interrupted{}; the same command picks up where this one stopped",
                              run::was_asked_to_stop() ? " by `git okstra stop`" : ""));
    return 128 + interruption.signal;
  } catch (Error& error) {
    return static_cast<int>(fail_noting_full_disk(out, error));
  } catch (const std::exception& failure) {
    auto error = error_for(failure);
    return static_cast<int>(fail_noting_full_disk(out, error));
  }
}

}  // namespace okstra::cli
