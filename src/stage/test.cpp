#include "stage/test.hpp"

#include "checks/commit_checks.hpp"
#include "checks/foreign_code.hpp"
#include "checks/ignored_outputs.hpp"
#include "checks/no_tests.hpp"
#include "gate/objections.hpp"
#include "git/submodules.hpp"
#include "stage/flakes.hpp"
#include "stage/start.hpp"
#include "stage/untouched_files.hpp"
#include "util/clock.hpp"

namespace okstra::stage {
namespace {

/// One run of a stage's commands.
struct TestRound {
  std::vector<ledger::CommandRun> runs;
  Content after;
  Strings changed;  ///< What any of the commands changed, even if a later one changed it back.
};

/// `rewritten` gets the tracked files outside the scope that the commands changed, pass or fail.
TestRound run_round(Session& session, const OpenStage& stage, const checks::CommandEnv& env,
                    const Content& before, git::FileCopies& rewritten) {
  const auto& git = stage.git;
  const auto& rules = stage.rules;
  TestRound round;
  // Returns whether it has put any file back.
  const auto note_changes = [&](const Oid& tree) {
    if (tree == before.tree) {
      return false;
    }
    const auto undone = undo_rewrites(session, git, rules.scope, before.tree, tree, "a check");
    append_new(round.changed,
               filtered(session.workspace.repository().changed_paths(before.tree, tree),
                        [&](const auto& path) { return !undone.contains(path); }));
    rewritten.insert(undone.begin(), undone.end());
    return !undone.empty();
  };
  const auto run_all = [&] {
    HiddenByProducts hidden(git, before);
    for (const auto& command : rules.post) {
      if (!round.runs.empty()) {
        note_changes(tree_since(git, hidden.hide_new(rules.scope), before));
      }
      try {
        round.runs.push_back(checks::run_command(env, command, "post command"));
      } catch (Error& error) {
        if (!hidden.paths().empty()) {
          error.hints.push_back(checks::removed_files_hint(hidden.paths()));
        }
        note_untouched(git, before.changes.left_out);
        note_changes(tree_since(git, hidden.hide_new(rules.scope), before));
        throw;
      }
    }
    note_untouched(git, before.changes.left_out);
  };
  auto unstaged =
      noting_by_products(session, git, rules.scope, before.untracked, run_all, MadeBy::checks);
  round.after = content_with(session, git, rules, std::move(unstaged), before);
  if (note_changes(round.after.tree)) {
    round.after = read_content(session, git, rules);
  }
  return round;
}

/// The round that stands in for one that has failed, if the failure turns out to be a flake.
std::optional<TestRound> second_round(Session& session, const OpenStage& stage,
                                      const Content& before, const Error& failure) {
  const auto flake = possible_flake(stage.state, stage.rules.stage, before.tree, failure);
  if (!stage.blames_worker || !flake) {
    return std::nullopt;
  }
  // What a failed run has done to the work would be committed untested.
  auto after = read_content(session, stage.git, stage.rules);
  if (after.tree != before.tree) {
    return std::nullopt;
  }
  auto runs = run_stage_again(session, stage.state, *flake);
  return runs ? std::optional(TestRound{std::move(*runs), std::move(after)}) : std::nullopt;
}

/// A receipt that a later run has contradicted must not let a commit through.
TestRound run_round_or_void_receipt(Session& session, const OpenStage& stage,
                                    const checks::CommandEnv& env, const Content& before,
                                    git::FileCopies& rewritten) try {
  return run_round(session, stage, env, before, rewritten);
} catch (const Error& failure) {
  if (ledger::find_own_receipt(session.task, before.tree, stage.rules)) {
    fs::remove(session.task.state_dir() / ledger::receipt_name(before.tree, stage.rules.post));
  }
  if (auto round = second_round(session, stage, before, failure)) {
    return std::move(*round);
  }
  throw;
}

/// `before` is what the worktree holds now.
Tested test_content(Session& session, const OpenStage& stage, const checks::CommandEnv& env,
                    Content before, git::FileCopies& rewritten) {
  const auto& [state, rules, git, blames_worker] = stage;
  if (const auto edited = git::edited_submodules(git); !edited.empty()) {
    throw refusal("{} has uncommitted edits in the submodule {}, which no receipt could cover",
                  rules.label, quoted_list(edited))
        .hint("commit them in the submodule, or stash them there")
        .hint("if the build makes them: git config submodule.NAME.ignore dirty");
  }
  if (!before.changes.edited) {
    git::check_out_skipped_files(git);
  }
  auto round = run_round_or_void_receipt(session, stage, env, before, rewritten);
  if (!round.changed.empty()) {
    session.user->emit(events::ChecksRepeated{round.changed});
    before = std::move(round.after);
    round = run_round_or_void_receipt(session, stage, env, before, rewritten);
  }
  if (!round.changed.empty()) {
    throw refusal("{} earned no receipt: {} changed during both runs", rules.label,
                  quoted_list(round.changed))
        .hint("a receipt needs a run that changes nothing; ignore what changes every time");
  }
  check_ignored_outputs(session, stage, round.after);  // The commands may have made them.
  session.user->warn_of(checks::no_test_warnings(round.runs));
  session.user->warn_of(checks::foreign_code_warnings(session.workspace, git, env.variables,
                                                      rules.post, round.after.changes));
  ledger::Receipt receipt{.tree = before.tree,
                          .stage = rules.stage,
                          .shell = rules.shell,
                          .at = timestamp(),
                          .validation = std::move(round.runs)};
  ledger::write_receipt(session.task, receipt);
  return {std::move(round.after), std::move(receipt)};
}

}  // namespace

OpenStage open_stage(Session& session, std::string_view stage) {
  auto state = session.task.load();
  auto rules = ledger::rules_of(state, stage);
  if (rules.status != ledger::Status::started) {
    throw gate::closed_stage(rules);
  }
  if (!state.progress(stage).prepared) {
    throw refusal("the worktree of {} is not ready", rules.label)
        .hint("finish starting it: git okstra stage start {}", stage);
  }
  auto git = open_worktree(session, state.progress(stage).start);
  team::renew_gate_cache(session.task, rules.stage);
  return {std::move(state), std::move(rules), std::move(git)};
}

Strings check_ignored_outputs(Session& session, const OpenStage& stage, const Content& content) {
  const auto& [state, rules, git, blames_worker] = stage;
  const auto [declared, likely] =
      checks::find_ignored_outputs(git, content.changes, state.stage(rules.stage), state.plan,
                                   session.task.locate(state.approved().origin));
  const auto describe = [&worktree = git](const Strings& paths) {
    return fmt::format("the ignore rule {} keeps {} out of every commit",
                       git::ignore_rule_for(worktree, paths.front()).value_or("of git's"),
                       quoted_list(paths, 3));
  };
  const auto remedy = [&top = git.location().top](const Strings& paths) {
    return fmt::format("if it is part of the work: {} add -f -- {}", gate::git_in(top),
                       shell_quote(paths.front()));
  };
  if (!declared.empty()) {
    throw refusal("{} declares files that git ignores: {}", rules.label, describe(declared))
        .hint("{}", remedy(declared))
        .hint("if a build makes it, list it under the plan's `generated` instead");
  }
  return likely.empty() ? Strings() : Strings{describe(likely) + "\nhint: " + remedy(likely)};
}

Tested test_stage(Session& session, const OpenStage& stage) {
  git::FileCopies rewritten;
  return test_stage(session, stage, rewritten);
}

Tested test_stage(Session& session, const OpenStage& stage, git::FileCopies& rewritten) {
  const auto& [state, rules, git, blames_worker] = stage;
  const auto env = session.command_env(state, git, rules.stage);
  if (state.progress(rules.stage).needs_setup) {
    noting_by_products(session, git, {rules.scope.patterns}, git::untracked_paths(git),
                       [&] { checks::run_setup(env, state.plan); });
    session.record(ledger::Prepared{rules.stage});
  }
  auto tested = test_content(session, stage, env, read_content(session, git, rules), rewritten);
  session.user->warn_of(check_ignored_outputs(session, stage, tested.content));
  return tested;
}

Tested ensure_receipt(Session& session, const OpenStage& stage, Content content) {
  if (auto receipt = ledger::find_own_receipt(session.task, content.tree, stage.rules)) {
    return {std::move(content), std::move(*receipt)};
  }
  const auto& [state, rules, git, blames_worker] = stage;
  if (state.progress(rules.stage).needs_setup) {
    return test_stage(session, stage);
  }
  git::FileCopies rewritten;
  return test_content(session, stage, session.command_env(state, git, rules.stage),
                      std::move(content), rewritten);
}

}  // namespace okstra::stage
