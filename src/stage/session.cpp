#include "stage/session.hpp"

#include "ledger/snapshot.hpp"
#include "team/remote.hpp"

namespace okstra::stage {

bool Session::is_shared() {
  return team::Remote::configured(workspace).has_value();
}

void Session::share() try {
  team::exchange_rows(workspace, task);
} catch (const team::RemoteError& error) {
  user->warn(error.message + "; going on with what this clone knows, until `git okstra sync`");
}

checks::CommandEnv Session::command_env(const TaskState& state, const Git& worktree,
                                        std::string_view stage) {
  ledger::require_consent(task, state.approved());
  return checks::make_command_env(workspace, task, state.plan, worktree, stage, author);
}

const CommitStyle& Session::commit_style() {
  if (!known_style) {
    const auto approval = task.load().approved();
    known_style =
        CommitStyle::of(workspace.git(), approval.base, {task.key().text(), approval.base_branch});
  }
  return *known_style;
}

std::string Session::merge_message(std::string_view subject, const std::string& body) {
  // Rules for messages pass over git's own "Merge ...", so that changes only for a ticket or label.
  const auto styled = commit_style().subject(subject, Change::upkeep);
  const bool is_bare = ascii_lower(styled).starts_with(ascii_lower(subject));
  return signed_off(
      workspace, (is_bare ? std::string(subject) : styled) + (body.empty() ? "" : "\n\n" + body));
}

void forbid_to_workers(const Host& host, std::string_view deed) {
  if (!host.variable("OKSTRA_ROLE").empty()) {
    throw refusal("a worker may not {}", deed)
        .hint("say what you need in your answer, and a person or okstra will decide");
  }
}

std::optional<Lock> try_hold_stage(const Task& task, std::string_view stage) {
  return Lock::try_acquire(task.lock_path(fmt::format("stage-{}", stage)));
}

Lock hold_stage(const Task& task, std::string_view stage) {
  if (auto lock = try_hold_stage(task, stage)) {
    return std::move(*lock);
  }
  throw refusal("another git okstra is working on stage {} right now", stage)
      .hint("let it finish, or stop it first");
}

}  // namespace okstra::stage
