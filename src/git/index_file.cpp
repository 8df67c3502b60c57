#include "git/index_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <utility>

#include "git/bytes.hpp"

namespace okstra::git {
namespace {

constexpr std::size_t smallest_entry = 64;

constexpr std::uint32_t assume_unchanged = 0x8000;
constexpr std::uint32_t has_more_flags = 0x4000;
constexpr std::uint32_t conflict_stage = 0x3000;
constexpr std::uint32_t name_length = 0x0fff;
constexpr std::uint32_t skip_worktree = 0x4000;  // Among the further flags.

constexpr RawOid empty_blob =
    "\xe6\x9d\xe2\x9b\xb2\xd1\xd6\x43\x4b\x8b\x29\xae\x77\x5a\xd8\xc2\xe4\x8c\x53\x91";

/// When its status last changed, and when its content did.
std::pair<timespec, timespec> times_of(const struct stat& status) {
#ifdef __APPLE__
  return {status.st_ctimespec, status.st_mtimespec};
#else
  return {status.st_ctim, status.st_mtim};
#endif
}

bool is_before(const timespec& one, const timespec& other) {
  return std::pair(one.tv_sec, one.tv_nsec) < std::pair(other.tv_sec, other.tv_nsec);
}

/// Zero for what is neither a file nor a link.
std::uint32_t entry_mode_of(const struct stat& status) {
  if (S_ISREG(status.st_mode)) {
    return (status.st_mode & S_IXUSR) == 0 ? 0100644 : 0100755;
  }
  return S_ISLNK(status.st_mode) ? 0120000 : 0;
}

/// Seven bits a byte. Each further byte also adds one, so that no number has two spellings.
std::size_t take_offset(std::string_view& rest) {
  auto byte = bytes::take_big_endian<1>(rest);
  std::size_t number = byte & 0x7fU;
  while ((byte & 0x80U) != 0) {
    bytes::expect(number < UINT16_MAX);
    byte = bytes::take_big_endian<1>(rest);
    number = (number + 1) << 7U | (byte & 0x7fU);
  }
  return number;
}

}  // namespace

IndexFile::IndexFile(const Path& path) {
  auto rest = map(path);
  bytes::expect(bytes::take(rest, 4) == "DIRC");
  const auto version = bytes::take_big_endian<4>(rest);
  const auto count = bytes::take_big_endian<4>(rest);
  bytes::expect(version >= 2 && version <= 4 && count <= rest.size() / smallest_entry);
  entries_.reserve(count);
  while (entries_.size() < count) {
    read_entry(rest, version);
  }
  // The checksum ends the file. git itself leaves it to `fsck`.
  while (rest.size() != raw_oid_size) {
    const auto name = bytes::take(rest, 4);
    const auto content = bytes::take(rest, bytes::take_big_endian<4>(rest));
    bytes::expect(name[0] >= 'A' && name[0] <= 'Z');  // Only such an extension may be ignored.
    if (name == "TREE") {
      read_known_trees(content);
    }
  }
}

RawOid IndexFile::known_tree(std::string_view folder) const {
  const auto found = known_trees_.find(folder);
  return found == known_trees_.end() ? RawOid() : found->second;
}

bool IndexFile::vouches_for(const Entry& entry, const struct stat& status) const {
  const auto [changed, modified] = times_of(status);
  // A second write in the same tick of the clock would have left the same times. Where git fears
  // that, it stores a size of zero.
  if (!is_before(changed, written_) || !is_before(modified, written_) ||
      (status.st_size == 0 && entry.id != empty_blob)) {
    return false;
  }
  auto rest = entry.status;
  const auto come_next = [&](auto... fields) {
    return ((bytes::take_big_endian<4>(rest) == static_cast<std::uint32_t>(fields)) && ...);
  };
  const bool has_same_times =
      come_next(changed.tv_sec, changed.tv_nsec, modified.tv_sec, modified.tv_nsec);
  bytes::take(rest, 4);  // The device, whose number may change at a restart.
  return has_same_times && come_next(status.st_ino, entry_mode_of(status), status.st_uid,
                                     status.st_gid, status.st_size);
}

std::string IndexFile::with_all_assumed_unchanged() const {
  std::string bytes(mapping_.get(), mapping_.get_deleter().size - raw_oid_size);
  for (const auto& entry : entries_) {
    auto& flags = bytes[static_cast<std::size_t>(entry.id.data() - mapping_.get()) + raw_oid_size];
    flags = static_cast<char>(static_cast<unsigned char>(flags) | assume_unchanged >> 8U);
  }
  return bytes.append(raw_oid_size, '\0');  // No checksum, as under `index.skipHash`.
}

void IndexFile::Unmap::operator()(char* bytes) const {
  ::munmap(bytes, size);
}

/// git replaces the file whole, so the bytes cannot change under us.
std::string_view IndexFile::map(const Path& path) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status{};
  bytes::expect(file && ::fstat(file.number(), &status) == 0);
  written_ = times_of(status).second;
  const auto size = static_cast<std::size_t>(status.st_size);
  void* const address = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.number(), 0);
  bytes::expect(address != MAP_FAILED);
  mapping_ = {static_cast<char*>(address), Unmap{size}};
  return {mapping_.get(), size};
}

