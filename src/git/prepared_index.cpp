#include "git/prepared_index.hpp"

#include <fcntl.h>

#include "git/private_index.hpp"

namespace okstra::git {

PreparedIndex::PreparedIndex(const Git& git, const Unstaged& unstaged) {
  const bool is_staged = unstaged.is_nothing() && unstaged.left_out.empty();
  if (const auto stored = is_staged ? Staged(git).store_tree() : std::nullopt) {
    tree_ = *stored;
    return;
  }
  const PrivateIndex index(git);
  const auto& copy = index.git();
  if (!is_staged) {
    stage_changes(copy, unstaged);
  }
  if (const auto stored = Staged(copy).store_tree()) {
    tree_ = *stored;
    bytes_ = read_file(copy.index_file());
    written_ = fs::last_write_time(copy.index_file());
    original_written_ = index.original_written();
  } else {
    tree_ = copy.run({"write-tree"});
  }
}

bool PreparedIndex::install(const Git& git) const {
  const auto& index = git.index_file();
  const auto lock = index.native() + ".lock";
  const Descriptor file(
      bytes_.empty() ? -1 : ::open(lock.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666),
      lock);
  if (!file) {
    return false;
  }
  try {
    if (std::error_code gone; fs::last_write_time(index, gone) != original_written_) {
      fs::remove(lock);
      return false;
    }
    file.write_all(bytes_);
    fs::permissions(lock, fs::status(index).permissions());
    // git distrusts the entries that are as young as the index, so it must be no younger.
    fs::last_write_time(lock, written_);
    fs::rename(lock, index);
    return true;
  } catch (const std::exception&) {
    fs::remove(lock);
    throw;
  }
}

}  // namespace okstra::git
