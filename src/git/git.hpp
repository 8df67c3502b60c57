#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "util/error.hpp"
#include "util/host.hpp"

namespace okstra::git {

/// An object's name, in full hexadecimal.
using Oid = std::string;

/// One worktree of a repository. The paths are absolute and free of symbolic links.
struct Location {
  Path top;  ///< Empty in a bare repository.
  Path git_dir;
  Path common_dir;
};

/// The changes that keep git's repository variables from a command or a worker.
Variables without_repository_variables(const Host& host);

/// The `git` executable, bound to one worktree. It does all that must obey the user's
/// configuration. It takes no optional locks and reads every pathspec literally, except in the
/// commands that start the user's hooks, which would inherit both settings.
class Git {
 public:
  /// The repository around the current directory, obeying GIT_DIR, GIT_INDEX_FILE and the rest as
  /// git itself would. A clear error if there is none.
  static Git here(const Host& host);

  /// The repository around that directory, whatever the caller's repository variables say.
  static Git at(const Host& host, const Path& directory);
  [[nodiscard]] Git at(const Path& directory) const { return at(host_, directory); }

  /// The same, with another index file.
  [[nodiscard]] Git with_index(const Path& index) const;

  /// The same, with more changes to its environment.
  [[nodiscard]] Git with(const Variables& variables) const;

  /// The same, giving up on a command after so long.
  [[nodiscard]] Git with_time_limit(std::chrono::milliseconds limit) const;

  [[nodiscard]] const Host& host() const { return host_; }
  [[nodiscard]] const Location& location() const { return location_; }
  [[nodiscard]] const Path& index_file() const { return index_file_; }

  /// Whether its files may be read in place of asking git; see discovery.hpp.
  [[nodiscard]] bool is_ordinary() const { return is_ordinary_; }

  /// Runs at the top of the worktree, whatever comes of it.
  [[nodiscard]] ProcessResult attempt(const Strings& arguments, std::string input = {}) const;

  /// Its standard output without the final newline, or an error that quotes git.
  std::string run(const Strings& arguments, std::string input = {}) const;

  /// The same with every byte of the output.
  [[nodiscard]] std::string output(const Strings& arguments, std::string input = {}) const;

  /// For a command that says no by exiting with 1: nothing then, and otherwise as run().
  [[nodiscard]] std::optional<std::string> query(const Strings& arguments) const;

  /// The paths that a command prints under `-z`, sorted, each once.
  [[nodiscard]] Strings paths(const Strings& arguments) const;

 private:
  Git(Host host, const Path& directory, Variables variables);

  Host host_;
  Location location_;
  Path index_file_;
  Variables variables_;
  std::optional<std::chrono::milliseconds> time_limit_;
  bool is_ordinary_ = false;
};

/// For a command that needs no repository: nothing unless git finds a work tree around the
/// directory.
std::optional<Git> work_tree_around(const Host& host, const Path& directory);

/// The error for a command that failed, with what git said.
[[nodiscard]] Error git_failure(const Strings& arguments, const ProcessResult& result);

/// The section and the name in lower case; the subsection between them keeps its case.
std::string canonical_key(std::string_view key);

/// All of git's configuration as this worktree sees it, `git -c` included, read once.
class Config {
 public:
  explicit Config(const Git& git);

  [[nodiscard]] const Host& host() const { return host_; }

  /// The last value. Keys compare as git compares them.
  [[nodiscard]] std::optional<std::string> get(std::string_view key) const;
  [[nodiscard]] Strings all(std::string_view key) const;
  /// The file that the last value is from, or "command line".
  [[nodiscard]] std::string origin(std::string_view key) const;
  [[nodiscard]] bool flag(std::string_view key, bool otherwise = false) const;
  /// An error that names the key unless it is a whole number above zero.
  [[nodiscard]] std::int64_t positive(std::string_view key, std::int64_t otherwise) const;
  /// The keys that start with `prefix`, in canonical form and in order.
  [[nodiscard]] Strings keys_under(std::string_view prefix) const;
  /// The names between `prefix` and the last dot: ("okstra.worker") gives the workers.
  [[nodiscard]] Strings subsections(std::string_view prefix) const;

  /// Whether every worktree is sure to have just these settings now: no file of them has been
  /// written since, and none includes another.
  [[nodiscard]] bool still_holds() const;

 private:
  Host host_;
  Path top_;
  fs::file_time_type read_at_ = fs::file_time_type::clock::now();
  std::map<std::string, Strings, std::less<>> values_;
  std::map<std::string, std::string, std::less<>> origins_;
};

}  // namespace okstra::git

namespace okstra {
using git::Config;
using git::Git;
using git::Location;
using git::Oid;
}  // namespace okstra
