#include "stage/content.hpp"

#include <sys/stat.h>

#include <chrono>
#include <future>

#include "checks/worktree_notes.hpp"
#include "gate/safe_hints.hpp"
#include "git/paths.hpp"
#include "git/refs.hpp"
#include "ledger/retired_copies.hpp"
#include "stage/untouched_files.hpp"
#include "util/path_names.hpp"

namespace okstra::stage {
namespace {

Path run_note(const Git& git) {
  return git.location().git_dir / checks::holder_note::running;
}

Path run_lock(const Git& git) {
  return git.location().git_dir / "okstra-running.lock";
}

Path check_products_file(const Git& git) {
  return git.location().git_dir / checks::holder_note::check_products;
}

Strings check_products(const Git& git) {
  return split(read_if_present(check_products_file(git)).value_or(""), '\0');
}

/// Inside the worktree, so that a move crosses no file system.
Path hiding_folder(const Git& git) {
  return git.location().top / checks::context_folder / "hidden";
}

/// Keeps a file's time current for as long as it lives.
class Heartbeat {
 public:
  explicit Heartbeat(const Path& file)
      : beating_(std::async(std::launch::async, [file, stop = stop_.get_future()] {
          while (stop.wait_for(std::chrono::milliseconds(200)) == std::future_status::timeout) {
            std::error_code ignored;
            fs::last_write_time(file, fs::file_time_type::clock::now(), ignored);
          }
        })) {}
  Heartbeat(const Heartbeat&) = delete;
  Heartbeat& operator=(const Heartbeat&) = delete;
  ~Heartbeat() { stop_.set_value(); }

