#pragma once

#include "git/git.hpp"
#include "util/files.hpp"

namespace okstra::git {

/// A copy of the index, which can be changed and locked without anyone noticing.
class PrivateIndex {
 public:
  explicit PrivateIndex(const Git& original) : git_(original.with_index(folder_.path() / "index")) {
    if (fs::exists(original.index_file())) {
      // git distrusts the entries that are as young as the index, so the copy must be no younger.
      original_written_ = fs::last_write_time(original.index_file());
      fs::copy_file(original.index_file(), git_.index_file());
      fs::last_write_time(git_.index_file(), original_written_);
    }
  }

  [[nodiscard]] const Git& git() const { return git_; }
  [[nodiscard]] fs::file_time_type original_written() const { return original_written_; }

 private:
  TemporaryDirectory folder_;
  Git git_;
  fs::file_time_type original_written_;
};

}  // namespace okstra::git
