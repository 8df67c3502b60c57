#include "stage/worktree_merge.hpp"

#include "git/index.hpp"
#include "git/merge.hpp"
#include "ledger/git_operation.hpp"
#include "util/clock.hpp"

namespace okstra {
namespace {

constexpr std::string_view path_separator{"\0", 1};

/// There while git merges. It lists the paths that had uncommitted work before.
Path merge_marker(const Git& git) {
  return git.location().git_dir / "okstra-merging";
}

Strings half_merged_paths(Session& session, const Git& git, const Oid& head, const Oid& commit) {
  const auto marker = read_if_present(merge_marker(git));
  if (!marker) {
    return {};
  }
  const auto before = split(*marker, '\0');
  const auto now = uncommitted_paths(git);
  auto paths =
      session.workspace.repository().changed_paths(head, merge_trees(git, head, commit).tree);
  std::erase_if(paths, [&](const auto& path) {
    return std::ranges::binary_search(before, path) || !std::ranges::binary_search(now, path);
  });
  return paths;
}

void set_aside(Session& session, const Path& top, const Strings& paths) {
  const auto folder = session.task.state_dir() / "set-aside" /
                      fmt::format("{}-{}", top.filename().native(), timestamp());
  session.user->warn(fmt::format("a merge was interrupted, and is made again; {} as found: '{}'",
                                 quoted_list(paths), folder.native()));
  for (const auto& path : paths) {
    const auto status = fs::symlink_status(top / path);
    if (fs::is_symlink(status)) {
      write_file(folder / path, fs::read_symlink(top / path).native());
    } else if (fs::is_regular_file(status)) {
      write_file(folder / path, read_file(top / path));
    } else {
      continue;
    }
    fs::remove(top / path);
  }
}

void restore_from(Session& session, const Git& git, const Oid& head, Strings paths) {
  git.run({"reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul", head},
          join(paths, path_separator));
  const auto tracked = session.workspace.repository().list_files(head, "");
  std::erase_if(paths, [&](auto& path) { return !std::ranges::binary_search(tracked, path); });
  git.run({"checkout-index", "--index", "-z", "--stdin"}, join(paths, path_separator));
}

}  // namespace

void merge_in(Session& session, const Git& git, const Oid& commit, const Strings& options) {
  const auto head = git.run({"rev-parse", "HEAD"});
  if (!merge_heads(git).empty() || session.workspace.repository().is_ancestor(commit, head)) {
    fs::remove(merge_marker(git));
    return;
  }
  const GitOperation operation(git,
                               locks_for_commit(git.location(), current_branch(git).value_or("")));
  if (const auto paths = half_merged_paths(session, git, head, commit); !paths.empty()) {
    set_aside(session, git.location().top, paths);
    restore_from(session, operation.git(), head, paths);
  }
  Strings arguments{"merge", "--no-edit", "--no-autostash", "--no-squash"};
  append(arguments, options);
  arguments.push_back(commit);
  write_file(merge_marker(git), join(uncommitted_paths(git), path_separator));
  const auto result = operation.git().attempt(arguments);
  fs::remove(merge_marker(git));
  if (!result.ok() && merge_heads(git).empty()) {
    throw refusal("cannot merge {} into '{}'", abbreviated(commit), git.location().top.native())
        .with_details(split(result.err, '\n'))
        .hint("commit the work that is there, then start the stage again");
  }
}

}  // namespace okstra