 private:
  std::promise<void> stop_;
  std::future<void> beating_;
};

/// In whole seconds, and of a symbolic link itself.
std::time_t written_at(const Path& path) {
  struct stat status{};
  return ::lstat(path.c_str(), &status) == 0 ? status.st_mtime : 0;
}

Strings strays_since_note(const Git& git, const plan::Scope& scope, const Strings& untracked) {
  const auto before = split(read_file(run_note(git)), '\0');
  // A stage that may change anything has not asked for what its commands leave.
  return filtered(plan::Scope{scope.patterns}.strays(untracked),
                  [&](const auto& path) { return !std::ranges::binary_search(before, path); });
}

void note_by_products(Session& session, const Strings& made, std::string_view maker) {
  if (!made.empty()) {
    session.record(ledger::ByProductsSeen{made});
    session.user->warn(fmt::format("{} made {}, which okstra leaves out of receipts and commits",
                                   maker, quoted_list(made)));
  }
}

void close_note(Session& session, const Git& git, const Strings& made) {
  note_by_products(session, made, "the plan's commands");
  fs::remove(run_note(git));
}

/// The caller holds the run's lock.
void close_abandoned_note(Session& session, const Git& git, const plan::Scope& scope) {
  if (!fs::exists(run_note(git))) {
    return;
  }
  const auto end = written_at(run_note(git)) + 1;
  auto made = strays_since_note(git, scope, git::untracked_paths(git));
  std::erase_if(made, [&](auto& path) { return written_at(git.location().top / path) > end; });
  close_note(session, git, made);
}

std::shared_ptr<const git::PreparedIndex> index_with_digest(const Git& git,
                                                            const git::Unstaged& unstaged,
                                                            const std::string& digest,
                                                            const Content& earlier) {
  return !digest.empty() && digest == earlier.digest
             ? earlier.index
             : std::make_shared<const git::PreparedIndex>(git, unstaged);
}

}  // namespace

void note_killed_run(Session& session, const Git& git, const plan::Scope& scope) {
  if (const auto lock = Lock::try_acquire(run_lock(git))) {
    close_abandoned_note(session, git, scope);
  }
}

Content read_content(Session& session, const Git& git, const ledger::StageRules& rules) {
  note_killed_run(session, git, rules.scope);
  return content_with(session, git, rules, git::find_unstaged(git));
}

Content content_with(Session& session, const Git& git, const ledger::StageRules& rules,
                     git::Unstaged unstaged, const Content& earlier) {
  auto untracked = unstaged.untracked;
  if (!untracked.empty()) {
    const auto state = session.task.load();
    // What one stage's commands left may be another stage's work.
    std::erase_if(unstaged.untracked, [&](const auto& path) {
      return state.by_products.contains(path) && !plan::covers(rules.scope.patterns, path);
    });
  }
  const auto& top = git.location().top;
  const auto strays = rules.scope.strays(unstaged.untracked);
  if (auto objection = gate::object_to_strays(
          rules, strays,
          gate::with_copies(git.host(), {gate::Undo::Way::remove, top}, top, strays))) {
    objection->message += ", which git neither tracks nor ignores";
    throw std::move(*objection);
  }
  auto digest = git::content_digest(git, unstaged);
  auto index = index_with_digest(git, unstaged, digest, earlier);
  unstaged.left_out = untouched_among(git, uncommitted_strays(session, git, rules, index->tree()));
  if (!unstaged.left_out.empty()) {
    digest.clear();
    index = index_with_digest(git, unstaged, digest, earlier);
  }
  return {index->tree(), std::move(unstaged), std::move(untracked), std::move(digest), index};
}

Oid tree_since(const Git& git, const git::Unstaged& unstaged, const Content& earlier) {
  return index_with_digest(git, unstaged, git::content_digest(git, unstaged), earlier)->tree();
}

Strings uncommitted_strays(Session& session, const Git& git, const ledger::StageRules& rules,
                           const Oid& tree) {
  const auto head = session.workspace.branch_tip(rules.branch);
  if (rules.scope.unlimited || head.empty() || git::current_branch(git) != rules.branch) {
    return {};
  }
  return rules.scope.strays(session.workspace.repository().changed_paths(head, tree));
}

git::FileCopies undo_rewrites(Session& session, const Git& git, const plan::Scope& scope,
                              const Oid& before, const Oid& now, std::string_view culprit) {
  const auto& top = git.location().top;
  auto& repository = session.workspace.repository();
  const auto paths = filtered(scope.strays(repository.changed_paths(before, now)), [&](auto& path) {
    return repository.read_file(before, path).has_value() &&
           !fs::is_directory(fs::symlink_status(top / path));
  });
  auto copies = ledger::copies_to_retire(top, paths);
  if (paths.empty() || !copies) {
    return {};
  }
  // It may have been a person, who saved a file just then.
  const auto where = ledger::retire_files(git, *copies);
  git::write_from_tree(git, before, paths, top);
  session.user->warn(fmt::format(
      "{} changed {}, outside the stage's files, and okstra undid that{}\nhint: to commit such "
      "changes, list the files under the plan's `generated`",
      culprit, quoted_list(paths), where.empty() ? "" : "; a copy is " + where));
  for (const auto& path : paths) {
    copies->try_emplace(path);
  }
  return std::move(*copies);
}

Content as_committed(const Content& content) {
  const auto is_by_product = [&](const std::string& path) {
    return !std::ranges::binary_search(content.changes.untracked, path);
  };
  return {.tree = content.tree,
          .changes = {.edited = Strings(), .left_out = content.changes.left_out},
          .untracked = filtered(content.untracked, is_by_product)};
}

Content content_after_hooks(Session& session, const Git& git, const ledger::StageRules& rules,
                            const Content& before) {
  auto unstaged = git::find_unstaged(git);
  note_by_products(session,
                   filtered(rules.scope.strays(unstaged.untracked),
                            [&](const auto& path) {
                              return !std::ranges::binary_search(before.untracked, path);
                            }),
                   "a commit hook");
  note_untouched(git, before.changes.left_out);
  return content_with(session, git, rules, std::move(unstaged));
}

git::Unstaged noting_by_products(Session& session, const Git& git, const plan::Scope& scope,
                                 const Strings& untracked, const std::function<void()>& action,
                                 MadeBy maker) {
  const auto lock = Lock::acquire(run_lock(git));
  close_abandoned_note(session, git, scope);
  write_file(run_note(git), join(untracked, {"\0", 1}), FileKind::derived);
  const auto changed = [&] {
    return maker == MadeBy::setup ? changed_files(session.workspace, git) : Strings();
  };
  auto edited = changed();
  const auto untouched = untouched_among(git, edited);
  std::erase_if(edited, [&](const auto& path) { return contains(untouched, path); });
  const auto take_stock = [&] {
    note_untouched(git,
                   filtered(changed(), [&](const auto& path) { return !contains(edited, path); }));
    auto after = git::find_unstaged(git);
    auto made = strays_since_note(git, scope, after.untracked);
    close_note(session, git, made);
    if (maker == MadeBy::checks && !made.empty()) {
      append(made, check_products(git));
      git::sort_unique(made);
      write_file(check_products_file(git), join(made, {"\0", 1}), FileKind::derived);
    }
    return after;
  };
  try {
    const Heartbeat heartbeat(run_note(git));
    action();
  } catch (const Error&) {
    take_stock();
    throw;
  }
  return take_stock();
}

HiddenByProducts::HiddenByProducts(const Git& git, const Content& content)
    : git_(git), content_(content) {
  for (const auto& path : check_products(git)) {
    if (was_by_product(path)) {
      hide(path);
    }
  }
}

HiddenByProducts::~HiddenByProducts() {
  // Nothing is lost where this fails: the checks make these files again.
  std::error_code ignored;
  for (const auto& path : paths_) {
    if (const auto place = git_.location().top / path;
        !fs::exists(fs::symlink_status(place, ignored))) {
      fs::create_directories(place.parent_path(), ignored);
      fs::rename(hiding_folder(git_) / path, place, ignored);
    }
  }
  fs::remove_all(hiding_folder(git_), ignored);
}

git::Unstaged HiddenByProducts::hide_new(const plan::Scope& scope) {
  auto unstaged = git::find_unstaged(git_);
  unstaged.left_out = content_.changes.left_out;
  std::erase_if(unstaged.untracked, [&](const auto& path) {
    const bool is_new = !std::ranges::binary_search(content_.untracked, path) &&
                        !plan::covers(scope.patterns, path);
    if (is_new || (was_by_product(path) && is_present(hiding_folder(git_) / path))) {
      hide(path);
    }
    return is_new || was_by_product(path);
  });
  return unstaged;
}

void HiddenByProducts::hide(const std::string& path) {
  const auto place = hiding_folder(git_) / path;
  write_if_changed(hiding_folder(git_).parent_path() / ".gitignore", "*\n", FileKind::derived);
  make_directories(place.parent_path());
  if (fs::remove_all(place) == 0) {
    paths_.push_back(path);
  }
  fs::rename(git_.location().top / path, place);
}

bool HiddenByProducts::was_by_product(const std::string& path) const {
  return std::ranges::binary_search(content_.untracked, path) &&
         !std::ranges::binary_search(content_.changes.untracked, path);
}

}  // namespace okstra::stage
