#include "util/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "util/error.hpp"
#include "util/text.hpp"

namespace okstra {
namespace {

/// A file beside its destination: commit() publishes it, and the destructor discards it.
class PendingFile {
 public:
  explicit PendingFile(Path destination)
      : destination_(std::move(destination)), path_(unique_sibling(destination_)) {}
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile() { ::unlink(path_.c_str()); }

  [[nodiscard]] Descriptor open(mode_t mode) const {
    make_directories(path_.parent_path());
    const int number = ::open(path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, mode);
    if (number < 0) {
      throw system_failure("write", destination_.native());
    }
    return Descriptor(number, destination_);
  }

  void commit() const {
    if (std::rename(path_.c_str(), destination_.c_str()) != 0) {
      throw system_failure("write", destination_.native());
    }
  }

  /// The same, for a file that need not reach the disk: ext4 starts writing out one that is renamed
  /// over another, and not one that trades places with it.
  void commit_lazily() const {
#ifdef RENAME_EXCHANGE
    if (std::error_code missing; fs::is_regular_file(destination_, missing) &&
                                 ::renameat2(AT_FDCWD, path_.c_str(), AT_FDCWD,
                                             destination_.c_str(), RENAME_EXCHANGE) == 0) {
      return;
    }
#endif
    commit();
  }

 private:
  static Path unique_sibling(const Path& path) {
    static std::atomic<unsigned> count;
    return path.parent_path() / fmt::format(".okstra-{}-{}.tmp", ::getpid(), count++);
  }

  Path destination_;
  Path path_;
};

}  // namespace

std::string read_file(const Path& path, std::size_t limit) {
  return Descriptor::open(path, O_RDONLY).read_all(limit);
}

std::optional<std::string> read_if_present(const Path& path, std::size_t limit) {
  const int number = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (number >= 0) {
    return Descriptor(number, path).read_all(limit);
  }
  if (errno == ENOENT || errno == ENOTDIR) {
    return std::nullopt;
  }
  throw system_failure("read", path.native());
}

std::string read_from(const Path& path, std::uintmax_t offset) {
  const auto file = Descriptor::open(path, O_RDONLY);
  if (::lseek(file.number(), static_cast<off_t>(offset), SEEK_SET) < 0) {
    throw system_failure("read", path.native());
  }
  return file.read_all(default_read_limit);
}

std::string read_standard_input(std::size_t limit) {
  return Descriptor(::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), "standard input").read_all(limit);
}

void write_file(const Path& path, std::string_view bytes, FileKind kind) {
  const PendingFile pending(path);
  const auto file = pending.open(kind == FileKind::executable ? 0777 : 0666);
  file.write_all(bytes);
  if (kind == FileKind::derived) {
    pending.commit_lazily();
    return;
  }
  file.sync();
  pending.commit();
  sync_directory(path.parent_path());
}

void write_if_changed(const Path& path, std::string_view bytes, FileKind kind) {
  if (read_if_present(path) != bytes) {
    write_file(path, bytes, kind);
  }
}

bool create_new_file(const Path& path) {
  make_directories(path.parent_path());
  const Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!file && errno != EEXIST) {
    throw system_failure("write", path.native());
  }
  return static_cast<bool>(file);
}

void make_directories(const Path& path) {
  std::error_code failure;
  if (!path.empty() && !fs::create_directories(path, failure) && failure) {
    throw misuse("cannot create the folder '{}': {}", path.native(), failure.message())
        .blaming(ErrorKind::environment);
  }
}

void sync_directory(const Path& path) {
  Descriptor::open(path.empty() ? "." : path, O_RDONLY | O_DIRECTORY).sync();
}

std::vector<Path> list_directory(const Path& path) {
  if (!fs::is_directory(path)) {
    return {};
  }
  std::vector<Path> entries{fs::directory_iterator(path), fs::directory_iterator()};
  std::ranges::sort(entries, {}, [](const Path& entry) -> auto& { return entry.native(); });
  return entries;
}

bool is_within(const Path& path, const Path& folder) {
  const auto relative = path.lexically_normal().lexically_relative(folder.lexically_normal());
  return !relative.empty() && *relative.begin() != "..";
}

bool is_safe_relative(std::string_view path) {
  return !path.empty() && !contains(path, '\0') &&
         std::ranges::none_of(split(path, '/'), [](const std::string& name) {
           return name.empty() || name == "." || name == ".." || ascii_lower(name) == ".git";
         });
}

TemporaryDirectory::TemporaryDirectory(const Path& parent) {
  make_directories(parent);
  std::string pattern = parent / "okstra-XXXXXX";
  if (::mkdtemp(pattern.data()) == nullptr) {
    throw system_failure("create a folder in", parent.native());
  }
  path_ = fs::canonical(pattern);
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace okstra
