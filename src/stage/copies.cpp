#include "stage/copies.hpp"

#include "git/ignored_files.hpp"
#include "plan/asides.hpp"

namespace okstra {

Strings copies_to_approve(const PendingApproval& pending) {
  const auto& files = pending.snapshot.files;
  return files_to_copy(files.empty()
                           ? approved_bytes(pending.task, pending.row, snapshot_name::plan)
                           : files.front().bytes);
}

Strings approved_copies(const Task& task, const TaskState& state) {
  if (!state.approval || !has_consent(task, state.approval->snapshot)) {
    return {};
  }
  return files_to_copy(approved_bytes(task, *state.approval, snapshot_name::plan));
}

void copy_to_worktree(const Strings& paths, const Path& origin, const Git& worktree) {
  if (!paths.empty() && fs::exists(origin / ".git")) {
    copy_ignored_files(Git::at(origin), worktree.location().top, "/" + join(paths, "\n/") + "\n");
  }
}

}  // namespace okstra
