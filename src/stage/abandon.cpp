#include "stage/abandon.hpp"

#include "checks/checkout.hpp"
#include "checks/pool.hpp"
#include "checks/worktrees.hpp"
#include "gate/stage_commits.hpp"
#include "gate/trailers.hpp"
#include "git/history.hpp"
#include "git/make_commit.hpp"
#include "git/operation.hpp"
#include "ledger/request_branches.hpp"
#include "ledger/result.hpp"
#include "ledger/retired_copies.hpp"
#include "stage/discard.hpp"
#include "stage/preserve_work.hpp"
#include "stage/result_branch.hpp"
#include "stage/verify.hpp"
#include "util/clock.hpp"
#include "util/job.hpp"
#include "util/signals.hpp"

namespace okstra::stage {
namespace {

/// This clone's branches of the result and of pull requests.
Strings branches_beside_stages(Session& session, const TaskState& state) {
  Strings names{session.task.branches().result()};
  for (const auto& branch : ledger::request_branches(state)) {
    // A branch of that name that was not built on okstra's is the user's own.
    auto& repository = session.workspace.repository();
    const auto tip = session.workspace.branch_tip(branch.name);
    if (branch.is_local && !tip.empty() && std::ranges::any_of(branch.tips, [&](const Oid& made) {
          return repository.find_commit(made) && repository.is_ancestor(made, tip);
        })) {
      names.push_back(branch.name);
    }
  }
  return names;
}

/// The refs of done stages' heads and of rewritten commits.
std::vector<git::Ref> pinned_work(Session& session) {
  const auto folder_of = [](const std::string& ref) { return ref.substr(0, ref.rfind('/') + 1); };
  auto& repository = session.workspace.repository();
  auto refs = repository.refs(folder_of(session.task.key().pinned_head("")));
  append(refs, repository.refs(folder_of(session.task.key().pinned_copy(""))));
  return refs;
}

ledger::Abandoned row_of_abandonment(Session& session, const TaskState& state) {
  if (!state.approval) {
    return {};
  }
  auto& workspace = session.workspace;
  const auto branches =
      workspace.repository().refs(git::branch_ref(session.task.branches().named("")));
  std::set<Oid> commits;
  for (const auto& [commit, stage] :
       gate::stages_by_commit(workspace, session.task, state, branches)) {
    commits.insert(commit);
  }
  for (const auto& [id, progress] : state.progress_by_id) {
    for (const auto& round : progress.earlier_rounds) {
      commits.insert(round.commits.begin(), round.commits.end());
    }
    if (!progress.done.commits.empty()) {
      commits.insert(progress.head());
    }
  }
  const auto result = latest_result(session, state);
  return {{commits.begin(), commits.end()}, is_verified(state, result) ? result : ""};
}

/// All of the task's locks, or nothing if a command holds one. Holding some would stall it.
std::optional<std::vector<Lock>> try_lock_task(const Task& task) {
  std::vector<Lock> locks;
  for (const auto& path : list_directory(task.lock_path(""))) {
    if (path.filename() != "log") {
      auto lock = Lock::try_acquire(path);
      if (!lock) {
        return std::nullopt;
      }
      locks.push_back(std::move(*lock));
    }
  }
  return locks;
}

/// A run gets no signal. It loses its workers, reads the log, and ends.
std::vector<Lock> stop_work(Session& session, const TaskState& state) {
  constexpr auto patience = std::chrono::seconds(30);
  const auto home = fs::weakly_canonical(checks::worktree_home(session.workspace, session.task));
  for (const Stopwatch waited; waited.elapsed() < patience;) {
    auto locks = try_lock_task(session.task);
    Strings jobs = mapped(state.all<ledger::Started>(), &ledger::Started::worktree);
    for (const auto& worktree : session.workspace.repository().worktrees()) {
      if (worktree.path.parent_path() == home) {
        jobs.push_back(worktree.path);
      }
    }
    for (const auto& job : std::set(jobs.begin(), jobs.end())) {
      end_job(job);
    }
    if (locks) {
      return std::move(*locks);
    }
    sleep_unless_interrupted(std::chrono::milliseconds(100));
  }
  throw refusal("task '{}' is abandoned, but another git okstra is still working on it",
                session.task.key().text())
      .hint("stop that, and repeat this command");
}

/// Removes what this clone has of the task. Each piece is noted, then retired, and only then goes.
class Remover {
 public:
  Remover(Session& session, const TaskState& state)
      : session_(session),
        workspace_(session.workspace),
        state_(state),
        remnants_(ledger::read_remnants(session.task)) {}

