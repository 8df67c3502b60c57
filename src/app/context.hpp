#pragma once

#include "stage/session.hpp"

namespace okstra::app {

/// All that a workflow has of the world. Each function of this folder takes one, and a request.
class Context {
 public:
  /// With no `project_root`, the repository is the one around the current folder.
  Context(Host host, User& user, Path project_root = {})
      : host_(std::move(host)), user_(&user), project_root_(std::move(project_root)) {}

  [[nodiscard]] const Host& host() const { return host_; }
  [[nodiscard]] User& user() const { return *user_; }
  [[nodiscard]] const Path& project_root() const { return project_root_; }

  /// Opened on first use, since some commands need no repository.
  Workspace& workspace();
  const Git& git() { return workspace().git(); }
  const Config& settings() { return workspace().config(); }

  /// A relative path that is not there falls back to the project's root.
  [[nodiscard]] Path locate(const Path& file) const;

  /// The task with that key or, with none, the one that the circumstances select.
  Task task(const std::string& key);
  Session session(Task task);
  Session session_of(const std::string& key) { return session(task(key)); }

  /// That of the latest session.
  [[nodiscard]] const std::optional<Task>& task_in_hand() const { return task_in_hand_; }

  /// A line for each `okstra.*` setting that is bad or has no effect.
  Strings setting_problems();
  /// For a command that starts work.
  void warn_of_settings();

  /// Puts back the gates that another tool or a move of the repository switched off, and says so.
  void restore_gates(const Git& worktree) const;
  /// Warns if the gates were installed and do not run. It writes nothing.
  void warn_of_lapsed_gates();
  /// For a command that starts work: it also warns where they were never installed.
  void warn_unless_gates_run(const Git& worktree) const;
  /// Restores the gates here, and warns if they still do not run.
  void ensure_gates();

 private:
  Host host_;
  User* user_;
  Path project_root_;
  std::optional<Workspace> workspace_;
  std::optional<Task> task_in_hand_;
};

/// For a workflow that needs no more than a task, which may be left to the circumstances.
struct TaskRequest {
  std::string task;
};

}  // namespace okstra::app
