#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "util/descriptor.hpp"

namespace okstra::git {

/// An object's SHA-1 name as it is stored: twenty bytes.
using RawOid = std::string_view;
inline constexpr std::size_t raw_oid_size = 20;

inline constexpr std::uint32_t folder_mode = 0040000;
inline constexpr std::uint32_t submodule_mode = 0160000;

/// A file, a program, a symbolic link or a submodule.
constexpr bool is_entry_mode(std::uint32_t mode) {
  return mode == 0100644 || mode == 0100755 || mode == 0120000 || mode == submodule_mode;
}

/// git's index, in versions 2 to 4 of gitformat-index(5). What it gives lasts as long as it does.
class IndexFile {
 public:
  struct Entry {
    std::string_view path;  ///< A zero byte follows it.
    RawOid id;
    std::uint32_t mode = 0;
    std::string_view status;  ///< What lstat(2) said when git last read the file, as it is stored.
  };
  using Entries = std::span<const Entry>;

  /// Throws libgit2::Unable unless the entries are exactly what a commit would record: for an index
  /// that is missing, damaged, split or sparse, or has a conflict or a path only intended.
  explicit IndexFile(const Path& path);

  /// In order of path.
  [[nodiscard]] Entries entries() const { return entries_; }

  /// The tree that git has noted for a folder ("" or "a/b/"); empty if it has changed since.
  [[nodiscard]] RawOid known_tree(std::string_view folder) const;

  /// Whether any entry is marked assume-unchanged or skip-worktree.
  [[nodiscard]] bool may_hide_edits() const { return may_hide_edits_; }

  /// Whether the file with that status is sure to be as git last read it. This is stricter than git
  /// under any setting, and compares times to the nanosecond.
  [[nodiscard]] bool vouches_for(const Entry& entry, const struct stat& status) const;

  /// The bytes of the same index with every entry marked assume-unchanged.
  [[nodiscard]] std::string with_all_assumed_unchanged() const;

 private:
  struct Unmap {
    std::size_t size;
    void operator()(char* bytes) const;
  };

  std::string_view map(const Path& path);
  void read_entry(std::string_view& rest, std::uint32_t version);
  void read_known_trees(std::string_view rest);

  std::unique_ptr<char, Unmap> mapping_{nullptr, Unmap{0}};
  std::deque<std::string> expanded_paths_;
  std::vector<Entry> entries_;
  std::map<std::string, RawOid, std::less<>> known_trees_;
  timespec written_{};
  bool may_hide_edits_ = false;
};

/// Those of the sorted entries that lie below a folder ("" or "a/b/").
IndexFile::Entries entries_below(IndexFile::Entries entries, std::string_view folder);

}  // namespace okstra::git
