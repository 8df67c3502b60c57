#include "stage/workers_content.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "git/refs.hpp"
#include "ledger/retired_copies.hpp"
#include "stage/untouched_files.hpp"
#include "util/signals.hpp"

namespace okstra::stage {
namespace {

/// Inside the worktree, so that a move crosses no file system.
Path aside_folder(const Git& git) {
  return git.location().top / checks::context_folder / "aside";
}

void move_over(const Path& from, const Path& to) {
  fs::remove_all(to);
  if (is_present(from)) {
    make_directories(to.parent_path());
    fs::rename(from, to);
  }
}

/// Brings back what an interrupted run has left aside. Someone may have written in its place since.
void recover_aside(Session& session, const Git& git) {
  const auto folder = aside_folder(git);
  if (!fs::exists(folder)) {
    return;
  }
  const auto& top = git.location().top;
  Strings paths;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (!fs::is_directory(entry.symlink_status())) {
      paths.push_back(entry.path().lexically_relative(folder));
    }
  }
  if (const auto replaced = ledger::copies_to_retire(top, paths); replaced && !replaced->empty()) {
    session.user->tell(
        fmt::format("an interrupted run had set aside {}; a copy of what stood there since is {}",
                    quoted_list(paths, 3), ledger::retire_files(git, *replaced)));
  }
  for (const auto& path : paths) {
    move_over(folder / path, top / path);
  }
  fs::remove_all(folder);
}

/// Without what differs from run to run: each word that has a digit, as times and random names do.
std::string without_numbers(std::string_view text) {
  const auto is_in_word = [](char byte) {
    return std::isalnum(static_cast<unsigned char>(byte)) != 0;
  };
  std::string kept;
  while (!text.empty()) {
    const auto length = std::ranges::find_if_not(text, is_in_word) - text.begin();
    const auto word = text.substr(0, std::max<std::size_t>(static_cast<std::size_t>(length), 1));
    kept += word.find_first_of("0123456789") == std::string_view::npos ? word : "0";
    text.remove_prefix(word.size());
  }
  return kept;
}

/// Whether a check could have written both, in any number of runs.
bool are_alike(const git::FileCopy& first, const git::FileCopy& second) {
  const auto lines = [](const git::FileCopy& file) {
    const auto all = split(without_numbers(file.bytes), '\n');
    return std::set<std::string>(all.begin(), all.end());
  };
  return (contains(first.bytes, '\0') && contains(second.bytes, '\0')) ||
         lines(first) == lines(second);
}

/// The files outside the scope that differ from the index, and that okstra cannot account for yet.
Strings unexplained_paths(Session& session, const OpenStage& stage, const Oid& staged) {
  const auto& git = stage.git;
  const auto unstaged = git::find_unstaged(git);
  auto paths = stage.rules.scope.strays(session.workspace.repository().changed_paths(
      staged, git::content_tree(git, {.edited = unstaged.edited})));
  const auto untouched = untouched_among(git, paths);
  std::erase_if(paths, [&](const auto& path) {
    return contains(untouched, path) ||
           fs::is_directory(fs::symlink_status(git.location().top / path));
  });
  const auto state = session.task.load();
  append(paths, filtered(stage.rules.scope.strays(unstaged.untracked),
                         [&](const auto& path) { return !state.by_products.contains(path); }));
  return paths;
}

/// A check may make a file only because it was set aside, as `touch` and `cp -n` do.
git::FileCopies replaced_files(const Path& aside, const Path& top, const Strings& paths) {
  auto earlier = ledger::copies_to_retire(aside, paths).value_or(git::FileCopies());
  const auto now = ledger::copies_to_retire(top, paths).value_or(git::FileCopies());
  std::erase_if(earlier, [&](const auto& file) {
    return now.contains(file.first) && now.at(file.first) == file.second;
  });
  return earlier;
}

void test_without(Session& session, const OpenStage& stage, const Strings& paths,
                  const Oid& staged) {
  const auto& git = stage.git;
  const auto& top = git.location().top;
  const auto aside = aside_folder(git);
  for (const auto& path : paths) {
    move_over(top / path, aside / path);
  }
  git::write_from_tree(git, staged, paths, top);
  const auto before = git::untracked_paths(git);

  git::FileCopies rewritten;
  std::exception_ptr failure;
  try {
    test_stage(session, stage, rewritten);
  } catch (...) {
    failure = std::current_exception();
  }

  std::set<std::string> made;
  for (const auto& path : session.task.load().by_products) {
    made.insert(std::ranges::binary_search(before, path) || !is_present(top / path)
                    ? ""
                    : without_numbers(path));
  }
  git::FileCopies dropped;
  Strings made_anew;
  bool is_all_explained = true;
  for (const auto& path : paths) {
    const bool is_tracked = session.workspace.repository().read_file(staged, path).has_value();
    if (!is_tracked && is_present(top / path)) {
      made_anew.push_back(path);
      continue;
    }
    const auto copy = git::copy_of(aside / path).value_or(git::FileCopy());
    if (is_tracked ? rewritten.contains(path) && are_alike(copy, rewritten.at(path))
                   : made.contains(without_numbers(path))) {
      dropped.emplace(path, copy);
    } else {
      move_over(aside / path, top / path);
      is_all_explained = false;
    }
  }
  dropped.merge(replaced_files(aside, top, made_anew));
  if (!dropped.empty()) {
    session.user->tell("what the worker's own run of the checks left is removed; a copy is " +
                       ledger::retire_files(git, dropped));
  }
  fs::remove_all(aside);
  throw_if_interrupted();
  if (failure && is_all_explained) {
    std::rethrow_exception(failure);
  }
}

}  // namespace

Content read_workers_content(Session& session, const OpenStage& stage) {
  const auto& [state, rules, git, blames_worker] = stage;
  // In this order, or what comes back would pass for by-products of the interrupted checks.
  note_killed_run(session, git, rules.scope);
  recover_aside(session, git);
  try {
    auto content = read_content(session, git, rules);
    if (uncommitted_strays(session, git, rules, content.tree).empty()) {
      return content;
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it is met again below, if it stands
  }
  if (git::merge_heads(git).empty()) {
    git::unstage_paths(git, rules.scope.strays(git::staged_paths(git)));
  }
  // An index with conflicts has no tree.
  const auto staged = git::merge_heads(git).empty()
                          ? git::staged_tree(git)
                          : git::content_tree(git, {.edited = git::find_unstaged(git).edited});
  if (const auto paths = unexplained_paths(session, stage, staged); !paths.empty()) {
    test_without(session, stage, paths, staged);
  }
  return read_content(session, git, rules);
}

}  // namespace okstra::stage
