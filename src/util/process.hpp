#pragma once

#include <chrono>
#include <map>

#include "util/files.hpp"
#include "util/text.hpp"

namespace okstra {

/// Changes to a child's environment. A name with no value is removed.
using Variables = std::map<std::string, std::optional<std::string>>;

/// Our side of a conversation with a child, over its standard input and output.
class Dialogue {
 public:
  Dialogue() = default;
  Dialogue(const Dialogue&) = delete;
  Dialogue& operator=(const Dialogue&) = delete;
  virtual ~Dialogue() = default;

  /// Takes the next piece of the child's output.
  virtual void hear(std::string_view bytes) = 0;
  /// The whole lines that there are to send since the last call.
  virtual std::string speak() = 0;
  /// The child is about to be ended, for a limit or a signal. It gets two seconds to wind up.
  virtual void break_off() = 0;
  /// Once it is, the child is ended.
  [[nodiscard]] virtual bool is_over() const = 0;
  /// From the child's start, for the present state of the conversation.
  [[nodiscard]] virtual std::optional<std::chrono::milliseconds> time_limit() const = 0;
};

/// A child process to run.
struct Process {
  Strings arguments;  ///< The program, looked up on PATH, and its arguments.
  Path directory;     ///< Empty: ours.
  Variables variables;
  std::string input;  ///< Its standard input, which is then closed.
  std::optional<std::chrono::milliseconds> time_limit;
  std::optional<std::chrono::milliseconds> idle_limit;  ///< For a time without any output.
  std::size_t output_limit = default_read_limit;
  Path log;                   ///< Both outputs are also appended to this file as they come.
  bool merge_output = false;  ///< Standard error goes where standard output does.
  /// Makes it a job (see job.hpp): it has no terminal, and its descendants end when it is ended.
  std::string job;
  /// It has our standard streams, as a pager needs to, and only its exit code comes back.
  bool attached = false;
  /// Sees each piece of standard output, and ends the process by returning false.
  std::function<bool(std::string_view)> watch;
  /// Keeps standard input open after `input`. What it says goes into the log too.
  Dialogue* dialogue = nullptr;
};

enum class Ending { exited, timed_out, idle, flooded, dismissed };

struct ProcessResult {
  Ending ending = Ending::exited;
  int exit_code = 0;  ///< 128+n after signal n.
  std::string out;
  std::string err;
  std::chrono::milliseconds duration{};

  [[nodiscard]] bool ok() const { return ending == Ending::exited && exit_code == 0; }

  /// "exited with 3", "ran out of time after 60 s"
  [[nodiscard]] std::string describe() const;
};

/// Runs a process to its end, with this whole environment. Safe to call from several threads.
class CommandRunner {
 public:
  CommandRunner() = default;
  CommandRunner(const CommandRunner&) = delete;
  CommandRunner& operator=(const CommandRunner&) = delete;
  virtual ~CommandRunner() = default;

  virtual ProcessResult run(const Process& process, const Strings& environment) = 0;
};

/// The one place that starts processes. It feeds and drains the child at once, so neither side can
/// block the other, and returns when the child itself has ended, whoever still holds its pipes.
/// A signal ends the child and throws Interrupted.
class SystemRunner : public CommandRunner {
 public:
  ProcessResult run(const Process& process, const Strings& environment) override;
};

/// The arguments that run a command line through the shell.
Strings shell_arguments(std::string command);

bool is_executable(const Path& path);

/// The file that this process was started from.
Path own_executable();

}  // namespace okstra