  std::vector<ledger::Remnant> run() {
    checks::sweep_checkouts(workspace_, session_.task, /*dry_run=*/false);
    for (const auto& id : stages_of_all_plans(state_)) {
      const auto branch = session_.task.branches().stage(id);
      keep_branch(branch);
      if (const auto path = worktree_of_stage(session_, id)) {
        remove_with_work("stage " + id, *path);
      }
      remove_branch(branch);
    }
    for (const auto& path : checks::pool_of(workspace_, session_.task)) {
      remove_with_work(path.filename(), path);
    }
    for (const auto& branch : branches_beside_stages(session_, state_)) {
      keep_branch(branch);
      remove_branch(branch);
    }
    remove_pins();
    return remnants_.kept;
  }

 private:
  void keep(ledger::Remnant remnant) {
    const auto is_noted = [&](const ledger::Remnant& other) {
      return other.commit == remnant.commit && other.what == remnant.what;
    };
    if (std::ranges::none_of(remnants_.kept, is_noted)) {
      remnant.is_shared = workspace_.repository().find_commit(remnant.ref()).has_value();
      remnants_.kept.push_back(remnant);
      ledger::write_remnants(session_.task, remnants_);
    }
    ledger::retire_commit(workspace_.git(), remnant.commit);
  }

  void keep_commits(std::string what, const Oid& tip, std::string_view name) {
    auto branch = fmt::format("abandoned/{}-{}", session_.task.key().id(), name);
    if (std::ranges::any_of(remnants_.kept, [&](const ledger::Remnant& other) {
          return other.branch == branch && other.commit != tip;
        })) {
      branch += '-' + git::abbreviated(tip);
    }
    keep({std::move(what), tip, std::move(branch)});
  }

  void keep_branch(const std::string& branch) {
    if (const auto tip = workspace_.branch_tip(branch); !tip.empty()) {
      keep_commits(fmt::format("the branch '{}'", branch), tip, Path(branch).filename().native());
    }
  }

  void remove_branch(const std::string& branch) {
    if (const auto tip = workspace_.branch_tip(branch); !tip.empty()) {
      keep_branch(branch);  // Someone may have committed since.
      git::drop_ref(workspace_, git::branch_ref(branch), tip);
    }
  }

  void remove_with_work(const std::string& name, const Path& path) {
    if (const auto git = checks::find_worktree(workspace_, path)) {
      const auto work = unsaved_work(session_, *git);
      const auto keep_files = [&](std::string_view what, const Oid& commit) {
        if (!commit.empty()) {
          keep({fmt::format("{} in {}", what, name), commit});
        }
      };
      keep_files("the ignored files", ledger::commit_of_copies(*git, work.ignored));
      keep_files("what was staged",
                 work.staged.empty() ? "" : git::commit_of_files(*git, {}, work.staged));
      keep_files("the uncommitted work", ledger::commit_of_copies(*git, work.uncommitted));
      for (const auto& commit : git::commits_only_in(*git, git->location().git_dir)) {
        keep_commits("a commit on no branch in " + name, commit, git::abbreviated(commit));
      }
    }
    preserve_work(session_, path);
    checks::remove_worktree(workspace_, path);
  }

  void remove_pins() {
    for (const auto& [ref, commit] : pinned_work(session_)) {
      if (std::ranges::none_of(remnants_.kept, [&](const ledger::Remnant& kept) {
            return workspace_.repository().find_commit(kept.ref()) &&
                   workspace_.repository().is_ancestor(commit, kept.commit);
          })) {
        keep_commits("the work at " + git::abbreviated(commit), commit, git::abbreviated(commit));
      }
      git::drop_ref(workspace_, ref, commit);
    }
  }

