// What copies between the work tree and the index.

#include "git/index.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <thread>

#include "git/ignored_files.hpp"
#include "git/paths.hpp"
#include "git/submodules.hpp"
#include "text/decode.hpp"
#include "text/encoding.hpp"
#include "util/error.hpp"
#include "util/file_clone.hpp"
#include "util/files.hpp"
#include "util/path_names.hpp"

namespace okstra::git {
namespace {

void read_whole_tree(const Git& git, const std::string& commit) {
  git.run({"-c", "core.sparseCheckout=false", "read-tree", "--reset", "-u",
           "--no-recurse-submodules", commit});
}

/// For a worktree that git has just filled, and that nobody has been given yet. Until the index is
/// younger than the last files, by a tick of the clock, every scan has to ask git about those.
void make_index_younger(const Git& git) {
  constexpr int most_milliseconds = 10;
  const auto& index = git.index_file();
  const auto written = fs::last_write_time(index);
  for (int waited = 0; waited < most_milliseconds; ++waited) {
    if (::utimensat(AT_FDCWD, index.c_str(), nullptr, 0) != 0 ||
        fs::last_write_time(index) > written) {
      return;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

void copy_whole(const Path& from, const Path& to) {
  const Path partial = to.native() + ".okstra-partial";
  make_directories(to.parent_path());
  fs::remove_all(partial);
  clone_tree(from, partial);
  fs::rename(partial, to);
}

/// The commit that is checked out may have a link where the file's folder should be.
bool stays_inside(const Path& worktree, const std::string& path) {
  std::error_code unresolved;
  const auto folder = fs::weakly_canonical((worktree / path).parent_path(), unresolved);
  return !unresolved && is_within(folder, fs::canonical(worktree));
}

/// In UTF-8, which is all that git reads. A comment may be in any encoding.
std::string include_rules(const Path& file) {
  Strings rules;
  int number = 0;
  for (const auto& line : split(text::as_utf8(read_file(file, text::max_document_bytes)), '\n')) {
    ++number;
    if (Diagnostics faults;
        !line.starts_with('#') && !text::decode_verbatim(line, Reporter("", faults))) {
      throw refusal("{}:{}: {}", file.native(), number, faults.front().message);
    }
    // A name may really hold an odd character, so the rule counts in both spellings.
    const auto plain = text::normalised(line);
    append(rules, {line, plain.substr(0, plain.find_last_not_of(" \t") + 1)});
  }
  return join(rules, "\n") + '\n';
}

}  // namespace

void stage_changes(const Git& git, const Unstaged& unstaged) {
  auto paths = unstaged.edited.value_or(Strings());
  // With nothing to stage, it is `git add` that names a lock on the index.
  if (!unstaged.edited || unstaged.is_nothing()) {
    reveal_hidden_edits(git);
    git.run({"-c", "core.fsmonitor=false", "add", "--update", "--sparse"});
  }
  append(paths, unstaged.untracked);
  // `git add` would match every path against every other.
  update_index(git, {"--add", "--remove", "--replace"}, paths);
  unstage_paths(git, unstaged.left_out);
}

void switch_tree(const Git& git, const Oid& from, const Oid& to) {
  // This looks only at what differs, but refuses if one of those files has merely been touched.
  if (!git.attempt({"-c", "core.sparseCheckout=false", "read-tree", "-m", "-u",
                    "--no-recurse-submodules", from, to})
           .ok()) {
    read_whole_tree(git, to);
  }
  make_index_younger(git);
}

void check_out(const Git& git) {
  // The index is written last. Without one, all that is here is an interrupted attempt's.
  if (!fs::exists(git.index_file())) {
    fs::remove(git.index_file().native() + ".lock");
    // git gives a new worktree the sparse patterns of the one that it was added from.
    fs::remove(git.location().git_dir / "info" / "sparse-checkout");
    read_whole_tree(git, "HEAD");
    make_index_younger(git);
  }
  check_out_submodules(git);
}

void check_out_skipped_files(const Git& git) {
  if (const auto absent = marked_files(git).skipped_and_absent; !absent.empty()) {
    update_index(git, {"--no-skip-worktree"}, absent);
    git.run({"checkout-index", "-u", "-z", "--stdin"}, join(absent, {"\0", 1}) + '\0');
  }
}

Strings reset_tracked_files(const Git& git, const Oid& commit) {
  reveal_hidden_edits(git);
  auto changed = git.paths({"-c", "core.fsmonitor=false", "diff", "--name-only", "-z",
                            "--no-renames", "--ignore-submodules=untracked", commit, "--"});
  check_out_skipped_files(git);
  git.run({"update-ref", "--no-deref", "HEAD", commit});
  read_whole_tree(git, commit);
  if (!changed.empty() && fs::exists(git.location().top / ".gitmodules")) {
    git.run({"submodule", "--quiet", "update", "--force", "--recursive"});
  }
  return changed;
}

void stage_tree(const Git& git, const Oid& commit, const Oid& tree) {
  git.run({"update-ref", "--no-deref", "HEAD", commit});
  read_whole_tree(git, tree);
}

void restore_paths(const Git& git, const Oid& commit, const Strings& paths) {
  git.run({"reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul", commit},
          join(paths, {"\0", 1}));
  auto tracked = tracked_paths(git);
  std::erase_if(tracked,
                [&](const auto& path) { return !std::ranges::binary_search(paths, path); });
  git.run({"checkout-index", "--index", "-z", "--stdin"}, join(tracked, {"\0", 1}));
}

void unstage_paths(const Git& git, const Strings& paths) {
  if (!paths.empty()) {
    git.run({"reset", "--quiet", "--no-refresh", "--pathspec-from-file=-", "--pathspec-file-nul",
             "HEAD"},
            join(paths, {"\0", 1}));
  }
}

void write_from_tree(const Git& git, const Oid& tree, const Strings& paths, const Path& folder) {
  const TemporaryDirectory scratch;
  const auto reader = git.with_index(scratch.path() / "index");
  reader.run({"-c", "core.sparseCheckout=false", "read-tree", tree});
  const auto tracked = tracked_paths(reader);
  const auto known =
      filtered(paths, [&](const auto& path) { return std::ranges::binary_search(tracked, path); });
  reader.run({"checkout-index", "--force", "--prefix=" + (folder / "").native(), "-z", "--stdin"},
             join(known, {"\0", 1}));
}

Strings copy_included_files(const Git& from, const Path& to) {
  const auto& top = from.location().top;
  if (top.empty() || !fs::is_regular_file(top / ".worktreeinclude")) {
    return {};
  }
  return copy_ignored_files(from, to, include_rules(top / ".worktreeinclude"));
}

Strings copy_ignored_files(const Git& from, const Path& to, std::string_view rules) {
  const auto& top = from.location().top;
  const auto ignored = ignored_files(from);
  Strings copied;
  const TemporaryDirectory scratch;
  const auto list = fs::absolute(scratch.path()) / "rules";
  write_file(list, rules, FileKind::derived);
  for (const auto& path : ignored_files(from, list)) {
    if (std::ranges::binary_search(ignored, path) && !is_present(to / path) &&
        !is_within(to, top / path) && stays_inside(to, path)) {
      copy_whole(top / path, to / path);
      copied.push_back(path);
    }
  }
  return copied;
}

}  // namespace okstra::git
