#include "stage/untouched_files.hpp"

#include <set>

#include "checks/command_env.hpp"
#include "checks/worktree_notes.hpp"
#include "git/file_copy.hpp"
#include "git/prepared_index.hpp"
#include "git/refs.hpp"
#include "util/hash.hpp"

namespace okstra::stage {
namespace {

Path untouched_note(const Git& git) {
  return git.location().git_dir / checks::holder_note::untouched;
}

/// Empty for what cannot be compared: a folder, a submodule or a huge file.
std::string fingerprint(const Path& top, const std::string& path) try {
  if (const auto copy = git::copy_of(top / path)) {
    return fmt::format("{} {} {}", static_cast<int>(copy->mode), sha256(copy->bytes), path);
  }
  return is_present(top / path) ? "" : "absent " + path;
} catch (const Error&) {
  return "";
}

}  // namespace

Strings changed_files(Workspace& workspace, const Git& git) {
  return workspace.repository().changed_paths(
      git::head_commit(git), git::content_tree(git, {.edited = git::find_unstaged(git).edited}));
}

void note_untouched(const Git& git, const Strings& paths) {
  if (paths.empty()) {
    return;
  }
  auto noted = read_if_present(untouched_note(git)).value_or("");
  for (const auto& path : paths) {
    noted += fingerprint(git.location().top, path) + '\0';
  }
  write_file(untouched_note(git), noted);
}

Strings untouched_among(const Git& git, const Strings& paths) {
  if (paths.empty()) {
    return {};
  }
  const auto& top = git.location().top;
  const auto noted = split(read_if_present(untouched_note(git)).value_or(""), '\0');
  std::set<std::string> known(noted.begin(), noted.end());

  // Inside the worktree, whose file system decides about modes.
  const auto fresh = top / checks::context_folder / "fresh";
  write_if_changed(fresh.parent_path() / ".gitignore", "*\n", FileKind::derived);
  fs::remove_all(fresh);
  git::write_from_tree(git, "HEAD", paths, fresh);
  for (const auto& path : paths) {
    known.insert(is_present(fresh / path) ? fingerprint(fresh, path) : "");
  }
  fs::remove_all(fresh);

  known.erase("");
  return filtered(paths, [&](const auto& path) { return known.contains(fingerprint(top, path)); });
}

}  // namespace okstra::stage