void IndexFile::read_entry(std::string_view& rest, std::uint32_t version) {
  const auto size_before = rest.size();
  // Two times, the device, the inode, the mode, the owner, the group and the size.
  Entry entry{.status = bytes::take(rest, 40)};
  auto mode = entry.status.substr(24);
  entry.mode = bytes::take_big_endian<4>(mode);
  entry.id = bytes::take(rest, raw_oid_size);
  const auto flags = bytes::take_big_endian<2>(rest);
  const auto more_flags = (flags & has_more_flags) == 0 ? 0 : bytes::take_big_endian<2>(rest);
  bytes::expect((flags & conflict_stage) == 0 && (more_flags & ~skip_worktree) == 0);
  bytes::expect(is_entry_mode(entry.mode));
  may_hide_edits_ |= (flags & assume_unchanged) != 0 || (more_flags & skip_worktree) != 0;

  const auto previous = entries_.empty() ? std::string_view() : entries_.back().path;
  if (version == 4) {
    const auto dropped = take_offset(rest);
    bytes::expect(dropped <= previous.size());
    entry.path = expanded_paths_.emplace_back(previous.substr(0, previous.size() - dropped))
                     .append(bytes::take_until(rest, '\0'));
  } else {
    entry.path = bytes::take_until(rest, '\0');
    bytes::take(rest, (8 - (size_before - rest.size()) % 8) % 8);
  }
  bytes::expect(previous < entry.path &&
                (flags & name_length) == std::min<std::size_t>(entry.path.size(), name_length));
  entries_.push_back(entry);
}

/// The folders come depth first, each with the number of its own subfolders.
void IndexFile::read_known_trees(std::string_view rest) {
  struct Parent {
    std::size_t path_size;
    unsigned children_left;
  };
  std::vector<Parent> parents;
  std::string folder;
  do {
    const auto name = bytes::take_until(rest, '\0');
    if (!parents.empty()) {
      folder.resize(parents.back().path_size);
      folder.append(name).push_back('/');
      --parents.back().children_left;
    }
    const bool is_valid = bytes::take_digits<int>(rest, ' ', 10) >= 0;
    parents.push_back({folder.size(), bytes::take_digits<unsigned>(rest, '\n', 10)});
    if (is_valid) {
      known_trees_.emplace(folder, bytes::take(rest, raw_oid_size));
    }
    while (!parents.empty() && parents.back().children_left == 0) {
      parents.pop_back();
    }
  } while (!parents.empty());
  bytes::expect(rest.empty());
}

IndexFile::Entries entries_below(IndexFile::Entries entries, std::string_view folder) {
  const auto head = [&](const auto& entry) { return entry.path.substr(0, folder.size()); };
  const auto found = std::ranges::equal_range(entries, folder, {}, head);
  return {found.begin(), found.end()};
}

}  // namespace okstra::git
