#pragma once

#include <atomic>
#include <functional>
#include <mutex>

#include "util/host.hpp"
#include "util/user.hpp"

namespace okstra::app {

/// What `okstra.notify` is told.
struct Notice {
  bool needs_person = false;  ///< The event is then `stopped`, and else `finished`.
  std::string outcome;
  std::string message;
  Strings hints;
  std::string task;
  std::string next;  ///< A command line, if there is one to name.
};

/// Runs the command with the notice on its standard input, for a few seconds at most, and discards
/// what it prints. Returns how it failed, if it did.
std::optional<std::string> deliver(const Host& host, const Path& directory,
                                   const std::string& command, const Notice& notice);

/// Stands before the user for one command, passes everything on, and sends a notice when the
/// command ends, or asks a question after workers have run. Someone who has just been asked is
/// there, and is not called again before more work is done.
class Notifier : public User {
 public:
  Notifier(User& user, std::function<void(Notice)> send) : user_(user), send_(std::move(send)) {}

  void emit(const events::Event& event) override;
  [[nodiscard]] bool can_answer() const override { return user_.can_answer(); }
  std::optional<std::string> ask(std::string_view question, std::string_view recommended) override;

  /// Whether the command has come as far as running workers.
  [[nodiscard]] bool has_run() const { return has_run_; }

  /// The command has given its answer, which has that exit code.
  void end(Exit exit);
  /// The command ends with this error.
  void fail(const Error& error);

 private:
  /// Whether the user has been at the terminal since the last work began.
  enum class Presence { unknown, away, present };

  void stop(Notice notice);

  User& user_;
  std::function<void(Notice)> send_;
  std::atomic<bool> has_run_ = false;
  std::mutex mutex_;
  Presence presence_ = Presence::unknown;
  std::optional<Error> last_failure_;
};

}  // namespace okstra::app
