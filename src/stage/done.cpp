#include "stage/done.hpp"

#include "checks/worktrees.hpp"
#include "gate/documents.hpp"
#include "gate/large_changes.hpp"
#include "gate/objections.hpp"
#include "gate/own_changes.hpp"
#include "gate/safe_hints.hpp"
#include "gate/trailers.hpp"
#include "git/committing.hpp"
#include "git/history.hpp"
#include "git/index.hpp"
#include "git/merge.hpp"
#include "git/operation.hpp"
#include "git/refs.hpp"
#include "git/submodules.hpp"
#include "git/worktree_registry.hpp"
#include "hooks/health.hpp"
#include "ledger/retired_copies.hpp"
#include "stage/fix.hpp"
#include "stage/leaving_worktree.hpp"
#include "stage/test.hpp"
#include "stage/workers_content.hpp"

namespace okstra::stage {
namespace {

Commit head_of(Session& session, const OpenStage& stage) {
  const auto& branch = stage.state.progress(stage.rules.stage).start.branch;
  gate::enforce(gate::check_head(
      stage.git, stage.rules, branch,
      {.branch = git::current_branch(stage.git), .worktree = stage.git.location().top}));
  return session.workspace.commit(git::branch_ref(branch));
}

void check_resolution(Session& session, const Git& git, const ledger::Conflict& conflict,
                      const std::vector<Oid>& parents, const Oid& tree) {
  auto& repository = session.workspace.repository();
  if (std::ranges::none_of(
          parents, [&](const Oid& id) { return repository.is_ancestor(conflict.theirs, id); })) {
    throw refusal("the merge that this stage is for was abandoned")
        .hint("take it up again: {} merge {}", gate::git_in(git.location().top),
              git::abbreviated(conflict.theirs));
  }
  for (const auto& path : conflict.paths) {
    const auto text = '\n' + repository.read_file(tree, path).value_or("");
    if (text.find("\n<<<<<<< ") != std::string::npos) {
      throw refusal("'{}' still has conflict markers", path).hint("resolve the conflict there");
    }
  }
}

/// A checkout, other than a stage's, in which files of that scope were committed since the stage
/// was started.
std::optional<Path> checkout_with_work(const Git& git, const ledger::Progress& progress,
                                       const plan::Scope& scope) {
  for (const auto& worktree : git::registered_worktrees(git)) {
    if (!git::is_usable(worktree) || ledger::marked_stage(worktree.git_dir)) {
      continue;
    }
    const auto changed = git::paths_committed_since(git.at(worktree.path), progress.holder.since,
                                                    progress.start.base);
    if (std::ranges::any_of(changed, [&](const auto& path) { return scope.allows(path); })) {
      return worktree.path;
    }
  }
  return std::nullopt;
}

/// Judges the tree as the stage's final one, with or without a commit that holds it yet.
gate::OwnChanges check_work(Session& session, const OpenStage& stage, const Oid& tree,
                            const FinishOptions& options) {
  const auto& [state, rules, git, blames_worker] = stage;
  auto parents = git::merge_heads(git);
  parents.push_back(head_of(session, stage).id);
  auto own = gate::own_changes(session.workspace, state, rules.stage, parents, tree);
  const auto strays = rules.scope.strays(own.paths);
  const gate::Undo undo{gate::Undo::Way::restore, git.location().top, own.baseline};
  gate::enforce(gate::object_to_strays(rules, strays,
                                       gate::with_copies(git.host(), undo, undo.worktree, strays)));

  const auto& files = state.stage(rules.stage).files;
  const auto& adopted = state.progress(rules.stage).starts_with;
  if (const auto& fix = state.progress(rules.stage).fix; fix && fix->merge) {
    check_resolution(session, git, *fix->merge, parents, tree);
  } else if (!adopted.empty()) {
    const auto paths =
        git::merge_trees(git, state.progress(rules.stage).start.base, adopted).conflicts;
    check_resolution(session, git, {.theirs = adopted, .paths = paths}, parents, tree);
  } else if (own.paths.empty() && !(files && files->empty()) && options.empty_reason.empty() &&
             !state.is_reopened(rules.stage)) {
    const auto elsewhere = checkout_with_work(git, state.progress(rules.stage), rules.scope);
    throw refusal("{} changed nothing in '{}'{}", rules.label, git.location().top.native(),
                  elsewhere ? fmt::format("; its files were committed in another checkout, '{}'",
                                          elsewhere->native())
                            : "")
        .hint("work done in another checkout does not count")
        .hint("if that is right: git okstra stage done {} --allow-empty REASON", rules.stage);
  }
  gate::enforce(
      gate::object_to_documents(gate::check_documents(session.workspace, tree, own.paths)));
  return own;
}

void warn_of_large_changes(Session& session, const OpenStage& stage, const Content& content) {
  const auto& base = stage.state.progress(stage.rules.stage).start.base;
  if (gate::may_be_large(stage.git.location().top,
                         session.workspace.repository().changed_paths(base, content.tree))) {
    session.user->warn_of(gate::large_change_warnings(stage.git, base, content.tree));
  }
}

bool is_committed(Session& session, const OpenStage& stage, const Content& content) {
  return content.tree == head_of(session, stage).tree && git::merge_heads(stage.git).empty();
}

/// Whether the files stay as they are while git commits. Another tool's hook or a merge's stash may
/// change them, and so may a person while git waits for a signature.
bool is_plain_commit(Session& session, const Git& git) {
  // A setup or a worker may just have installed a hook manager.
  const auto& known = session.workspace.config();
  const auto config = known.still_holds() ? known : Config(git);
  return git.is_ordinary() && !fs::exists(git.location().git_dir / "MERGE_AUTOSTASH") &&
         git::users_authorship(config) != git::Authorship::signer &&
         hooks::has_only_gates(git.location(), config);
}

/// Goes on to the next message for as long as the commit-msg hook refuses. If it refuses all, the
/// result is that of the first.
git::CommitResult commit(Session& session, const OpenStage& stage, const Content& content,
                         const FinishOptions& options, bool is_plain) {
  const auto& branch = stage.state.progress(stage.rules.stage).start.branch;
  const git::GitOperation operation(stage.git, git::locks_for_commit(stage.git.location(), branch));
  if (!content.index || !content.index->install(stage.git)) {
    git::stage_changes(operation.git(), content.changes);
  }
  const auto commit_index =
      is_plain && !content.changes.may_be_stale ? git::commit_without_refresh : git::commit_staged;
  const auto attempt = [&](const std::string& message) {
    return commit_index(operation.git(),
                        gate::with_trailers(stage.git, signed_off(session.workspace, message),
                                            {session.task.key(), stage.rules.stage}));
  };
  auto first = attempt(options.message);
  if (first.hook != "commit-msg" || !options.other_messages) {
    return first;
  }
  for (const auto& message : options.other_messages()) {
    if (auto result = attempt(message); result.hook != first.hook) {
      session.user->warn(fmt::format("the commit-msg hook refused '{}', so {} has '{}'",
                                     first_line(options.message), stage.rules.label,
                                     first_line(message)));
      return result;
    }
  }
  return first;
}

/// Another tool's hook may rewrite files, with or without failing; they are then tested again.
Content commit_work(Session& session, const OpenStage& stage, Content content,
                    const FinishOptions& options) {
  constexpr int most_rounds = 3;
  const auto& git = stage.git;
  const auto& rules = stage.rules;
  Strings rewritten;
  for (int round = 0; !is_committed(session, stage, content); ++round) {
    if (round == most_rounds) {
      throw CommitRefused(refusal("{} has uncommitted work: a commit hook changes {} every time",
                                  rules.label, quoted_list(rewritten))
                              .hint("have the hook leave alone a file that it has mended"),
                          {}, rewritten);
    }
    check_work(session, stage, content.tree, options);
    const auto tested = ensure_receipt(session, stage, std::move(content)).content;
    const bool is_plain = is_plain_commit(session, git);
    auto result = commit(session, stage, tested, options, is_plain);
    if (is_plain && result.ok() && is_committed(session, stage, tested)) {
      return as_committed(tested);
    }
    content = content_after_hooks(session, git, rules, tested);
    rewritten = session.workspace.repository().changed_paths(tested.tree, content.tree);
    if (!rewritten.empty() &&
        !undo_rewrites(session, git, rules.scope, tested.tree, content.tree, "a commit hook")
             .empty()) {
      content = read_content(session, git, rules);
    }
    if (!result.ok() && content.tree == tested.tree) {
      auto error =
          refusal("git commit {} in {}{}", result.process.describe(), rules.label,
                  result.hook.empty() ? "" : fmt::format(": the {} hook refused", result.hook))
              .with_details(last_lines(result.output(), 40));
      if (!rewritten.empty()) {
        error.hints.push_back(
            fmt::format("the hook changes {}, which the stage may not; commit those changes on the "
                        "base branch, "
                        "or list the files under the plan's `generated`",
                        quoted_list(rewritten)));
      }
      throw CommitRefused(std::move(error), std::move(result), rewritten);
    }
  }
  return content;
}

Error uncommitted(Session& session, const OpenStage& stage, const Content& content) {
  const auto paths =
      session.workspace.repository().changed_paths(head_of(session, stage).tree, content.tree);
  return refusal("{} has uncommitted work: {}", stage.rules.label,
                 paths.empty() ? "a merge" : quoted_list(paths))
      .hint("commit it, or let okstra: git okstra stage done {} -m MESSAGE", stage.rules.stage);
}

/// As it does where an interrupted attempt wrote the file.
bool holds_carry(const Path& file, const ledger::Carry& carry) try {
  const auto found = ledger::parse_carry(read_file(file), file.native());
  return found.head == carry.head && found.tree == carry.tree && found.notes == carry.notes &&
         found.identifiers == carry.identifiers;
} catch (const Error&) {
  return false;
}

/// The pin and the carry come before the row, so whatever the row names is there.
void record_done(Session& session, team::Transaction& transaction, const ledger::Carry& carry,
                 const std::string& empty_reason, bool leaves_worktree = false) {
  git::move_ref(session.workspace, session.task.key().pinned_head(carry.stage), carry.head,
                std::nullopt);
  const auto& state = transaction.state();
  if (const auto file = session.task.state_dir() / ledger::next_carry_name(state, carry.stage);
      fs::exists(file) && !holds_carry(file, carry)) {
    session.user->warn(fmt::format("stage {} had a carry already, which is replaced; a copy is {}",
                                   carry.stage,
                                   ledger::retire_task_file(session.workspace.git(), file)));
  }
  auto done = ledger::write_carry(session.task, state, carry);
  done.empty_reason = empty_reason;
  done.left_worktree = leaves_worktree;
  done.touched = stages_touched_by(session.task, state, carry.stage, carry.files);
  transaction.record(std::move(done));
  session.documents.pull_request(session.task, transaction.state(), carry);
}

ledger::Carry confirm_done(Session& session, const TaskState& state, std::string_view id) {
  const auto& progress = state.progress(id);
  const auto rules = ledger::rules_of(state, id);
  if (progress.holder.is_elsewhere()) {
    throw refusal("{} was done by {}", rules.label, progress.holder.describe())
        .hint("any work of yours is kept on its branch and in its worktree");
  }
  if (const auto git = checks::find_worktree(session.workspace, progress.start.worktree)) {
    checks::free_ports(*git);
    if (read_content(session, *git, rules).tree != progress.done.tree) {
      throw gate::closed_stage(rules);
    }
  }
  auto carry = ledger::read_carry(session.task, progress.done);
  session.documents.pull_request(session.task, state, carry);
  return carry;
}

}  // namespace

ledger::Carry finish_stage(Session& session, std::string_view id, const FinishOptions& options) {
  git::recover_git_operations(session.workspace.location());
  team::fetch_rows(session.workspace, session.task);
  if (const auto state = session.task.load(); state.is(ledger::Status::done, id)) {
    return confirm_done(session, state, id);
  }
  auto stage = open_stage(session, id);
  stage.blames_worker = options.by_worker;
  if (options.revision && options.revision != stage.state.progress(id).revision) {
    throw refusal("the contract of {} changed after the work was done", stage.rules.label);
  }
  head_of(session, stage);
  ledger::carry_in(session.task, stage.state, stage.state.stage(id));
  auto content = options.by_worker ? read_workers_content(session, stage)
                                   : read_content(session, stage.git, stage.rules);
  session.user->warn_of(check_ignored_outputs(session, stage, content));
  warn_of_large_changes(session, stage, content);
  if (!options.message.empty()) {
    content = commit_work(session, stage, std::move(content), options);
  }
  if (!is_committed(session, stage, content)) {
    throw uncommitted(session, stage, content);
  }
  const auto head = head_of(session, stage);
  const auto own = check_work(session, stage, head.tree, options);
  const auto tested = ensure_receipt(session, stage, std::move(content));
  if (tested.content.tree != head.tree) {
    throw uncommitted(session, stage, tested.content);
  }

  const auto& planned = stage.state.stage(id);
  ledger::Carry carry{.task = session.task.key().text(),
                      .stage = planned.id,
                      .title = planned.title,
                      .base = stage.state.progress(id).start.base,
                      .head = head.id,
                      .tree = head.tree,
                      .files = own.paths,
                      .validation = tested.receipt.validation,
                      .carry_in = ledger::carry_sources(stage.state, planned),
                      .proof = own.paths.empty() ? std::nullopt
                                                 : earn_proof(session, stage, tested.receipt,
                                                              head.id, own.baseline, options.proof),
                      .identifiers = options.identifiers,
                      .notes = options.notes};
  carry.commits = mapped(own.commits, &Commit::id);
  std::ranges::reverse(carry.commits);
  ledger::add_earlier_rounds(session.task, stage.state, carry);
  git::keep_submodule_commits(stage.git, session.task.locate(stage.state.approved().origin));
  session.user->warn_of(git::unpushed_submodule_warnings(stage.git, head.id));

  const auto leaving = options.by_worker
                           ? LeavingWorktree::if_possible(session, stage.git, tested.content)
                           : std::nullopt;
  session.transact([&](team::Transaction& transaction) {
    const auto& now = transaction.state();
    if (now.progress(id).done.head == head.id) {
      return;  // An earlier push, which seemed to have failed, has arrived after all.
    }
    if (const auto rules = ledger::rules_of(now, id); rules.status != ledger::Status::started) {
      throw gate::closed_stage(rules);
    }
    if (now.approved().snapshot != stage.state.approved().snapshot ||
        head_of(session, stage).id != head.id) {
      throw refusal("{} or its plan changed while it was being checked", stage.rules.label)
          .hint("try again: git okstra stage done {}", id);
    }
    record_done(session, transaction, carry, own.paths.empty() ? options.empty_reason : "",
                leaving.has_value());
  });
  if (leaving && session.task.load().progress(id).done.left_worktree) {
    leaving->finish(session, head.id);
  } else {
    checks::free_ports(stage.git);
  }
  return carry;
}

void finish_folded_stages(Session& session) {
  if (session.task.load().all<ledger::Folded>().empty()) {
    return;
  }
  session.transact([&](team::Transaction& transaction) {
    for (const auto& id : transaction.state().unfinished()) {
      const auto& state = transaction.state();
      const auto lead = state.progress(state.progress(id).folded_into);
      if (lead.status != ledger::Status::done) {
        continue;
      }
      const auto& stage = state.stage(id);
      auto carry = ledger::read_carry(session.task, lead.done);
      carry.stage = id;
      carry.title = stage.title;
      carry.carry_in = ledger::carry_sources(state, stage);
      std::erase_if(carry.validation,
                    [&](auto& run) { return !contains(stage.post, run.command); });
      if (carry.validation.size() < stage.post.size()) {
        continue;  // A later approval gave it commands that this head has not passed.
      }
      auto start = lead.start;
      start.stage = id;
      transaction.record(std::move(start));
      record_done(session, transaction, carry, "");
    }
  });
}

}  // namespace okstra::stage
