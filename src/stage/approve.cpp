#include "stage/approve.hpp"

#include "contracts/project.hpp"
#include "git/operation.hpp"
#include "git/patch.hpp"
#include "git/refs.hpp"
#include "git/settings.hpp"
#include "ledger/retired_copies.hpp"
#include "plan/read.hpp"
#include "plan/subfolder.hpp"
#include "stage/branch_names.hpp"
#include "stage/plan_files.hpp"
#include "stage/plan_task.hpp"
#include "stage/session.hpp"

namespace okstra::stage {
namespace {

std::string branch_named_by(const Git& git, const std::string& revision) {
  const auto name = git::full_ref_name(git, revision);
  return name.starts_with("refs/heads/") || name.starts_with("refs/remotes/") ? name : "";
}

/// Approving an unchanged plan again must give the same snapshot, without the flags of last time.
AddedCommands earlier_additions(const TaskState& state, const ledger::Snapshot& snapshot) {
  if (!state.approval) {
    return {};
  }
  const AddedCommands earlier{state.approval->added_post, state.approval->added_setup};
  const bool is_edited = state.approval->files.at(0).digest != snapshot.listing().at(0).digest;
  return is_edited ? still_wanted(earlier, state.plan, snapshot.plan) : earlier;
}

/// A task keeps the level that it had by default, which for one from before proof is `off`.
plan::ProofLevel proof_level_for(const Config& config, const Plan& plan, const TaskState& state) {
  const auto configured = plan::proof_level_names.parse(git::setting_text(config, Setting::proof));
  const bool had_default = state.approval && !state.plan.proof;
  return plan.proof.value_or(
      configured.value_or(had_default ? state.approval->proof : plan::ProofLevel::report));
}

/// A plan that was moved is approved anew, so that edits are looked for where it is now.
bool says_the_same(const PendingApproval& pending, const ledger::Approved& earlier) {
  return earlier.snapshot == pending.row.snapshot && earlier.base == pending.row.base &&
         earlier.base_branch == pending.row.base_branch && earlier.proof == pending.row.proof &&
         (earlier.elsewhere || fs::exists(ledger::plan_path(pending.task, earlier))) &&
         ledger::edited_files(pending.task, earlier).empty();
}

std::string difference_from(const Git& git, const PendingApproval& pending,
                            const ledger::Approved& earlier) {
  const TemporaryDirectory scratch;
  for (const auto& file : earlier.files) {
    write_file(scratch.path() / "approved" / file.name,
               plan::canonical_text(ledger::approved_bytes(pending.task, earlier, file.name)),
               FileKind::derived);
  }
  for (const auto& file : pending.snapshot.files) {
    write_file(scratch.path() / "new" / file.name, plan::canonical_text(file.bytes),
               FileKind::derived);
  }
  return git::diff_folders(git, scratch.path(), "approved", "new");
}

/// Whether HEAD is where the task was approved, so that a changed plan may follow it.
bool is_on_base_branch(const Git& git, const ledger::Approved& earlier, const std::string& branch) {
  return !earlier.elsewhere && !branch.empty() && branch == earlier.base_branch &&
         !ledger::is_work_branch(git.location().common_dir, git::branch_name(branch));
}

std::string prefix_to_record(const ledger::Branches& branches) {
  return branches.prefix == ledger::default_branch_prefix ? "" : branches.prefix;
}

void keep_base(ledger::Approved& row, const ledger::Approved& earlier) {
  row.base = earlier.base;
  row.base_branch = earlier.base_branch;
}

std::vector<ContractChange> changes_since(const ledger::Approved& earlier,
                                          const PendingApproval& pending, const TaskState& state,
                                          ledger::Status status) {
  const auto name = ledger::snapshot_name::criteria;
  const auto& files = pending.snapshot.files;
  const auto now = std::ranges::find(files, name, &ledger::Snapshot::File::name);
  const auto then = read_if_present(pending.task.snapshot_dir(earlier.snapshot) / name);
  return contract_changes(
      state, status, ledger::approved_plan(pending.task, earlier), pending.snapshot.plan,
      then && now != files.end() ? reworded_criteria(*then, now->bytes) : Strings());
}

/// `--keep-done` with the plan that stands is about the stages that its approval reopened.
std::vector<ContractChange> reopenings_to_undo(const PendingApproval& pending,
                                               const TaskState& state) {
  const auto approvals = state.all<ledger::Approved>();
  if (approvals.size() < 2) {
    return {};
  }
  std::vector<ContractChange> changes;
  for (const auto status : {ledger::Status::released, ledger::Status::started}) {
    for (auto& change : changes_since(*approvals[approvals.size() - 2], pending, state, status)) {
      if (!contains(state.approved().reopened, change.stage)) {
        continue;
      }
      if (state.was_started_since(state.progress(change.stage).reopened_at, change.stage)) {
        throw refusal("{} cannot be kept done, since it has been started again", change.label)
            .hint("if it needs no more work: git okstra stage done {}", change.stage);
      }
      changes.push_back(std::move(change));
    }
  }
  return changes;
}

/// Notes the stages whose implementers were given another contract. A folded one is its lead's.
void revise_stages_under_way(PendingApproval& pending, const TaskState& state) {
  pending.row.revised.clear();
  for (const auto status :
       {ledger::Status::started, ledger::Status::released, ledger::Status::untouched}) {
    for (const auto& change : changes_since(state.approved(), pending, state, status)) {
      const auto& lead = state.progress(change.stage).folded_into;
      const auto& id = lead.empty() ? change.stage : lead;
      if (!state.is(ledger::Status::untouched, id)) {
        append_new(pending.row.revised, {id});
      }
      if (const auto& progress = state.progress(id); progress.status == ledger::Status::started) {
        pending.warnings.push_back(fmt::format("warning: {} is held by {}, and {}", change.label,
                                               progress.holder.describe(), change.reason()));
      }
    }
  }
}

/// A dropped stage is back in the task once the plan asks for something else under its id.
void revive_dropped_stages(PendingApproval& pending, const TaskState& state) {
  auto revived = mapped(changes_since(state.approved(), pending, state, ledger::Status::dropped),
                        &ContractChange::stage);
  for (const auto& stage : pending.snapshot.plan.stages) {
    if (state.is(ledger::Status::dropped, stage.id) && state.find(stage.id) == nullptr) {
      revived.push_back(stage.id);
    }
  }
  append(pending.row.revised, revived);
}

void release_stages_that_leave(PendingApproval& pending, const TaskState& state) {
  pending.row.left = filtered(state.planned_ids(), [&](const auto& id) {
    return !state.is(ledger::Status::untouched, id) && !state.progress(id).is_task_fix() &&
           std::ranges::count(pending.snapshot.plan.stages, id, &Stage::id) == 0;
  });
  for (const auto& id : pending.row.left) {
    pending.warnings.push_back(fmt::format(
        "warning: {} was started, and leaves the plan; its worktree and branch go, and its work "
        "is kept under {}",
        ledger::label(state.stage(id)), ledger::retired_prefix));
  }
}

/// Refuses what may not follow the task's approval, and works out what becomes of its stages.
void follow_approval(PendingApproval& pending, const TaskState& state) {
  const auto& earlier = state.approved();
  refuse_another_plans_key(pending.task, state, pending.request.key, pending.snapshot);
  check_continuity(state, pending.snapshot.plan);
  release_stages_that_leave(pending, state);
  revise_stages_under_way(pending, state);
  revive_dropped_stages(pending, state);
  pending.changes = pending.request.keep_done && earlier.snapshot == pending.row.snapshot
                        ? reopenings_to_undo(pending, state)
                        : changes_since(earlier, pending, state, ledger::Status::done);
  auto& ids = pending.request.keep_done ? pending.row.kept_done : pending.row.reopened;
  ids = mapped(pending.changes, &ContractChange::stage);
  pending.is_recorded = ids.empty() && says_the_same(pending, earlier);
}

void warn_of_subfolder(Workspace& workspace, const Plan& plan, const Path& file, const Oid& base,
                       Strings& warnings) {
  const auto starts = plan::folders_in_use(workspace.location().top, file);
  const auto tracked = starts.empty() ? Strings() : workspace.repository().list_files(base, "");
  if (const auto folder = plan::Subfolder::meant_by(plan, starts, tracked)) {
    warnings.push_back(fmt::format(
        "warning: a plan's paths and commands start at the top of the repository, and what these "
        "name exists only under '{0}': {1}\nhint: put '{0}/' before a path, and 'cd {0} && ' "
        "before a command",
        folder->name(), quoted_list(folder->evidence())));
  }
}

}  // namespace

TaskKey KeyChoice::resolve(const std::string& other_group, const std::string& other_id) const {
  if (!task.empty()) {
    return TaskKey::parse(task);
  }
  return {group.empty() ? other_group : group, id.empty() ? other_id : id};
}

ledger::TaskCreated task_home(const Workspace& workspace, const Task& task) {
  const auto& top = workspace.location().top;
  return {task.origin_of(top),
          fmt::format("{}/tasks/{}", contracts::read_project(files_on_disk(top)).root,
                      task.key().text())};
}

PendingApproval prepare_approval(Workspace& workspace, const ApprovalRequest& given) {
  auto request = given;
  forbid_to_workers(workspace.host(), "approve a plan");
  const auto& top = workspace.location().top;
  if (top.empty()) {
    throw misuse("a plan is approved in a worktree, and this repository is bare");
  }
  const auto file = fs::weakly_canonical(fs::absolute(request.file));
  const auto base_ref = request.base_ref.empty() ? "HEAD" : request.base_ref;
  const auto base = workspace.commit(base_ref).id;
  Strings warnings;
  Strings notes;
  auto snapshot = read_snapshot(top, file, warnings);
  const auto task = task_for_plan(workspace, request.key, snapshot, file, notes);
  const auto state = task.load();
  const auto earlier = state.approval.value_or(ledger::Approved{});
  ledger::Approved row{.base = base,
                       .base_branch = branch_named_by(workspace.git(), base_ref),
                       .origin = task.origin_of(top),
                       .files = snapshot.listing()};
  const bool may_keep_base = state.approval && request.base_ref.empty();
  // `update` may have taken the task past the local branch, to its upstream.
  const auto is_updated_past = [&] {
    return earlier.base != state.all<ledger::Approved>().back()->base &&
           workspace.repository().is_ancestor(base, earlier.base);
  };
  if (may_keep_base &&
      (!is_on_base_branch(workspace.git(), earlier, row.base_branch) || is_updated_past())) {
    keep_base(row, earlier);
  }
  append(notes, complete_plan(
                    snapshot.plan, request.added_commands, earlier_additions(state, snapshot),
                    git::files_in_tree(workspace.repository(), workspace.commit(row.base).tree)));
  warn_of_subfolder(workspace, snapshot.plan, file, row.base, warnings);
  row.snapshot = snapshot.hash();
  row.proof = proof_level_for(workspace.config(), snapshot.plan, state);
  row.added_post = request.added_commands.post;
  row.added_setup = request.added_commands.setup;
  const bool is_same_plan = earlier.snapshot == row.snapshot;
  if (may_keep_base && is_same_plan) {
    keep_base(row, earlier);
  }
  if (row.base != base) {
    notes.push_back(fmt::format("the task keeps its base, {}; to move it here, add --base-ref HEAD",
                                git::abbreviated(row.base)));
  }
  PendingApproval pending{.task = task,
                          .request = std::move(request),
                          .home = task_home(workspace, task),
                          .snapshot = std::move(snapshot),
                          .row = std::move(row),
                          .warnings = std::move(warnings),
                          .proposals = std::move(notes)};
  if (is_specops_plan(file)) {
    pending.home.task_dir = Path(pending.snapshot.files.front().path).parent_path();
  }
  if (!state.approval) {
    pending.row.branch_prefix = prefix_to_record(new_branches(workspace, task.key()));
    return pending;
  }
  follow_approval(pending, state);
  if (!is_same_plan) {
    if (earlier.elsewhere &&
        is_another_plan(ledger::approved_plan(task, earlier), pending.snapshot.plan,
                        must_keep_of_teammates(task, state))) {
      pending.warnings.emplace_back(
          "warning: this replaces an unrelated plan that another clone approved");
    }
    pending.difference = difference_from(workspace.git(), pending, earlier);
  }
  return pending;
}

PendingApproval recorded_approval(Workspace& workspace, const Task& task) {
  forbid_to_workers(workspace.host(), "approve a plan");
  team::fetch_rows(workspace, task);
  const auto state = task.load();
  if (!state.approval) {
    throw misuse("task '{}' has no approved plan to agree to", task.key().text())
        .hint("name the plan: git okstra approve FILE --task {}", task.key().text());
  }
  return {.task = task,
          .home = state.created,
          .snapshot = {ledger::approved_plan(task, *state.approval)},
          .row = *state.approval,
          .is_recorded = true};
}

PendingApproval record_approval(Workspace& workspace, PendingApproval pending) {
  if (pending.is_recorded) {
    return pending;
  }
  team::transact(workspace, pending.task, [&](team::Transaction& transaction) {
    const auto& state = transaction.state();
    if (state.approval) {
      // Another clone may have approved a plan, or finished a stage, since this was worked out.
      pending.row.branch_prefix.clear();
      if (state.approval->elsewhere && pending.request.base_ref.empty()) {
        keep_base(pending.row, *state.approval);
      }
      follow_approval(pending, state);
      if (pending.is_recorded) {
        return;
      }
    }
    const auto locks =
        mapped(pending.row.left, [&](auto& id) { return hold_stage(pending.task, id); });
    for (const auto& id : pending.row.left) {
      if (state.is(ledger::Status::started, id)) {
        transaction.record(ledger::Released{id});
      }
    }
    ledger::store_snapshot(pending.task, pending.snapshot);
    git::move_ref(workspace, pending.task.key().pinned_base(), pending.row.base, std::nullopt);
    if (state.created.task_dir.empty()) {
      transaction.record(pending.home);
    }
    transaction.record(pending.row);
  });
  return pending;
}

}  // namespace okstra::stage
