#include "ledger/task.hpp"

#include <mutex>
#include <utility>

#include <fmt/format.h>

#include "ledger/log.hpp"
#include "ledger/snapshot.hpp"

namespace okstra::ledger {
namespace {

Path tasks_dir(const Path& common_dir) {
  return common_dir / "okstra" / "tasks";
}

}  // namespace

/// The replay of a log's first bytes, so that a long command parses each row once. It is keyed by
/// those bytes: a log that was rewritten is replayed anew. Any thread may use it.
class LogCache {
 public:
  /// What the task's log says now.
  TaskState load(const Task& task) {
    const std::scoped_lock lock(mutex_);
    const auto bytes = read_if_present(task.log_path()).value_or("");
    const auto lines = whole_lines(bytes);
    // Until the replay is through, the state is not that of any bytes.
    const auto known = std::exchange(known_, "");
    if (known.empty() || !lines.starts_with(known) || !replay_rest(lines.substr(known.size()))) {
      state_ = task.replay(parse_rows(lines, task.log_path()));
    }
    known_ = lines;
    return state_;
  }

 private:
  /// False if the rest has to be folded together with all that came before it.
  bool replay_rest(std::string_view rest) try {
    for (auto& row : parse_rows(rest, {})) {
      if (needs_whole_replay(row)) {
        return false;
      }
      replay_next_row(state_, std::move(row));
    }
    return true;
  } catch (const Error&) {
    return false;  // The whole replay meets it again, and knows the number of the line.
  }

  std::mutex mutex_;
  std::string known_;  ///< Whole lines.
  TaskState state_;
};

Task::Task(Path common_dir, TaskKey key)
    : common_dir_(std::move(common_dir)),
      key_(std::move(key)),
      state_dir_(tasks_dir(common_dir_) / key_.text()) {}

Path Task::snapshot_dir(std::string_view hash) const {
  return state_dir_ / "snapshots" / hash;
}

Path Task::lock_path(std::string_view name) const {
  return state_dir_ / "locks" / name;
}

Path Task::output_path(std::string_view name) const {
  return state_dir_ / "logs" / fmt::format("{}.log", name);
}

Branches Task::branches() const {
  const auto log = read_if_present(log_path()).value_or("");
  std::string naming;
  for (auto rest = whole_lines(log); !rest.empty();) {
    if (const auto line = take_line(rest);
        line.find("\"branch_prefix\"") != std::string_view::npos) {
      naming.append(line).push_back('\n');
    }
  }
  return branches(parse_rows(naming, log_path()));
}

Branches Task::branches(const std::vector<LogRow>& rows) const {
  Branches named{std::string(default_branch_prefix), key_};
  for (const auto& row : rows) {
    if (const auto* approval = std::get_if<Approved>(&row.event);
        approval != nullptr && !approval->branch_prefix.empty()) {
      named.prefix = approval->branch_prefix;
    }
  }
  return named;
}

bool Task::exists() const {
  std::error_code unknown;
  const auto size = fs::file_size(log_path(), unknown);
  return unknown ? fs::exists(log_path()) : size > 0;
}

Error Task::lost_log() const {
  return refusal("the log of '{}' is missing or empty: '{}'", key_.text(), log_path().native())
      .hint("restore it from a backup; in a team, `git okstra sync` fetches it")
      .hint("to forget the task instead, move the folder of that file out of the repository");
}

Task Task::with_log_cache() const {
  auto copy = *this;
  copy.memory_ = std::make_shared<LogCache>();
  return copy;
}

TaskState Task::load() const {
  if (memory_) {
    return memory_->load(*this);
  }
  return replay(parse_rows(read_if_present(log_path()).value_or(""), log_path()));
}

TaskState Task::replay(std::vector<LogRow> rows) const {
  return replay_rows(std::move(rows),
                     [&](const Approved& approval) { return approved_plan(*this, approval); });
}

std::string Task::origin_of(const Path& top) const {
  return is_within(common_dir_, top) ? top.lexically_relative(common_dir_) : top;
}

Path Task::locate(const std::string& origin) const {
  const auto path = (common_dir_ / origin).lexically_normal();
  return path.has_filename() ? path : path.parent_path();
}

Path Task::task_dir(const TaskState& state) const {
  return locate(state.created.origin) / state.created.task_dir;
}

bool Task::is_specops(const TaskState& state) const {
  return task_dir(state).parent_path().filename() == ".specops";
}

bool is_work_branch(const Path& common_dir, std::string_view branch) {
  const auto found = branches_around(branch);
  if (found && found->prefix != default_branch_prefix) {
    const auto own = Task(common_dir, found->task).branches();
    if (found == own || found == own.handed_off()) {
      return found == own;
    }
  }
  return branch.starts_with(fmt::format("{}/", default_branch_prefix));
}

std::vector<Task> all_tasks(const Path& common_dir) {
  std::vector<Task> tasks;
  for (const auto& group : list_directory(tasks_dir(common_dir))) {
    for (const auto& folder : list_directory(group)) {
      const auto key = TaskKey::try_parse((group.filename() / folder.filename()).native());
      if (key && !tasks.emplace_back(common_dir, *key).exists()) {
        tasks.pop_back();
      }
    }
  }
  return tasks;
}

}  // namespace okstra::ledger
