#include "app/prove.hpp"

#include "checks/checkout.hpp"
#include "checks/foreign_code.hpp"
#include "checks/worktrees.hpp"
#include "contracts/project.hpp"
#include "gate/trailers.hpp"
#include "git/default_branch.hpp"
#include "git/history.hpp"
#include "git/merge.hpp"
#include "git/paths.hpp"
#include "git/prepared_index.hpp"
#include "git/settings.hpp"
#include "git/submodules.hpp"
#include "proof/acceptance.hpp"
#include "proof/project_commands.hpp"
#include "proof/prove.hpp"
#include "proof/task_proofs.hpp"
#include "util/hash.hpp"
#include "util/path_names.hpp"
#include "util/regex.hpp"

namespace okstra::app {
namespace {

constexpr std::chrono::seconds usual_budget{60};
/// A small budget is meant to cut the map short, and not the runs that a verdict needs.
constexpr std::chrono::seconds least_time_for_a_run{30};

struct ProvedRange {
  Oid base;
  Oid head;
};

/// HEAD with the uncommitted edits and the new files, as a commit that no ref has.
Oid commit_of_work_tree(Workspace& workspace) {
  const auto& git = workspace.git();
  const auto head = workspace.commit("HEAD");
  if (const auto edited = git::edited_submodules(git); !edited.empty()) {
    throw misuse("the submodule {} has uncommitted edits, which no checkout could have",
                 quoted_list(edited))
        .hint("commit them there, or name a range of commits");
  }
  const auto tree = git::content_tree(git, git::find_unstaged(git));
  return tree == head.tree
             ? head.id
             : git::commit_tree(git, tree, {head.id}, "Uncommitted work", git::Authorship::scratch);
}

ProvedRange range_to_prove(Workspace& workspace, const std::string& range) {
  static const Regex two_ends(R"(^(.*?)\.\.\.?(.*)$)");
  if (!workspace.repository().find_commit("HEAD")) {
    throw misuse("there is no commit yet to compare the work with");
  }
  const auto ends = two_ends.find(range);
  const auto commit = [&](const std::string& name) {
    return workspace.commit(name.empty() ? "HEAD" : name).id;
  };
  const auto head = ends ? commit(ends->at(2)) : commit_of_work_tree(workspace);
  const auto base =
      range.empty() ? git::start_of_work(workspace)
                    : git::merge_base(workspace.git(), commit(ends ? ends->at(1) : range), head);
  if (!base) {
    throw misuse("cannot tell where the work began: {}",
                 range.empty() ? "it shares no commit with a default branch"
                               : fmt::format("the ends of '{}' share no commit", range))
        .hint("name its base, as in: git okstra prove develop")
        .hint("in a shallow clone, first: git fetch --unshallow");
  }
  return {*base, head};
}

/// The base's files choose it, so that a change cannot bring an easier one.
std::string test_command(Context& context, const ProveRequest& request, const ProvedRange& range) {
  auto command = request.command.empty()
                     ? git::setting_text(context.settings(), Setting::test_command)
                     : request.command;
  for (const auto& commit : {range.base, range.head}) {
    if (trim(command).empty()) {
      command = proof::propose_test_command(
          context.host(), git::files_in_tree(context.workspace().repository(), commit));
    }
  }
  if (command.empty()) {
    throw misuse("cannot tell how this project's tests are run")
        .hint(
            "name the command with --command, or for good: git config okstra.testCommand COMMAND");
  }
  return command;
}

/// The base's too, or a change could call its own code a test.
Strings test_globs(Context& context, const ProvedRange& range) {
  const auto project_at = [&](const Oid& commit) {
    return contracts::read_project(git::files_in_tree(context.workspace().repository(), commit));
  };
  auto globs = project_at(range.base).tests;
  const auto head = project_at(range.head);
  for (const auto& line : text::format_diagnostics(head.warnings)) {
    context.user().tell(line);
  }
  if (head.tests != globs) {
    context.user().warn(
        "the change edits `tests` in project.json; that counts once it is on the base");
  }
  return globs;
}

std::vector<plan::TestChange> accepted_changes(Context& context, const ProveRequest& request,
                                               const ProvedRange& range) {
  const auto& top = context.git().location().top;
  auto accepted = mapped(request.accept, [&](const std::string& subject) {
    const auto here = fs::weakly_canonical(subject);
    return plan::TestChange{
        is_present(here) && is_within(here, top) && here != top ? shown_path(top, here) : subject,
        "by --accept"};
  });
  for (const auto& commit : context.workspace().repository().history({range.head}, {range.base})) {
    for (const auto& name : gate::stages_in_trailers(commit.message)) {
      if (const Task task(context.git().location().common_dir, name.task); task.exists()) {
        append(accepted, proof::accepted_in(task.load(), {name.stage}));
      }
    }
    for (auto& change : proof::changes_in_trailers(commit.message)) {
      if (change.reason.empty()) {
        context.user().warn(fmt::format(
            "commit {} accepts nothing, as it gives no reason; write: Okstra-Changes-Tests: {} - "
            "REASON",
            git::abbreviated(commit.id), change.subject.empty() ? "PATH" : change.subject));
      } else {
        accepted.push_back(std::move(change));
      }
    }
  }
  return accepted;
}

/// An editable install leads to the user's checkout, unless this one comes before it.
void put_own_python_first(Workspace& workspace, const Git& checkout, checks::CommandEnv& env) {
  const auto& top = env.directory;
  if ((fs::exists(top / "pyproject.toml") || fs::exists(top / "setup.py")) &&
      !checks::foreign_code_warnings(workspace, checkout, env.variables, {}).empty()) {
    Strings folders{top / "src", top};
    append(folders, split_list(workspace.host().variable("PYTHONPATH"), ":"));
    env.variables["PYTHONPATH"] = join(folders, ":");
  }
}

}  // namespace

Proved prove(Context& context, const ProveRequest& request) {
  auto& workspace = context.workspace();
  context.warn_of_settings();
  const auto range = range_to_prove(workspace, request.range);
  proof::ProofRequest asked{.base = range.base,
                            .commands = {test_command(context, request, range)},
                            .test_globs = test_globs(context, range),
                            .accepted = accepted_changes(context, request, range),
                            .budget = request.budget.value_or(usual_budget)};
  if (workspace.commit(range.base).tree == workspace.commit(range.head).tree) {
    context.user().warn("nothing has changed; to prove the last commit: git okstra prove HEAD~");
  }

  const auto& top = workspace.location().top;
  const checks::CheckoutPlace place{.home = checks::worktrees_of_project(workspace) / "prove",
                                    .origin = top};
  checks::sweep_checkouts(workspace, place.home, false);
  const checks::Checkout checkout(workspace, place, sha256(top.native()).substr(0, 8), range.head);
  asked.is_setup_guessed =
      request.setup.empty() && !git::is_set(context.settings(), Setting::test_setup);
  asked.setup = request.setup.empty() ? git::setting_text(context.settings(), Setting::test_setup)
                                      : request.setup;
  if (asked.is_setup_guessed) {
    asked.setup = proof::propose_test_setup(checkout.path());
  }
  auto env = checks::make_command_env(
      workspace, context.host().find_program("bash") ? plan::Shell::bash : plan::Shell::sh,
      checkout.git(), sandbox::Author::person_or_command);
  if (request.budget && request.budget->count() > 0) {
    env.time_limit = std::min(env.time_limit, std::max(*request.budget, least_time_for_a_run));
  }
  put_own_python_first(workspace, checkout.git(), env);
  return {proof::prove(workspace, context.user(), checkout.git(), std::move(env), asked),
          request.require, request.markdown};
}

}  // namespace okstra::app
