#include "checks/worktree_reset.hpp"

#include "checks/worktrees.hpp"
#include "git/ignored_work.hpp"
#include "git/index.hpp"
#include "git/operation.hpp"
#include "git/refs.hpp"
#include "ledger/retired_copies.hpp"
#include "util/path_names.hpp"

namespace okstra::checks {
namespace {

git::GitOperation index_operation(const Git& worktree) {
  return {worktree,
          {worktree.index_file().native() + ".lock", worktree.location().git_dir / "HEAD.lock"}};
}

/// Python takes a source for unchanged if its size and its second are the same.
void remove_compiled_python(const Path& top, const Strings& changed) {
  for (const auto& path : changed) {
    if (std::error_code absent; path.ends_with(".py")) {
      for (const auto& file : list_directory((top / path).replace_filename("__pycache__"))) {
        if (file.filename().native().starts_with(Path(path).stem().native() + '.')) {
          fs::remove(file, absent);
        }
      }
    }
  }
}

bool are_same_file(const Path& first, const Path& second) {
  std::error_code missing;
  return (fs::is_symlink(first) ||
          fs::file_size(first, missing) == fs::file_size(second, missing)) &&
         git::copy_of(first) == git::copy_of(second);
}

bool is_ignore_file(const std::string& path) {
  return Path(path).filename() == ".gitignore";
}

}  // namespace

std::optional<git::FileCopies> hand_made_among(const Git& worktree, const Strings& ignored,
                                               const Path& origin) {
  constexpr std::size_t most_files = 20'000;
  const auto& top = worktree.location().top;
  Strings paths;
  for (const auto& path : ignored) {
    const auto files = git::hand_made_files(top, path, most_files);
    if (!files) {
      return std::nullopt;
    }
    append(paths, *files);
  }
  std::erase_if(paths, [&](const auto& path) {
    return is_within(path, context_folder) || are_same_file(top / path, origin / path);
  });
  return ledger::copies_to_retire(top, paths);
}

void remove_untracked(const Git& worktree, Strings paths) {
  while (!paths.empty()) {
    for (const auto& path : paths) {
      fs::remove_all(worktree.location().top / path);
    }
    paths = std::ranges::any_of(paths, is_ignore_file) ? git::untracked_paths(worktree) : Strings();
  }
}

WorktreeChanges changes_from(const Git& worktree, const Commit& commit) {
  auto unstaged = git::find_unstaged(worktree);
  const auto is_under_way = [&](const char* name) {
    return fs::exists(worktree.location().git_dir / name);
  };
  WorktreeChanges changes{
      git::head_commit(worktree) != commit.id ||
          std::ranges::any_of(std::array{"MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD",
                                         "rebase-merge", "rebase-apply", "BISECT_LOG"},
                              is_under_way),
      {},
      std::move(unstaged.untracked)};
  if (!unstaged.edited || !unstaged.edited->empty() ||
      git::Staged(worktree).tree_name() != commit.tree) {
    const auto operation = index_operation(worktree);
    git::reveal_hidden_edits(operation.git());
    git::check_out_skipped_files(operation.git());
    changes.tracked = filtered(git::uncommitted_paths(worktree), [&](const auto& path) {
      return !contains(changes.untracked, path);
    });
  }
  return changes;
}

bool switch_files(Workspace& workspace, const Git& worktree, const Oid& from, const Oid& to) {
  const auto changed = workspace.repository().changed_paths(from, to);
  if (!changed.empty()) {
    git::switch_tree(index_operation(worktree).git(), from, to);
    remove_compiled_python(worktree.location().top, changed);
  }
  git::detach_head(worktree, to);
  const auto revealed =
      std::ranges::any_of(changed, is_ignore_file) ? git::untracked_paths(worktree) : Strings();
  remove_untracked(worktree, revealed);
  return revealed.empty();
}

bool discard_changes(const Git& worktree, const Commit& commit) {
  if (!fs::exists(worktree.index_file())) {
    return false;
  }
  auto changes = changes_from(worktree, commit);
  if (changes.has_moved || !changes.tracked.empty()) {
    remove_compiled_python(worktree.location().top,
                           git::reset_tracked_files(index_operation(worktree).git(), commit.id));
    changes = changes_from(worktree, commit);
  }
  remove_untracked(worktree, changes.untracked);
  return !changes.has_moved && changes.tracked.empty();
}

}  // namespace okstra::checks
