#include "stage/worktree.hpp"

#include "document/project.hpp"
#include "git/index.hpp"
#include "git/submodules.hpp"
#include "git/worktree_registry.hpp"
#include "ledger/card.hpp"
#include "ledger/git_operation.hpp"
#include "stage/copies.hpp"
#include "stage/salvage.hpp"
#include "util/error.hpp"
#include "util/hash.hpp"
#include "util/job.hpp"
#include "util/path_names.hpp"

namespace okstra {
namespace {

constexpr std::string_view checkout_prefix = "checkout-";

/// Adding worktrees at the same moment fails now and then, in git and in libgit2 alike.
Lock lock_worktrees(const Workspace& workspace) {
  return Lock::acquire(workspace.location().common_dir / "okstra" / "worktrees.lock");
}

Path worktree_root(Workspace& workspace, const Path& main_top) {
  const auto home = environment_value("HOME");
  if (const auto root = workspace.config().get("okstra.worktreeRoot"); root && !root->empty()) {
    return root->starts_with("~/") ? Path(home) / root->substr(2) : main_top / *root;
  }
  if (const auto okstra_home = environment_value("OKSTRA_HOME"); !okstra_home.empty()) {
    return fs::absolute(okstra_home) / "worktrees";
  }
  if (home.empty()) {
    throw misuse("there is no place for worktrees: HOME is not set").hint("set OKSTRA_HOME");
  }
  return Path(home) / ".okstra" / "worktrees";
}

void forget_worktree_at(Workspace& workspace, const Path& path) {
  for (const auto& worktree : entries_at(workspace, path)) {
    workspace.repository().forget_worktree(worktree);
  }
}

Git add_worktree(Workspace& workspace, const Path& path, const std::string& branch,
                 const Oid& commit) {
  const auto lock = lock_worktrees(workspace);
  // An entry that still leads to this folder would pass it for a worktree, whatever it holds now.
  if (fs::exists(path)) {
    forget_worktree_at(workspace, path);
  }
  const GitOperation operation(workspace.git(), {});
  open_repository(operation.git(), workspace.config())->add_worktree(path, branch, commit);
  return Git::at(path);
}

void fill(Workspace& workspace, const Path& origin, const Git& worktree, const Strings& copies) {
  // Without an index no one has had this worktree yet, so the lock is that of its killed maker.
  if (!fs::exists(worktree.index_file())) {
    fs::remove(worktree.location().git_dir / "HEAD.lock");
  }
  check_out(GitOperation(worktree, {worktree.index_file().native() + ".lock"}).git());
  if (fs::exists(origin / ".worktreeinclude")) {
    const bool is_here = origin == workspace.location().top;
    copy_included_files(is_here ? workspace.git() : Git::at(origin), worktree.location().top);
  }
  copy_to_worktree(copies, origin, worktree);
}

Git make_checkout(Workspace& workspace, const Task& task, const Path& path, const Oid& commit) {
  recover_git_operations(workspace.location());
  end_job(path.native());
  if (is_present(path)) {
    remove_worktree(workspace, path);
  }
  auto git = add_worktree(workspace, path, "", commit);
  const auto state = task.load();
  const auto& origin = state.created.origin;
  fill(workspace, origin.empty() ? workspace.location().top : task.locate(origin), git,
       approved_copies(task, state));
  return git;
}

Path checkout_lock(const Path& path) {
  return path.parent_path() / fmt::format(".{}.lock", path.filename().native());
}

}  // namespace

Path worktree_home(Workspace& workspace, const Task& task) {
  const auto& common_dir = workspace.location().common_dir;
  const auto main_top = common_dir.filename() == ".git" ? common_dir.parent_path() : common_dir;
  const auto id = read_project(files_on_disk(main_top)).id;
  // The hash keeps two clones of one project apart.
  const auto project =
      fmt::format("{}-{}", key_part_from(id.empty() ? main_top.stem().native() : id),
                  sha256(common_dir.native()).substr(0, 8));
  return fs::weakly_canonical(worktree_root(workspace, main_top) / project / task.key().text());
}

std::vector<Worktree> entries_at(Workspace& workspace, const Path& path) {
  // A folder above it may have become a link since the log noted the path.
  const auto real = fs::weakly_canonical(path);
  auto entries = workspace.repository().worktrees();
  std::erase_if(entries, [&](const auto& entry) { return entry.path != real; });
  return entries;
}

std::optional<Git> find_worktree(Workspace& workspace, const Path& path) {
  if (path.empty() || !fs::exists(path / ".git")) {
    return std::nullopt;
  }
  auto git = repository_at(path);
  // Only a broken link is repaired: a copy of a repository must not take the original's worktrees.
  if (!git && workspace.git().attempt({"worktree", "repair"}).ok()) {
    git = repository_at(path);
  }
  if (!git || git->location().common_dir != workspace.location().common_dir) {
    return std::nullopt;
  }
  relink_submodules(*git);
  return git;
}

bool is_cut_off(const Path& worktree) {
  const auto link = git_dir_link(worktree);
  return link && !fs::exists(worktree / *link);
}

Git open_worktree(Session& session, const Started& start) {
  if (auto git = find_worktree(session.workspace, start.worktree)) {
    return std::move(*git);
  }
  if (start.worktree.empty()) {
    throw refusal("the log names no worktree for stage {} in this clone", start.stage)
        .hint("take it up, with any work of yours: git okstra stage start {}", start.stage);
  }
  if (is_cut_off(start.worktree)) {
    throw refusal("git no longer knows the worktree '{}'", start.worktree)
        .hint("move the folder away, run `git okstra stage start {}`, and copy your edits back",
              start.stage);
  }
  if (fs::exists(Path(start.worktree) / ".git")) {
    throw refusal("'{}' is not a worktree of this repository", start.worktree)
        .hint("if this repository is a copy, work on stage {} in the original", start.stage);
  }
  throw refusal("the worktree of stage {} is gone: '{}'", start.stage, start.worktree)
      .hint("make it again, with its commits: git okstra stage start {}", start.stage);
}

Git ensure_worktree(Session& session, const Started& start) {
  auto& workspace = session.workspace;
  auto git = find_worktree(workspace, start.worktree);
  if (git && marked_stage(git->location().git_dir)) {
    return std::move(*git);
  }
  if (workspace.branch_tip(start.branch).empty()) {
    move_ref(workspace, branch_ref(start.branch), start.base, Oid());
  }
  const auto state = session.task.load();
  if (!git) {
    if (state.progress(start.stage).was_prepared) {
      salvage_worktree(session, start.worktree);
    }
    git = add_worktree(workspace, start.worktree, start.branch, workspace.branch_tip(start.branch));
  }
  fill(workspace, session.task.locate(state.approved().origin), *git,
       approved_copies(session.task, state));
  mark_worktree(git->location().git_dir, {session.task.key(), start.stage});
  return std::move(*git);
}

void remove_worktree(Workspace& workspace, const Path& path) {
  // Half a deletion must not look like a worktree with deleted files.
  const auto doomed = path.parent_path() / fmt::format(".{}.removed", path.filename().native());
  fs::remove_all(doomed);
  if (fs::exists(path)) {
    fs::rename(path, doomed);
  }
  fs::remove_all(doomed);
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

Checkout::Checkout(Workspace& workspace, const Task& task, std::string_view name, const Oid& commit)
    : workspace_(&workspace),
      path_(worktree_home(workspace, task) / fmt::format("{}{}", checkout_prefix, name)),
      lock_(Lock::acquire(checkout_lock(path_))),
      git_(make_checkout(workspace, task, path_, commit)) {}

Checkout::~Checkout() {
  try {
    end_job(path_.native());
    remove_worktree(*workspace_, path_);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): `clean` sweeps what is left
  }
}

Strings sweep_checkouts(Workspace& workspace, const Task& task, bool dry_run) {
  const auto home = worktree_home(workspace, task);
  Strings swept;
  for (const auto& [path, git_dir, branch] : workspace.repository().worktrees()) {
    if (path.parent_path() != home || !path.filename().native().starts_with(checkout_prefix)) {
      continue;
    }
    if (const auto lock = Lock::try_acquire(checkout_lock(path))) {
      swept.push_back(path);
      if (!dry_run) {
        remove_worktree(workspace, path);
      }
    }
  }
  return swept;
}

}  // namespace okstra
