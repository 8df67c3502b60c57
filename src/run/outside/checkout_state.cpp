#include "run/outside/checkout_state.hpp"

#include <sys/stat.h>

#include "git/discovery.hpp"
#include "git/ignored_work.hpp"
#include "git/status.hpp"
#include "git/work_tree_scan.hpp"
#include "git/worktree_registry.hpp"
#include "ledger/retired_copies.hpp"

namespace okstra::run {
namespace {

constexpr std::size_t largest_copy = 32 * mebibyte;
constexpr std::size_t most_files_in_ignored_folder = 1000;
constexpr const char* folder_stamp = "folder";

std::string stamp_of(const Path& file) {
  struct stat status{};
  if (::lstat(file.c_str(), &status) != 0) {
    return "";
  }
  if (S_ISDIR(status.st_mode)) {
    return folder_stamp;
  }
  std::error_code dangling;
  const auto written = fs::last_write_time(file, dangling).time_since_epoch().count();
  return fmt::format("{} {} {} {} {}", status.st_ino, status.st_mode, status.st_size,
                     status.st_ctime, static_cast<std::int64_t>(written));
}

/// Empty where they would not show every change that git sees: one inside a folder, unless that is
/// left out or ignored as a whole.
std::string status_stamps(const Git& git, const Strings& paths, const PathFilter& skip,
                          const KnownStatus* earlier) {
  const auto is_ignored = [&](const std::string& folder) {
    return earlier != nullptr &&
           std::ranges::any_of(earlier->status.entries, [&](const git::StatusEntry& entry) {
             return entry.kind == git::StatusEntry::Kind::ignored && entry.path == folder + '/';
           });
  };
  const auto head = git::read_head_file(git);
  if (!head || head->commit.empty()) {
    return "";
  }
  Strings stamps{head->branch.value_or(""), head->commit, stamp_of(git.index_file())};
  for (const auto& path : paths) {
    append(stamps, {path, stamp_of(git.location().top / path)});
    if (stamps.back() == folder_stamp && !skip(path) && !is_ignored(path)) {
      return "";
    }
  }
  return join(stamps, {"\0", 1});
}

std::shared_ptr<const KnownStatus> current_status(const Git& git,
                                                  const std::shared_ptr<const KnownStatus>& earlier,
                                                  const PathFilter& skip) {
  const auto paths = git::paths_for_status(git, git::Ignored::wanted);
  auto stamps = paths ? status_stamps(git, *paths, skip, earlier.get()) : "";
  if (earlier && !stamps.empty() && stamps == earlier->stamps) {
    return earlier;
  }
  return std::make_shared<KnownStatus>(
      KnownStatus{git::read_full_status(git, paths), std::move(stamps)});
}

class CheckoutReader {
 public:
  CheckoutReader(Path top, const CheckoutState& earlier, PathFilter skip, std::size_t& room)
      : top_(std::move(top)), earlier_(earlier), skip_(std::move(skip)), room_(room) {}

  CheckoutState state;

  /// Null if it is left out.
  FileState* add(std::string path) {
    path.erase(path.find_last_not_of('/') + 1);
    if (skip_(path)) {
      return nullptr;
    }
    const auto [entry, is_new] = state.files.try_emplace(path);
    auto& file = entry->second;
    if (!is_new) {
      return &file;
    }
    const auto known = earlier_.files.find(path);
    if (known != earlier_.files.end() && known->second.copy &&
        known->second.stamp == stamp_of(top_ / path)) {
      file = {.stamp = known->second.stamp, .size = known->second.size, .copy = known->second.copy};
    } else {
      // A large file leaves room for the small ones after it.
      file = read_file_state(top_ / path, std::min(largest_copy, room_ / 2));
    }
    room_ -= std::min(room_, file.copy ? file.copy->bytes.size() : 0);
    return &file;
  }

  /// `prefix` leads to a submodule, of which only the work tree counts.
  void add_entries(const git::FullStatus& status, const Git& git, const std::string& prefix) {
    for (const auto& entry : status.entries) {
      const auto path = prefix + entry.path;
      if (entry.kind == git::StatusEntry::Kind::ignored) {
        add_ignored(path);
      } else if (auto* const file = add(path);
                 file != nullptr && entry.kind == git::StatusEntry::Kind::tracked) {
        file->is_tracked = true;
        file->staged = entry.staged;
        file->is_staged_only = prefix.empty() && !entry.staged.empty() && entry.is_modified;
        if (const auto inner =
                entry.is_submodule ? git::repository_at(git.host(), top_ / path) : std::nullopt) {
          add_entries(git::read_full_status(*inner), *inner, path + '/');
        }
      }
    }
  }

 private:
  void add_ignored(const std::string& path) {
    if (skip_(path)) {
      return;
    }
    const bool is_folder = path.ends_with('/');
    auto paths = git::hand_made_files(top_, path, most_files_in_ignored_folder).value_or(Strings());
    if (is_folder) {
      paths.push_back(path);
    }
    for (const auto& each : paths) {
      if (auto* const file = add(each)) {
        file->is_in_ignored_folder = is_folder;
      }
    }
  }

  Path top_;
  const CheckoutState& earlier_;
  PathFilter skip_;
  std::size_t& room_;
};

}  // namespace

FileState read_file_state(const Path& file, std::size_t limit) {
  FileState state{.stamp = stamp_of(file)};
  try {
    const auto status = fs::symlink_status(file);
    state.is_empty_folder = fs::is_directory(status) && fs::is_empty(file);
    state.size = fs::is_regular_file(status) ? fs::file_size(file) : 0;
    if (auto copy = state.size > limit ? std::nullopt : git::copy_of(file, limit)) {
      state.copy = std::make_shared<const git::FileCopy>(std::move(*copy));
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the stamp still shows a change
  } catch (const fs::filesystem_error&) {  // NOLINT(bugprone-empty-catch): so too
  }
  return state;
}

CheckoutState read_checkout(const Git& git, const CheckoutState& earlier, const PathFilter& skip,
                            std::size_t& room) {
  CheckoutReader reader(git.location().top, earlier, skip, room);
  const auto known = current_status(git, earlier.known, skip);
  reader.state = {.branch = known->status.branch, .head = known->status.head, .known = known};
  reader.add_entries(known->status, git, "");
  // People mark a file as unchanged in order to keep their own edits in it.
  auto marked = git::marked_files(git);
  append(marked.skipped, marked.assumed_unchanged);
  for (const auto& path : marked.skipped) {
    reader.add(path);
  }
  return std::move(reader.state);
}

bool has_touched_files(const Path& top, const CheckoutState& checkout) {
  return std::ranges::any_of(checkout.files, [&](const auto& file) {
    return file.second.stamp != stamp_of(top / file.first) || !file.second.staged.empty();
  });
}

CheckoutState read_settings(const Path& common_dir, const CheckoutState& earlier) {
  // A shim links its neighbours into `hooks.okstra` as it runs.
  const auto skip = [&](const std::string& path) {
    return path.ends_with(".sample") || path.ends_with(".tmp") ||
           (path.starts_with("hooks.okstra/") && fs::is_symlink(common_dir / path));
  };
  auto room = ledger::most_retired_bytes;
  CheckoutReader reader(common_dir, earlier, skip, room);
  for (const auto* file : {"config", "config.worktree", "info/exclude", "info/attributes"}) {
    reader.add(file);
  }
  for (const auto* folder : {"hooks", "hooks.okstra", "okstra/hooks"}) {
    for (const auto& hook : list_directory(common_dir / folder)) {
      reader.add(folder / hook.filename());
    }
  }
  return std::move(reader.state);
}

}  // namespace okstra::run
