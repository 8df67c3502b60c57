#include "checks/worktrees.hpp"

#include <set>

#include "contracts/project.hpp"
#include "git/filter_state.hpp"
#include "git/ignored_files.hpp"
#include "git/index.hpp"
#include "git/operation.hpp"
#include "git/settings.hpp"
#include "git/submodules.hpp"
#include "git/worktree_registry.hpp"
#include "ledger/snapshot.hpp"
#include "plan/plan_extras.hpp"
#include "plan/read.hpp"
#include "util/folder_removal.hpp"
#include "util/hash.hpp"

namespace okstra::checks {
namespace {

Path worktree_root(Workspace& workspace, const Path& main_top) {
  const auto home = workspace.host().variable("HOME");
  if (const auto root = git::setting_text(workspace.config(), Setting::worktree_root);
      !root.empty()) {
    return root.starts_with("~/") ? Path(home) / root.substr(2) : main_top / root;
  }
  if (const auto okstra_home = workspace.host().variable("OKSTRA_HOME"); !okstra_home.empty()) {
    return fs::absolute(okstra_home) / "worktrees";
  }
  if (home.empty()) {
    throw misuse("there is no place for worktrees: HOME is not set")
        .blaming(ErrorKind::environment)
        .hint("set OKSTRA_HOME");
  }
  return Path(home) / ".okstra" / "worktrees";
}

void forget_worktree_at(Workspace& workspace, const Path& path) {
  for (const auto& worktree : entries_at(workspace, path)) {
    workspace.repository().forget_worktree(worktree);
  }
}

/// Adding worktrees at the same moment fails now and then, in git and in libgit2 alike.
Lock lock_worktrees(const Workspace& workspace) {
  return Lock::acquire(workspace.location().common_dir / "okstra" / "worktrees.lock");
}

}  // namespace

Path worktree_home(Workspace& workspace, const Task& task) {
  return fs::weakly_canonical(worktrees_of_project(workspace) / task.key().text());
}

Path worktrees_of_project(Workspace& workspace) {
  const auto& common_dir = workspace.location().common_dir;
  const auto main_top = common_dir.filename() == ".git" ? common_dir.parent_path() : common_dir;
  const auto id = contracts::read_project(files_on_disk(main_top)).id;
  // The hash keeps two clones of one project apart.
  const auto project =
      fmt::format("{}-{}", ledger::key_part_from(id.empty() ? main_top.stem().native() : id),
                  sha256(common_dir.native()).substr(0, 8));
  return fs::weakly_canonical(worktree_root(workspace, main_top) / project);
}

Git add_worktree(Workspace& workspace, const Path& path, const std::string& branch,
                 const Oid& commit) {
  try {
    make_directories(path.parent_path());
  } catch (Error& error) {
    throw std::move(error).hint("choose another place with: git config okstra.worktreeRoot FOLDER");
  }
  const auto lock = lock_worktrees(workspace);
  // An entry that still leads to this folder would pass it for a worktree, whatever it holds now.
  if (fs::exists(path)) {
    forget_worktree_at(workspace, path);
  }
  const git::GitOperation operation(workspace.git(), {});
  git::open_repository(operation.git(), workspace.config())->add_worktree(path, branch, commit);
  return workspace.git().at(path);
}

HookChanges fill_worktree(Workspace& workspace, const Path& origin, const Git& worktree,
                          const Strings& copies) {
  // Without an index no one has had this worktree yet, so the lock is that of its killed maker.
  if (!fs::exists(worktree.index_file())) {
    fs::remove(worktree.location().git_dir / "HEAD.lock");
  }
  const auto source = origin == workspace.location().top
                          ? workspace.git()
                          : git::repository_at(workspace.host(), origin).value_or(workspace.git());
  for (const auto& git_dir : {source.location().common_dir, source.location().git_dir}) {
    git::link_filter_state(workspace.config(), git_dir, worktree);
  }
  git::check_out(git::GitOperation(worktree, {worktree.index_file().native() + ".lock"}).git());
  auto changes = run_checkout_hook(workspace, source, worktree);
  if (fs::exists(origin / ".worktreeinclude")) {
    git::copy_included_files(source, worktree.location().top);
  }
  copy_to_worktree(copies, origin, worktree);
  return changes;
}

std::vector<git::Worktree> entries_at(Workspace& workspace, const Path& path) {
  // A folder above it may have become a link since the log noted the path.
  const auto real = fs::weakly_canonical(path);
  if (auto own = git::worktree_made_at(workspace.git(), real)) {
    return {std::move(*own)};
  }
  return filtered(workspace.repository().worktrees(),
                  [&](const auto& entry) { return entry.path == real; });
}

std::optional<Git> find_worktree(Workspace& workspace, const Path& path) {
  if (path.empty() || !fs::exists(path / ".git")) {
    return std::nullopt;
  }
  auto git = git::repository_at(workspace.host(), path);
  // Only a broken link is repaired: a copy of a repository must not take the original's worktrees.
  if (!git && workspace.repair_worktrees()) {
    git = git::repository_at(workspace.host(), path);
  }
  if (!git || git->location().common_dir != workspace.location().common_dir) {
    return std::nullopt;
  }
  git::relink_submodules(*git);
  return git;
}

bool is_cut_off(const Path& worktree) {
  const auto link = git::git_dir_link(worktree);
  return link && !fs::exists(worktree / *link);
}

void remove_worktree(Workspace& workspace, const Path& path) {
  // Half a deletion must not look like a worktree with deleted files.
  const auto doomed = path.parent_path() / fmt::format(".{}.removed", path.filename().native());
  fs::remove_all(doomed);
  if (fs::exists(path)) {
    fs::rename(path, doomed);
  }
  remove_large_folder(doomed);
  const auto lock = lock_worktrees(workspace);
  forget_worktree_at(workspace, path);
}

int reserve_ports(Workspace& workspace, const Git& worktree) {
  // Below the range that Linux hands out by itself.
  constexpr int lowest = 20'000;
  constexpr int blocks = 1'270;
  constexpr int block_size = 10;
  const auto port_of = [](const Path& git_dir) {
    return static_cast<int>(
        parse_integer(read_if_present(git_dir / "okstra-port").value_or("")).value_or(0));
  };
  if (const auto port = port_of(worktree.location().git_dir); port != 0) {
    return port;
  }
  const auto lock = lock_worktrees(workspace);
  const auto& common_dir = workspace.location().common_dir;
  std::set<int> taken;
  for (const auto& git_dir : list_directory(common_dir / "worktrees")) {
    taken.insert(port_of(git_dir));
  }
  // Each repository starts somewhere else, so that two are unlikely to meet.
  const auto first = std::stoi(sha256(common_dir.native()).substr(0, 4), nullptr, 16);
  for (int i = 0; i < blocks; ++i) {
    if (const int port = lowest + (first + i) % blocks * block_size; !taken.contains(port)) {
      write_file(worktree.location().git_dir / "okstra-port", std::to_string(port),
                 FileKind::derived);
      return port;
    }
  }
  throw refusal("all {} blocks of ports are taken by live stages", blocks);
}

void free_ports(const Git& worktree) {
  fs::remove(worktree.location().git_dir / "okstra-port");
}

Strings copies_under_hash(std::string_view plan_bytes) {
  return plan::files_to_copy(plan::canonical_text(plan_bytes));
}

Strings approved_copies(const Task& task, const TaskState& state) {
  if (!state.approval || !ledger::has_consent(task, state.approval->snapshot)) {
    return {};
  }
  const auto bytes = ledger::approved_bytes(task, *state.approval, ledger::snapshot_name::plan);
  // Most plans name none, and need not be parsed whole for every worktree.
  return plan::files_to_copy(bytes).empty() ? Strings() : copies_under_hash(bytes);
}

void copy_to_worktree(const Strings& paths, const Path& origin, const Git& worktree) {
  if (!paths.empty() && fs::exists(origin / ".git")) {
    git::copy_ignored_files(worktree.at(origin), worktree.location().top,
                            "/" + join(paths, "\n/") + "\n");
  }
}

}  // namespace okstra::checks
