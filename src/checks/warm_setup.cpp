#include "checks/warm_setup.hpp"

#include "checks/mentions.hpp"
#include "checks/pool.hpp"
#include "checks/setup_note.hpp"
#include "checks/worktrees.hpp"
#include "git/index.hpp"
#include "git/refs.hpp"
#include "git/worktree_registry.hpp"
#include "ledger/gate_cache.hpp"
#include "plan/setup_inputs.hpp"
#include "util/file_clone.hpp"
#include "util/hash.hpp"
#include "util/job.hpp"
#include "util/path_names.hpp"
#include "util/regex.hpp"

namespace okstra::checks {
namespace {

class WarmSetup {
 public:
  WarmSetup(Workspace& workspace, const CommandEnv& env, const Plan& plan)
      : workspace_(workspace),
        env_(env),
        plan_(plan),
        git_(workspace.git().at(env.directory)),
        head_(git::head_commit(git_)),
        script_(with_named_files(git_, {plan.setup})),
        inputs_(plan::setup_inputs_of(plan, {.read = [&](const std::string& path) {
                                        return workspace.repository().read_file(head_, path);
                                      }})) {}

  void ensure(const Path& sibling, Reuse reuse) {
    auto note = read_setup_note(git_);
    if (!holds(note, env_.directory)) {
      distrust_setup(git_);
      // An installer may leave a package that the lock file no longer lists.
      for (const auto& path : reuse == Reuse::everything ? Strings() : note.made) {
        fs::remove_all(env_.directory / path);
      }
      if (!copy_from(reuse == Reuse::everything ? source_for(sibling) : sibling, note.made) &&
          !run(note.made)) {
        write_setup_note(git_, {.made = std::move(note.made)});
        return;
      }
    }
    write_setup_note(git_, {command(), {head_}, std::move(note.made)});
  }

 private:
  [[nodiscard]] bool is_confined() const { return env_.sandbox.level == sandbox::Level::confine; }

  /// A setup that asks which stage it is for is another command in each. So is a confined one,
  /// which fills other caches.
  [[nodiscard]] std::string command() const {
    static const Regex asks_for_stage("OKSTRA_(STAGE|CONTEXT)");
    const bool varies = plan_.setup_inputs.empty() && asks_for_stage.occurs_in(script_);
    return sha256(join({std::string(plan::shell_names[plan_.shell]), plan_.setup,
                        varies ? env_.variables.at("OKSTRA_STAGE").value_or("") : ""},
                       "\n") +
                  (is_confined() ? "\nconfined" : ""));
  }

  /// CMake finds the files of a `file(GLOB)` only when it configures.
  [[nodiscard]] bool is_input(const Oid& earlier, const std::string& path) const {
    static const Regex lists_files(R"(\bcmake\b)");
    auto& repository = workspace_.repository();
    return inputs_.allows(path) ||
           (plan_.setup_inputs.empty() && lists_files.occurs_in(script_) &&
            !(repository.read_file(earlier, path) && repository.read_file(head_, path)));
  }

  [[nodiscard]] bool holds(const SetupNote& note, const Path& top) const {
    auto& repository = workspace_.repository();
    const auto has_same_inputs = [&](const Oid& commit) {
      return repository.find_commit(commit) &&
             std::ranges::none_of(repository.changed_paths(commit, head_),
                                  [&](const auto& path) { return is_input(commit, path); });
    };
    // What a build made may since have been built again, from a proof's or a reviewer's edits.
    return !inputs_.unlimited && note.command == command() &&
           std::ranges::all_of(note.commits, has_same_inputs) &&
           std::ranges::all_of(note.made, [&](auto& path) { return is_present(top / path); });
  }

  /// The sibling, or else a worktree that no stage is changing, such as another reviewer's.
  [[nodiscard]] Path source_for(const Path& sibling) const {
    const auto has_setup = [&](const Path& path) {
      const auto other = is_pooled(path) ? git::repository_at(env_.host, path) : std::nullopt;
      return other && !ledger::marked_stage(other->location().git_dir) &&
             holds(read_setup_note(*other), path);
    };
    auto paths = list_directory(env_.directory.parent_path());
    paths.insert(paths.begin(), sibling);
    const auto found = std::ranges::find_if(paths, has_setup);
    return found == paths.end() ? Path() : *found;
  }

  bool copy_from(const Path& sibling, Strings& made) {
    // These keep a part of what they make elsewhere, under the worktree's name.
    static const Regex is_bound(
        R"(\b(poetry|pipenv|hatch|pdm|direnv|mise|conda|docker|OKSTRA_PORT)\b)");
    static const Regex uses_temporary(R"(/tmp\b|\bTMPDIR\b)");
    const auto source = is_pooled(sibling) ? find_worktree(workspace_, sibling) : std::nullopt;
    const auto theirs = source ? read_setup_note(*source) : SetupNote();
    if (!holds(theirs, sibling) || is_bound.occurs_in(script_) ||
        (is_confined() && uses_temporary.occurs_in(script_))) {
      return false;
    }
    const auto can_move = [&](const fs::directory_entry& file) {
      if (!file.is_symlink() && !file.is_regular_file()) {
        return false;
      }
      const auto text =
          file.is_symlink() ? fs::read_symlink(file).native() : read_file(file, 256 * mebibyte);
      return text.find(sibling.native()) == std::string::npos;
    };
    // The copies wait here until all are whole.
    const auto staging = env_.directory / context_folder / "setup";
    write_if_changed(staging.parent_path() / ".gitignore", "*\n", FileKind::derived);
    const auto copies = [&](const auto& path) {
      try {
        make_directories((staging / path).parent_path());
        return clone_tree(sibling / path, staging / path, can_move);
      } catch (const std::exception&) {
        return false;  // The setup itself may still succeed.
      }
    };
    // Its holder may have begun another setup meanwhile.
    const bool is_whole =
        std::ranges::all_of(theirs.made, copies) && holds(read_setup_note(*source), sibling);
    for (const auto& path : is_whole ? theirs.made : Strings()) {
      fs::remove_all(env_.directory / path);
      make_directories((env_.directory / path).parent_path());
      fs::rename(staging / path, env_.directory / path);
    }
    fs::remove_all(staging);
    made = is_whole ? theirs.made : made;
    return is_whole;
  }

  /// Returns whether all that it has made will outlast the worktree's change of hands, as a process
  /// and an unignored file will not.
  bool run(Strings& made) {
    const auto before = git::ignored_paths(git_);
    run_setup(env_, plan_);
    made = filtered(git::ignored_paths(git_), [&](const auto& path) {
      return !is_within(path, context_folder) && !is_within(context_folder, path) &&
             (!std::ranges::binary_search(before, path) || contains(made, path));
    });
    return job_members(env_.job()).empty() && git::find_unstaged(git_).is_nothing();
  }

  Workspace& workspace_;
  const CommandEnv& env_;
  const Plan& plan_;
  Git git_;
  Oid head_;
  std::string script_;
  plan::Scope inputs_;
};

}  // namespace

void ensure_setup(Workspace& workspace, const CommandEnv& env, const Plan& plan,
                  const Path& sibling, Reuse reuse) {
  if (plan.setup.empty() || !is_pooled(env.directory)) {
    run_setup(env, plan);
  } else {
    WarmSetup(workspace, env, plan).ensure(sibling, reuse);
  }
}

}  // namespace okstra::checks
