#include "run/outside/state.hpp"

#include <algorithm>
#include <ranges>

#include "checks/worktrees.hpp"
#include "git/history.hpp"
#include "git/worktree_registry.hpp"
#include "ledger/retired_copies.hpp"
#include "run/position.hpp"
#include "util/regex.hpp"

namespace okstra::run {
namespace {

/// A specops task folder also holds the user's plan and its companions.
bool is_written_by_okstra(const std::string& path) {
  static const Regex names(
      R"((?s)(.*/)?((\.okstra|\.project-docs/okstra)/(tasks|context)(/.*)?|\.okstra-[\d-]+\.tmp|)"
      R"(\.specops/(session-progress\.md|[^/]+/()"
      R"((dispatch|handoffs|instruction-set|pull-requests|reviews|runs)(/.*)?|auto-state\.md|)"
      R"(dispatch-log\.md|metrics\.jsonl|run-all\.log|task-manifest\.json))))");
  return names.matches_whole(path);
}

/// Reads each task's log once.
class StageUses {
 public:
  explicit StageUses(const Session& session) : session_(session) {}

  /// Nothing while okstra or one of its workers is at work in the stage.
  std::optional<Use> use_of(const ledger::StageName& name) {
    const auto& progress = progress_of(name);
    if (progress.status != ledger::Status::started || progress.holder.is_elsewhere()) {
      return Use::idle_stage;
    }
    if (progress.prepared && progress.start.driver == ledger::Driver::person) {
      return Use::held_stage;
    }
    const bool has_stopped =
        progress.prepared && Lock::try_acquire(driving_lock(task_of(name), name.stage));
    return has_stopped ? std::optional(Use::idle_stage) : std::nullopt;
  }

  std::string turn_of(const ledger::StageName& name) {
    const auto& progress = progress_of(name);
    const bool is_started = progress.status == ledger::Status::started;
    return fmt::format("{} {} {}", static_cast<int>(progress.status), progress.holder.since,
                       is_started ? attempts_on(state_of(name), name.stage).size() : 0);
  }

 private:
  [[nodiscard]] Task task_of(const ledger::StageName& name) const {
    return name.task == session_.task.key()
               ? session_.task
               : Task(session_.workspace.location().common_dir, name.task);
  }

  const TaskState& state_of(const ledger::StageName& name) {
    const auto [known, is_new] = states_.try_emplace(name.task.text());
    try {
      if (is_new) {
        known->second = task_of(name).load();
      }
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): no run drives a damaged task
    }
    return known->second;
  }

  const ledger::Progress& progress_of(const ledger::StageName& name) {
    static const ledger::Progress unknown;
    const auto& state = state_of(name);
    return state.find(name.stage) == nullptr ? unknown : state.progress(name.stage);
  }

  const Session& session_;
  std::map<std::string, TaskState> states_;
};

/// Fills in what is known of each worktree without looking into it.
void list_checkouts(Session& session, const Path& own_folder, const OutsideState& earlier,
                    OutsideState& state) {
  StageUses stages(session);
  for (const auto& [top, checkout] : earlier.checkouts) {
    if (checkout.stage) {
      state.turns[top] = stages.turn_of(*checkout.stage);
    }
  }
  for (const auto& worktree : git::registered_worktrees(session.workspace.git())) {
    const auto mark = ledger::marked_stage(worktree.git_dir);
    const auto use = mark ? stages.use_of(*mark) : Use::users_own;
    if (!use || (!mark && is_within(worktree.path, own_folder))) {
      state.driven_branches.insert(worktree.branch);
      state.turns.erase(worktree.path);
    } else if (git::is_usable(worktree)) {
      state.checkouts[worktree.path] = {*use, mark};
      state.turns[worktree.path] = mark ? stages.turn_of(*mark) : "";
    }
  }
}

PathFilter okstras_paths_in(const Path& top, const Path& own_folder) {
  std::vector<Path> busy{own_folder, fs::weakly_canonical(fs::temp_directory_path())};
  std::erase_if(
      busy, [&](const Path& folder) { return is_within(top, folder) || !is_within(folder, top); });
  return [top, busy](const std::string& path) {
    return is_written_by_okstra(path) || std::ranges::any_of(busy, [&](const Path& folder) {
             return is_within(top / path, folder);
           });
  };
}

/// There may be hundreds of idle stages. So git reads one when it is first seen or its known files
/// have changed, and otherwise one a look, in turn. They share one allowance for copies.
void read_checkouts(Session& session, const OutsideState& earlier, OutsideState& state) {
  const auto own_folder =
      checks::worktree_home(session.workspace, session.task).parent_path().parent_path();
  list_checkouts(session, own_folder, earlier, state);
  const auto idle_count = static_cast<std::size_t>(std::ranges::count(
      std::views::values(state.checkouts), Use::idle_stage, &WatchedCheckout::use));
  std::size_t idle_seen = 0;
  auto idle_room = ledger::most_retired_bytes;
  std::vector<Path> broken;
  for (auto& [top, checkout] : state.checkouts) {
    const auto known = earlier.checkouts.find(top);
    const bool is_known =
        known != earlier.checkouts.end() && earlier.turns.at(top) == state.turns.at(top);
    const bool is_idle = checkout.use == Use::idle_stage;
    const bool is_due = !is_idle || idle_seen++ == state.look % idle_count;
    if (is_known) {
      checkout.state = known->second.state;
    }
    if (is_known && !is_due && !has_touched_files(top, checkout.state)) {
      for (const auto& file : std::views::values(checkout.state.files)) {
        idle_room -= std::min<std::size_t>(idle_room, file.copy ? file.size : 0);
      }
      continue;
    }
    try {
      auto own_room = ledger::most_retired_bytes;
      checkout.state =
          read_checkout(session.workspace.git().at(top), checkout.state,
                        okstras_paths_in(top, own_folder), is_idle ? idle_room : own_room);
    } catch (const Error&) {
      // One that was broken all along, or that `clean` is removing, must not stop the watch.
      if (is_known && !is_idle) {
        throw;
      }
      broken.push_back(top);
    }
  }
  std::erase_if(state.checkouts, [&](const auto& entry) { return contains(broken, entry.first); });
}

void read_stashes(const Git& git, const OutsideState& earlier,
                  const std::optional<std::string>& own_branch, OutsideState& state) {
  static const Regex on_stage_branch("(WIP on|On) (okstra/|[^ ]+/stage-[^ /]+:).*");
  for (const auto& [id, subject] : git::reflog(git, "refs/stash")) {
    const bool is_passing = own_branch && on_stage_branch.matches_whole(subject) &&
                            subject.find(' ' + *own_branch + ':') == std::string::npos;
    // lint-staged has a stash for as long as another stage's commit takes.
    if (earlier.stashes.contains(id) ||
        (!is_passing && !subject.ends_with("lint-staged automatic backup"))) {
      state.stashes.emplace(id, subject);
    }
  }
}

}  // namespace

Path driving_lock(const Task& task, const std::string& stage) {
  return task.lock_path("driving-" + stage);
}

OutsideState read_outside(Session& session, const OutsideState& earlier,
                          const std::optional<std::string>& own_branch) {
  const auto& git = session.workspace.git();
  OutsideState state{.look = earlier.look + 1,
                     .settings = read_settings(git.location().common_dir, earlier.settings)};
  read_checkouts(session, earlier, state);
  state.refs = session.workspace.repository().local_refs();
  if (state.refs.erase("refs/stash") != 0) {
    read_stashes(git, earlier, own_branch, state);
  }
  return state;
}

}  // namespace okstra::run
