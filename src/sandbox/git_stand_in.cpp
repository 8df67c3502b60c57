#include "sandbox/git_stand_in.hpp"

#include "util/path_names.hpp"
#include "util/regex.hpp"

namespace okstra::sandbox {
namespace {

/// Where the real objects are seen, in the git directory.
constexpr std::string_view real_objects_name = "okstra-objects";

Path made_folder(Path folder) {
  make_directories(folder);
  return folder;
}

bool is_plain_file(const Path& path) {
  return fs::is_regular_file(fs::symlink_status(path));
}

bool is_part_of_index(const Path& file) {
  return file.filename() == "index" || file.stem() == "sharedindex";
}

/// Nothing that the repository has is replaced.
void move_new_files(const Path& from, const Path& to, const Regex& names) {
  if (!fs::is_directory(fs::symlink_status(from))) {
    return;
  }
  for (const auto& file : list_directory(from)) {
    const auto target = to / file.filename();
    if (names.matches_whole(file.filename().native()) && is_plain_file(file) &&
        !is_present(target)) {
      make_directories(to);
      std::error_code on_another_disk;
      fs::rename(file, target, on_another_disk);
      if (on_another_disk) {
        write_file(target, read_file(file));
      }
    }
  }
}

}  // namespace

Path sandbox_folder(const Location& worktree) {
  return worktree.git_dir / "okstra-sandbox";
}

GitStandIn::GitStandIn(Location worktree)
    : real_(std::move(worktree)), folder_(made_folder(sandbox_folder(real_))) {
  make_directories(git_dir());
  write_file(objects() / "info" / "alternates", (real_.git_dir / real_objects_name).native() + '\n',
             FileKind::derived);
  for (const auto& file : filtered(list_directory(real_.git_dir), is_part_of_index)) {
    fs::copy_file(file, git_dir() / file.filename());
  }
  if (const auto index = real_.git_dir / "index"; fs::exists(index)) {
    // By the index's own time, git knows which files may have changed without showing it.
    index_time_ = fs::last_write_time(index);
    fs::last_write_time(git_dir() / "index", index_time_);
  }
  if (fs::exists(real_.top / ".gitmodules")) {
    make_directories(real_.git_dir / "modules");
  }
}

std::vector<Rule> GitStandIn::rules() const {
  const auto real_objects = fs::canonical(real_.common_dir / "objects");
  std::vector<Rule> rules{{real_.git_dir, Access::writable, git_dir()},
                          {real_objects, Access::writable, objects()},
                          {real_.git_dir / real_objects_name, Access::read_only, real_objects}};
  for (const auto& entry : list_directory(real_.git_dir)) {
    const auto name = entry.filename();
    if (!is_part_of_index(entry) && name.extension() != ".lock" && entry != sandbox_folder(real_)) {
      rules.push_back({entry, name == "modules" ? Access::writable : Access::read_only});
    }
  }
  // Its filter writes there even for `git status`.
  if (const auto large_files = real_.common_dir / "lfs"; fs::is_directory(large_files)) {
    rules.push_back({fs::canonical(large_files), Access::writable});
  }
  return rules;
}

void GitStandIn::keep_staged_work() const {
  static const Regex object_folder("[0-9a-f]{2}|pack");
  static const Regex object_file(R"([0-9a-f]+|pack-[0-9a-f]+\.(pack|idx|promisor))");
  static const Regex shared_index(R"(sharedindex\.[0-9a-f]+)");
  for (const auto& folder : list_directory(objects())) {
    if (object_folder.matches_whole(folder.filename().native())) {
      move_new_files(folder, real_.common_dir / "objects" / folder.filename(), object_file);
    }
  }
  if (const auto index = git_dir() / "index";
      is_plain_file(index) && fs::last_write_time(index) != index_time_) {
    move_new_files(git_dir(), real_.git_dir, shared_index);
    fs::rename(index, real_.git_dir / "index");
  }
}

}  // namespace okstra::sandbox
