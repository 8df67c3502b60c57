#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "util/descriptor.hpp"

namespace okstra {

inline constexpr std::size_t mebibyte = std::size_t{1024} * 1024;
inline constexpr std::size_t default_read_limit = 1024 * mebibyte;

/// Refuses a file of more than `limit` bytes.
std::string read_file(const Path& path, std::size_t limit = default_read_limit);

/// Nothing if there is no such file; any other failure is an error.
std::optional<std::string> read_if_present(const Path& path,
                                           std::size_t limit = default_read_limit);

/// What a file that may be growing holds from that byte on.
std::string read_from(const Path& path, std::uintmax_t offset);

std::string read_standard_input(std::size_t limit = default_read_limit);

enum class FileKind {
  durable,     ///< On the disk before the call returns.
  derived,     ///< Can be made again, so it is not worth waiting for the disk.
  executable,  ///< Durable, and anyone may run it.
};

/// Replaces the file in one step, making its folders: a reader or a crash sees the old content or
/// the new, never a part.
void write_file(const Path& path, std::string_view bytes, FileKind kind = FileKind::durable);

/// The same, but it leaves a file alone that already has these bytes.
void write_if_changed(const Path& path, std::string_view bytes, FileKind kind = FileKind::durable);

/// Makes an empty file, and its folders. False if the name is taken, whoever else is trying.
bool create_new_file(const Path& path);

void make_directories(const Path& path);

/// Makes a new or renamed entry of the folder survive a power cut.
void sync_directory(const Path& path);

/// The entries of a folder in order of name; none if there is no such folder.
std::vector<Path> list_directory(const Path& path);

/// Whether `path` is `folder` or lies below it, judged by the words alone.
bool is_within(const Path& path, const Path& folder);

/// Whether the words name a place below whatever folder they are joined to, and outside `.git`.
bool is_safe_relative(std::string_view path);

/// A private folder that is removed with this object.
class TemporaryDirectory {
 public:
  explicit TemporaryDirectory(const Path& parent = fs::temp_directory_path());
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
  ~TemporaryDirectory();

  [[nodiscard]] const Path& path() const { return path_; }

 private:
  Path path_;
};

}  // namespace okstra
