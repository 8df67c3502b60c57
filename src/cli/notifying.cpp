#include "cli/notifying.hpp"

#include "app/notifier.hpp"
#include "git/settings.hpp"
#include "util/signals.hpp"

namespace okstra::cli {
namespace {

/// Such a command is watched to its end, unless it turns out to need workers.
bool is_usually_quick(const Command& command) {
  return contains(Strings{"review", "handoff"}, command.name);
}

bool notifies(const Command& command, const Call& call) {
  return (contains(Strings{"run", "do", "fix", "update"}, command.name) ||
          is_usually_quick(command)) &&
         !call.given.contains("--render-only");
}

/// Empty outside a repository too, which the command itself will complain of.
std::string notify_command(const Call& call) try {
  return std::string(trim(git::setting_text(call.context.settings(), Setting::notify)));
} catch (const Error&) {
  return "";
}

/// Adds what is next and, for a command that went well, how the task stands.
void add_standing(app::Notice& notice, const Git& git, const Task& task) {
  Workspace workspace(git);
  const auto status = app::read_status(workspace, task);
  if (notice.outcome != "question") {
    notice.next = view::command_line(status.next);
  }
  if (!notice.outcome.empty()) {
    return;
  }
  const auto& state = status.state;
  const auto is_yours = [&](const std::string& id) {
    const auto& progress = state.progress(id);
    return (progress.fix || progress.is_task_fix()) && !progress.holder.is_elsewhere() &&
           progress.start.driver == ledger::Driver::person;
  };
  if (const auto yours = filtered(state.ids_with(ledger::Status::started), is_yours);
      !yours.empty()) {
    notice.needs_person = true;
    notice.outcome = "decision";
    notice.message = ledger::label(state.stage(yours.front())) + " is yours to do";
  } else if (status.verified) {
    notice.outcome = "verified";
    notice.message = "VERIFY: PASS";
  } else {
    notice.outcome = "done";
    notice.message = "what was asked for is done, and the task is not verified yet";
  }
}

void send_notice(const Call& call, const std::string& command, const Task& task,
                 app::Notice notice) {
  const auto& git = call.context.git();
  notice.task = task.key().text();
  try {
    add_standing(notice, git, task);
  } catch (const std::exception&) {
    // Whatever stopped the command may keep the task from being read, too.
    notice.outcome = notice.outcome.empty() ? "done" : notice.outcome;
  }
  if (const auto fault = app::deliver(git.host(), git.location().top, command, notice)) {
    call.terminal.warn(fmt::format("the command in 'okstra.notify' {}: {}", *fault, command));
  }
}

}  // namespace

Exit run_and_notify(const Command& command, const Call& call) {
  const auto notify = notifies(command, call) ? notify_command(call) : "";
  if (notify.empty()) {
    return command.run(call);
  }
  std::optional<app::Context> context;
  app::Notifier notifier(call.terminal, [&](app::Notice notice) {
    if (const auto& task = context->task_in_hand();
        task && (notifier.has_run() || !is_usually_quick(command))) {
      send_notice(call, notify, *task, std::move(notice));
    }
  });
  context.emplace(call.context.host(), notifier, call.context.project_root());
  view::Printer out(
      notifier, [&](std::string_view text) { call.terminal.write(text); }, call.out.is_json());
  try {
    const auto exit = command.run({*context, out, call.terminal, call.given});
    notifier.end(exit);
    return exit;
  } catch (const Error& error) {
    notifier.fail(error);
    throw;
  } catch (const Interrupted&) {
    throw;  // Whoever did that knows of it.
  } catch (const std::exception& failure) {
    notifier.fail({ErrorKind::environment, failure.what()});
    throw;
  }
}

}  // namespace okstra::cli
