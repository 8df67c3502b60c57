#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "git/file_copy.hpp"
#include "git/full_status.hpp"

namespace okstra::run {

/// A path whose content git could not bring back.
struct FileState {
  std::string stamp;   ///< Changes whenever the file is written; empty if nothing is there.
  std::string staged;  ///< "<mode> <blob>" where the index differs from HEAD.
  bool is_staged_only = false;  ///< That blob is not what the work tree has.
  bool is_tracked = false;
  bool is_in_ignored_folder = false;  ///< Or is one.
  bool is_empty_folder = false;
  std::uintmax_t size = 0;                    ///< Of a plain file.
  std::shared_ptr<const git::FileCopy> copy;  ///< Null for what is too large, or is no file.
};

/// An answer of `git status`, which holds for as long as its stamps do.
struct KnownStatus {
  git::FullStatus status;
  std::string stamps;  ///< Of HEAD, the index and the paths that git was asked about, or empty.
};

/// A checkout's HEAD, and its dirty, untracked and ignored files.
struct CheckoutState {
  std::string branch;  ///< Empty when detached.
  Oid head;            ///< Empty when unborn.
  std::map<std::string, FileState> files;
  std::shared_ptr<const KnownStatus> known;
};

/// Says which paths from the top to leave out.
using PathFilter = std::function<bool(const std::string&)>;

/// With at most one `git status`. It shares the copies of `earlier` whose files were not written
/// since. Its copies are taken from `room`, in bytes.
CheckoutState read_checkout(const Git& git, const CheckoutState& earlier, const PathFilter& skip,
                            std::size_t& room);

/// Whether any of the files that it lists may have changed since, as far as can be told without
/// git.
bool has_touched_files(const Path& top, const CheckoutState& checkout);

/// The repository's configuration and hooks, as files of its common directory.
CheckoutState read_settings(const Path& common_dir, const CheckoutState& earlier);

/// How one file is now, with a copy unless it has more than `limit` bytes.
FileState read_file_state(const Path& file, std::size_t limit);

}  // namespace okstra::run
