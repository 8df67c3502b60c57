#include "stage/preserve_work.hpp"

#include "checks/worktree_reset.hpp"
#include "checks/worktrees.hpp"
#include "git/history.hpp"
#include "git/index.hpp"
#include "git/submodules.hpp"
#include "git/worktree_registry.hpp"
#include "ledger/retired_copies.hpp"
#include "util/clock.hpp"
#include "util/path_names.hpp"

namespace okstra::stage {

std::optional<git::FileCopies> ignored_work(const Git& git, const Path& origin) {
  return checks::hand_made_among(git, git::ignored_paths(git), origin);
}

void retire_earlier_work(Session& session, const TaskState& state, const Stage& stage,
                         const Git& git) {
  const auto& progress = state.progress(stage.id);
  const auto& top = git.location().top;
  const auto say = [&](std::string_view what, const std::string& where) {
    if (!where.empty()) {
      session.user->tell(fmt::format("a worker takes over {}; a copy of {} is {}",
                                     ledger::label(stage), what, where));
    }
  };
  const auto keep = [&](std::string_view what, const std::optional<git::FileCopies>& files) {
    if (files) {
      say(what, ledger::retire_files(git, *files));
    } else {
      session.user->warn(fmt::format("a worker takes over {}; {} is too much to keep a copy of",
                                     ledger::label(stage), what));
    }
  };
  const auto tip = session.workspace.branch_tip(progress.start.branch);
  if (!tip.empty() && !session.workspace.repository().is_ancestor(tip, progress.start.base)) {
    say("its branch", "kept as " + ledger::retire_commit(git, tip));
  }
  const auto uncommitted = git::uncommitted_paths(git);
  keep("its uncommitted work", ledger::copies_to_retire(top, uncommitted));
  say("what is staged", ledger::retire_blobs(git, git::only_in_index(git, uncommitted)));
  keep("what git ignores there", ignored_work(git, session.task.locate(state.approved().origin)));
}

void preserve_work(Session& session, const Path& path) {
  auto& workspace = session.workspace;
  for (const auto& worktree : checks::entries_at(workspace, path)) {
    const auto commits = git::commits_only_in(workspace.git(), worktree.git_dir);
    for (const auto& commit :
         commits.empty() ? commits : workspace.repository().independent_commits(commits)) {
      session.user->warn(fmt::format("only '{}' held the commit {}; it is kept as {}",
                                     path.native(), git::abbreviated(commit),
                                     ledger::retire_commit(workspace.git(), commit)));
    }
    if (!git::unpublished_submodules(workspace.git(), worktree.path, worktree.git_dir).empty()) {
      const auto folder = set_aside_folder(session.task, path) / "modules";
      git::move_submodules_out(workspace.git(), worktree.git_dir, folder);
      session.user->warn(
          fmt::format("a submodule of '{}' has commits that its remote may lack; its repository is "
                      "kept in '{}'",
                      path.native(), folder.native()));
    }
  }
}

Path set_aside_folder(const Task& task, const Path& worktree) {
  const auto name = fmt::format("{}-{}", worktree.filename().native(), timestamp());
  auto folder = task.state_dir() / "set-aside" / name;
  while (is_present(folder)) {
    folder += "+";
  }
  return folder;
}

}  // namespace okstra::stage
