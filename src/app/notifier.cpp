#include "app/notifier.hpp"

#include <unistd.h>

#include "app/workers.hpp"
#include "text/json.hpp"
#include "util/signals.hpp"

namespace okstra::app {
namespace {

constexpr std::chrono::seconds notify_time_limit{5};

std::string notice_as_json(const Notice& notice) {
  return text::to_json(text::versioned({{"event", notice.needs_person ? "stopped" : "finished"},
                                        {"task", notice.task},
                                        {"outcome", notice.outcome},
                                        {"message", notice.message},
                                        {"hints", notice.hints},
                                        {"next", notice.next.empty() ? Value() : notice.next}}));
}

std::string outcome_of(const Error& error) {
  if (const auto* failure = dynamic_cast<const RunFailure*>(&error);
      failure != nullptr && !failure->hard_gate.empty()) {
    return "hard-gate";
  }
  if (error.kind == ErrorKind::worker) {
    return "blocked";
  }
  return error.exit() == Exit::decision ? "decision" : "error";
}

}  // namespace

std::optional<std::string> deliver(const Host& host, const Path& directory,
                                   const std::string& command, const Notice& notice) try {
  // With no pipe of ours to write to, it may print any amount, and its children may outlive us.
  const auto result = host.run({.arguments = shell_arguments("exec >/dev/null 2>&1\n" + command),
                                .directory = directory,
                                .input = notice_as_json(notice) + '\n',
                                .time_limit = notify_time_limit,
                                .job = fmt::format("notify {} {}", ::getpid(), notice.outcome)});
  return result.ok() ? std::nullopt : std::optional(result.describe());
} catch (const Error& error) {
  return "did not start: " + error.message;
} catch (const Interrupted&) {
  // If anything is left to do, the signal is met again there.
  return "was interrupted";
}

void Notifier::emit(const events::Event& event) {
  user_.emit(event);
  if (std::holds_alternative<events::RunStarted>(event)) {
    has_run_ = true;
  }
  const std::scoped_lock lock(mutex_);
  if (std::holds_alternative<events::RunStarted>(event) ||
      std::holds_alternative<events::StepStarted>(event)) {
    presence_ = Presence::away;
    last_failure_.reset();
  } else if (const auto* failure = std::get_if<events::Failure>(&event)) {
    last_failure_ = failure->error;
  }
}

std::optional<std::string> Notifier::ask(std::string_view question, std::string_view recommended) {
  if (!can_answer()) {
    return std::nullopt;
  }
  std::unique_lock lock(mutex_);
  const bool is_away = std::exchange(presence_, Presence::present) == Presence::away;
  lock.unlock();
  if (is_away) {
    send_({.needs_person = true, .outcome = "question", .message = std::string(question)});
  }
  return user_.ask(question, recommended);
}

void Notifier::end(Exit exit) {
  if (exit == Exit::done) {
    send_({});
    return;
  }
  const auto cause = last_failure_.value_or(refusal("the task needs a person"));
  stop({.outcome = exit == Exit::decision ? "decision" : "failed",
        .message = cause.message,
        .hints = cause.hints});
}

void Notifier::fail(const Error& error) {
  stop({.outcome = outcome_of(error), .message = error.message, .hints = error.hints});
}

void Notifier::stop(Notice notice) {
  if (presence_ != Presence::present) {
    notice.needs_person = true;
    send_(std::move(notice));
  }
}

}  // namespace okstra::app