  Session& session_;
  Workspace& workspace_;
  const TaskState& state_;
  ledger::Remnants remnants_;
};

void refuse_if_held_elsewhere(const Task& task, const TaskState& state) {
  for (const auto& id : state.ids_with(ledger::Status::started)) {
    if (const auto& holder = state.progress(id).holder; holder.is_elsewhere()) {
      throw refusal("{} is held by {}", ledger::label(state.stage(id)), holder.describe())
          .hint("if that clone will never finish it: git okstra stage release --force {} --task {}",
                id, task.key().text());
    }
  }
  for (const auto& [claim, holder] : state.claims) {
    if (holder.is_elsewhere()) {
      throw refusal("another clone is at the {}: {}", claim, holder.describe())
          .hint("let it finish or, if it never will: git okstra review --take-over --task {}",
                task.key().text());
    }
  }
}

void note_under_way(const Task& task, bool is_under_way) {
  auto remnants = ledger::read_remnants(task);
  remnants.under_way = is_under_way;
  ledger::write_remnants(task, remnants);
}

void refuse_unless_abandoned(const Task& task, const TaskState& state) {
  if (!state.abandoned) {
    throw refusal("task '{}' has been taken up again meanwhile", task.key().text());
  }
}

}  // namespace

void check_can_abandon(Session& session, const TaskState& state) {
  refuse_if_held_elsewhere(session.task, state);
  for (const auto& id : stages_of_all_plans(state)) {
    check_can_discard(session, id);
  }
  for (const auto& branch : branches_beside_stages(session, state)) {
    refuse_if_checked_out(session.workspace, branch);
  }
}

std::vector<ledger::Remnant> abandon_task(Session& session) {
  git::recover_git_operations(session.workspace.location());
  if (!session.task.load().abandoned) {
    session.transact([&](team::Transaction& transaction) {
      if (const auto& state = transaction.state(); !state.abandoned) {
        check_can_abandon(session, state);
        // Before the row, after which the task is no longer the one that a repeat would choose.
        note_under_way(session.task, /*is_under_way=*/true);
        transaction.record(row_of_abandonment(session, state));
      }
    });
  }
  const auto locks = stop_work(session, session.task.load());
  const auto transaction = session.begin();
  refuse_unless_abandoned(session.task, transaction.state());
  check_can_abandon(session, transaction.state());
  auto kept = Remover(session, transaction.state()).run();
  note_under_way(session.task, /*is_under_way=*/false);
  return kept;
}

void purge_task(Session& session) {
  const auto& task = session.task;
  auto& repository = session.workspace.repository();
  const auto transaction = session.begin();
  const auto& state = transaction.state();
  refuse_unless_abandoned(task, state);
  ledger::mark_purged(task, state.abandoned_results);

  const auto remnants = ledger::read_remnants(task).kept;
  const auto is_the_tasks = [&](const Oid& id) {
    const auto commit = repository.find_commit(id);
    const auto names = gate::stages_in_trailers(commit ? commit->message : "");
    const auto is_dropped = [&](const Oid& one) { return state.dropped_commits.contains(one); };
    return is_dropped(id) ||
           (commit && commit->parents.size() > 1 &&
            std::ranges::any_of(commit->parents, is_dropped)) ||
           std::ranges::count(state.all<ledger::Verified>(), id, &ledger::Verified::commit) > 0 ||
           std::ranges::count(names, task.key(), &ledger::StageName::task) > 0 ||
           std::ranges::any_of(remnants,
                               [&](auto& kept) { return kept.commit == id && !kept.is_shared; });
  };
  for (const auto& [ref, commit] : repository.refs("refs/okstra/")) {
    if (ref == task.key().pinned_base() || ref == task.key().state_ref() ||
        (ref.starts_with(ledger::retired_prefix) && is_the_tasks(commit))) {
      git::drop_ref(session.workspace, ref, commit);
    }
  }
  // While there is a log, the command can be repeated.
  for (const auto& path : list_directory(task.state_dir())) {
    if (path != task.log_path() && path.filename() != "locks") {
      fs::remove_all(path);
    }
  }
  fs::remove_all(task.state_dir());
}

}  // namespace okstra::stage
