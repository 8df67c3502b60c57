#include "checks/commit_checks.hpp"

#include "checks/foreign_code.hpp"
#include "checks/mentions.hpp"
#include "checks/no_tests.hpp"
#include "git/paths.hpp"
#include "git/search.hpp"
#include "git/staged.hpp"
#include "git/submodules.hpp"
#include "git/worktree_registry.hpp"
#include "util/regex.hpp"

namespace okstra::checks {
namespace {

/// In one checkout, two stages differ in OKSTRA_STAGE and in the context. A program may put a
/// variable's name together, so any name counts that is not plainly OKSTRA_PORT or OKSTRA_TASK.
constexpr const char* asks_for_stage =
    R"(OKSTRA([^_]|$)|OKSTRA_([^PT]|$)|okstra_(stage|context)|\.okstra.{1,6}context)";

}  // namespace

CommitChecks::CommitChecks(Workspace& workspace, const Task& task, const Plan& plan,
                           std::string_view name, const Oid& commit, sandbox::Author author)
    : workspace_(workspace),
      task_(task),
      plan_(plan),
      commit_(workspace.commit(commit)),
      checkout_(workspace, task, name, commit),
      env_(make_command_env(workspace, task, plan, checkout_.git(), "", author)) {}

void CommitChecks::run_setup() {
  if (!plan_.setup.empty()) {
    checks::run_setup(env_, plan_);
    restore_tracked_files();
  }
  auto made = git::untracked_paths(checkout_.git());
  append(made, changed_submodules());
  git::sort_unique(made);
  made_by_setup_ = std::move(made);
}

ledger::CommandRun CommitChecks::run_suite() {
  auto env = env_;
  env.log = task_.output_path("suite");
  return run(env, plan_.suite, "suite");
}

bool CommitChecks::resume(const Path& log) {
  env_.log = log;
  if (!fs::exists(checkout_.path() / ".git")) {
    return false;
  }
  removed_.clear();
  last_seen_ = {};
  remove_new_files();
  return restore_tracked_files().empty() && removed_.empty();
}

std::vector<ledger::CommandRun> CommitChecks::run_stage(const Stage& stage) {
  // A command may test what the one before it built, so only a whole list of them is shared.
  if (passed_.contains(stage.post) && std::ranges::none_of(stage.post, [&](auto& command) {
        return can_tell_stages_apart(command);
      })) {
    return {};
  }
  auto env = env_;
  env.variables["OKSTRA_STAGE"] = stage.id;
  removed_.clear();
  std::vector<ledger::CommandRun> runs;
  runs.reserve(stage.post.size());
  for (const auto& command : stage.post) {
    runs.push_back(run(env, command, "post command"));
  }
  passed_.insert(stage.post);
  return runs;
}

Strings CommitChecks::warnings() {
  Strings commands{plan_.suite};
  for (const auto& list : passed_) {
    append(commands, list);
  }
  auto warnings = warnings_;
  append(warnings,
         foreign_code_warnings(workspace_, checkout_.git(), env_.variables, commands, last_seen_));
  return warnings;
}

ledger::CommandRun CommitChecks::run(const CommandEnv& env, const std::string& command,
                                     std::string_view kind) try {
  last_seen_ = {};
  auto passed = run_command(env, command, kind);
  append_new(warnings_, no_test_warnings({passed}));
  const auto& git = checkout_.git();
  auto unstaged = git::find_unstaged(git);
  const bool was_intact = is_intact(unstaged);
  if (const auto changed = was_intact ? Strings() : git::reset_tracked_files(git, commit_.id);
      !changed.empty()) {
    append_new(warnings_,
               {fmt::format("this check changed {}, which may be out of date as committed: {}",
                            quoted_list(changed, 3), command)});
  }
  if (!was_intact || !std::ranges::includes(made_by_setup_, unstaged.untracked)) {
    remove_new_files();
  } else {
    last_seen_ = std::move(unstaged);
  }
  return passed;
} catch (Error& error) {
  if (!removed_.empty()) {
    error.details.push_back("hint: " + removed_files_hint(removed_));
  }
  restore_tracked_files();
  remove_new_files();
  throw;
}

bool CommitChecks::can_tell_stages_apart(const std::string& command) {
  static const Regex asks(asks_for_stage);
  if (!files_tell_stages_apart_) {
    Strings plan_files;
    if (const auto approval = task_.load().approval;
        approval && is_safe_relative(approval->files.at(0).path)) {
      plan_files.push_back(approval->files.at(0).path);
    }
    files_tell_stages_apart_ =
        asks.occurs_in(plan_.setup) ||
        !git::tracked_files_matching(checkout_.git(), asks_for_stage, plan_files).empty();
  }
  return *files_tell_stages_apart_ || asks.occurs_in(with_named_files(checkout_.git(), {command}));
}

bool CommitChecks::is_intact(const git::Unstaged& unstaged) const {
  const auto& git = checkout_.git();
  return unstaged.edited && unstaged.edited->empty() && changed_submodules().empty() &&
         git::Staged(git).tree_name() == commit_.tree &&
         read_if_present(git.location().git_dir / "HEAD") == commit_.id + '\n';
}

Strings CommitChecks::restore_tracked_files() {
  const auto& git = checkout_.git();
  return is_intact(git::find_unstaged(git)) ? Strings() : git::reset_tracked_files(git, commit_.id);
}

Strings CommitChecks::changed_submodules() const {
  if (!fs::exists(checkout_.path() / ".gitmodules")) {
    return {};
  }
  auto changed = git::edited_submodules(checkout_.git());
  for (const auto& path : git::submodules_with_work(checkout_.git())) {
    append_new(changed, contains(made_by_setup_, path) ? Strings() : Strings{path});
  }
  return changed;
}

void CommitChecks::remove_new_files() {
  for (const auto& path : changed_submodules()) {
    if (const auto submodule = git::repository_at(workspace_.host(), checkout_.path() / path)) {
      for (const auto& file : git::untracked_paths(*submodule)) {
        fs::remove_all(checkout_.path() / path / file);
      }
    }
  }
  // A new .gitignore may have hidden further files.
  for (bool may_be_more = true; may_be_more;) {
    may_be_more = false;
    for (const auto& path : git::untracked_paths(checkout_.git())) {
      if (!std::ranges::binary_search(made_by_setup_, path)) {
        fs::remove_all(checkout_.path() / path);
        removed_.push_back(path);
        may_be_more |= Path(path).filename() == ".gitignore";
      }
    }
  }
}

std::string removed_files_hint(const Strings& removed) {
  return fmt::format(
      "each check starts without what earlier ones made, here {}; to hand such a file on, have git "
      "ignore it",
      quoted_list(removed, 3));
}

}  // namespace okstra::checks
