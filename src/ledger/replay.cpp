#include <utility>

#include <fmt/format.h>

#include "ledger/state.hpp"

namespace okstra::ledger {
namespace {

Stage* find_stage(TaskState& state, std::string_view id) {
  const auto found = state.positions.find(id);
  return found == state.positions.end() ? nullptr : &state.plan.stages.at(found->second);
}

void add_files(Stage& stage, const std::optional<Strings>& files) {
  if (stage.files && files) {
    append_new(*stage.files, *files);
  } else {
    stage.files.reset();
  }
}

void take_over(Stage& lead, const Stage& member) {
  add_files(lead, member.files);
  append_new(lead.reads, member.reads);
  append_new(lead.post, member.post);
  append_new(lead.criteria, member.criteria);
  lead.text += fmt::format("\n\n## Together with {}\n\n{}", label(member), member.text);
}

/// Those of the stages that the task still has after that row and all later ones.
Strings kept_after(const TaskState& state, std::size_t row, Strings stages) {
  std::erase_if(stages, [&](const auto& id) { return state.find(id) == nullptr; });
  for (const auto* dropped : state.all<Dropped>(row)) {
    std::erase_if(stages, [&](const auto& id) {
      return contains(dropped->stages, id) && !contains(dropped->redone, id);
    });
  }
  return stages;
}

Stage task_fix_stage(const TaskState& state, const TaskFixOpened& fix, std::size_t row) {
  Stage stage{.id = fix.stage, .title = fix.title, .files = fix.files};
  stage.text = fix.text;
  for (const auto& id : fix.stages) {
    if (const auto* covered = state.find(id)) {
      add_files(stage, covered->files);
    }
  }
  for (const auto& id : kept_after(state, row, fix.stages)) {
    append_new(stage.post, state.stage(id).post);
  }
  return stage;
}

Stage fix_stage(const TaskState& state, const FixOpened& fix, std::size_t row) {
  auto stage = state.stage(fix.fixes);
  stage.id = fix.stage;
  stage.depends_on = {fix.fixes};
  stage.pre.clear();
  if (fix.merge) {
    stage.title = "Merge: " + stage.title;
    stage.files = fix.merge->paths;
    stage.reads.clear();
    stage.irreversible = false;
    for (const auto& id : kept_after(state, row, fix.merge->stages)) {
      append_new(stage.post, state.stage(id).post);
    }
    return stage;
  }
  stage.title = "Fix: " + stage.title;
  if (stage.files && stage.files->empty()) {
    stage.files = stage.reads;
  }
  return stage;
}

/// Applies one row. Amendments to a stage that a later plan no longer has are passed over.
struct RowApplier {
  TaskState& state;
  const LogRow& row;

  void operator()(const TaskCreated& created) const {
    state.created = created;
    state.abandoned.reset();
  }

  void operator()(const Approved& approval) const {
    state.approval = approval;
    state.approval->elsewhere = !row.clone.empty();
    state.abandoned.reset();
    for (const auto& id : approval.left) {
      drop(id, Status::untouched);
    }
    for (const auto& id : approval.reopened) {
      if (state.is(Status::done, id) && !state.progress(id).fix && reopens(index(), id)) {
        reopen(id);
      }
    }
    for (const auto& id : approval.revised) {
      auto& progress = state.progress_by_id[id];
      ++progress.revision;
      if (progress.status == Status::dropped) {
        progress.status = Status::untouched;  // The plan asks for something else under its id.
      }
    }
  }

  void operator()(const Started& start) const {
    if (auto* progress = move_to(Status::started, start.stage)) {
      const auto earlier = std::exchange(progress->start, start);
      if (start.worktree.empty()) {
        progress->start.worktree = earlier.worktree;
      }
      progress->prepared = false;
      progress->by_worker |= start.driver == Driver::run;
    }
  }

  void operator()(const Prepared& prepared) const {
    auto& progress = state.progress_by_id[prepared.stage];
    progress.was_prepared |= row.clone.empty();
    // A note may come late, from a clone that has lost the stage meanwhile.
    if (row.clone == progress.holder.clone) {
      progress.prepared = true;
      progress.paused = false;
      progress.needs_setup = prepared.needs_setup;
    }
  }

  void operator()(const Done& done) const {
    if (auto* progress = move_to(Status::done, done.stage)) {
      progress->done = done;
      progress->done_at = index();
      // That of another clone says nothing of a worktree here.
      progress->done.left_worktree &= row.clone.empty();
      if (progress->done.left_worktree) {
        progress->start.worktree.clear();
      }
      for (const auto& id : done.touched) {
        append_new(state.progress_by_id[id].touched_by, {done.stage});
      }
      // Work that is done anew within the second may come out as the very same commit.
      for (const auto& commit : done.commits) {
        state.dropped_commits.erase(commit);
      }
    }
  }

  void operator()(const Released& released) const { move_to(Status::released, released.stage); }

  void operator()(const Widened& widened) const {
    for (const auto& id : {widened.stage, state.root_of(widened.stage)}) {
      if (auto* stage = find_stage(state, id)) {
        add_files(*stage, widened.paths);
      }
    }
  }

  void operator()(const FixOpened& fix) const {
    if (state.find(fix.fixes) != nullptr && state.find(fix.stage) == nullptr) {
      add_stage(fix_stage(state, fix, index()));
      state.progress_by_id[fix.fixes].fixes.push_back(fix.stage);
    }
    state.progress_by_id[fix.stage].fix = fix;
  }

  void operator()(const Folded& folded) const {
    auto* lead = folded.stages.empty() ? nullptr : find_stage(state, folded.stages.front());
    for (const auto& id : folded.stages) {
      if (const auto* stage = state.find(id);
          lead != nullptr && stage != nullptr && stage != lead) {
        if (!is_reopened_later(lead->id) && !is_reopened_later(id)) {
          take_over(*lead, *stage);
        }
        state.progress_by_id[id].folded_into = lead->id;
        state.progress_by_id[id].by_worker = true;
      }
    }
  }

  void operator()(const ByProductsSeen& seen) const {
    state.by_products.insert(seen.paths.begin(), seen.paths.end());
  }

  void operator()(const ClaimMoved& moved) const {
    if (moved.held) {
      state.claims[moved.claim] = writer();
    } else if (const auto* holder = state.holder_of(moved.claim);
               holder != nullptr && holder->clone == row.clone) {
      state.claims.erase(moved.claim);
    }
  }

  void operator()(const Paused& paused) const {
    for (const auto& id : paused.stages) {
      auto& progress = state.progress_by_id[id];
      progress.paused |= row.clone == progress.holder.clone;
    }
  }

  void operator()(const TaskFixOpened& fix) const {
    if (state.find(fix.stage) == nullptr) {
      add_stage(task_fix_stage(state, fix, index()));
      state.progress_by_id[fix.stage].covers = fix.stages;
      state.progress_by_id[fix.stage].starts_with = fix.starts_with;
      state.task_fix_at = index();
    }
  }

  void operator()(const BaseMoved& moved) const {
    if (state.approval) {
      state.approval->base = moved.base;
      state.approval->base_branch = moved.base_branch;
    }
  }

  void operator()(const Rewritten& rewritten) const {
    state.rewritten_result = rewritten.result;
    for (const auto& [stage, head] : rewritten.copies) {
      state.progress_by_id[stage].copy = head;
    }
    if (rewritten.onto) {
      (*this)(*rewritten.onto);
    }
  }

  void operator()(const Dropped& dropped) const {
    for (const auto& id : dropped.stages) {
      drop(id, contains(dropped.redone, id) ? Status::untouched : Status::dropped);
    }
    if (!dropped.redone.empty()) {
      state.reopened_at = index();
      if (auto* stage = find_stage(state, dropped.redone.front());
          stage != nullptr && !dropped.directive.empty()) {
        stage->text += "\n\n## Directive for doing it anew\n\n" + dropped.directive;
      }
    }
    state.dropped_at = index();
    state.dropped_commits.insert(dropped.commits.begin(), dropped.commits.end());
    (*this)(dropped.rest);
  }

  /// The other rows are read where they matter.
  void operator()(const auto& /*event*/) const {}

  void add_stage(Stage stage) const {
    state.positions[stage.id] = state.plan.stages.size();
    state.plan.stages.push_back(std::move(stage));
  }

  /// Leaves of a stage only what it is, and nothing of how far it came.
  void drop(const std::string& id, Status status) const {
    auto& progress = state.progress_by_id[id];
    auto rounds = std::move(progress.dropped_rounds);
    append(rounds, progress.earlier_rounds);
    if (progress.status == Status::done) {
      rounds.push_back(progress.done);
    }
    progress = {.status = status,
                .dropped_rounds = std::move(rounds),
                .reopened_at = index(),
                .holder = writer(),
                .fix = progress.fix,
                .fixes = progress.fixes,
                .covers = progress.covers};
    for (auto& [other, rest] : state.progress_by_id) {
      std::erase(rest.touched_by, id);
      if (rest.folded_into == id && rest.status != Status::done) {
        rest.folded_into.clear();
      }
    }
  }

  void reopen(const std::string& id) const {
    auto& progress = state.progress_by_id[id];
    if (!std::exchange(progress.folded_into, "").empty()) {
      // The branch and the worktree were those of its lead.
      auto& branch = progress.start.branch;
      branch = fmt::format("{}/stage-{}", branch.substr(0, branch.rfind('/')), id);
      progress.start.worktree.clear();
    }
    for (auto& [other, member] : state.progress_by_id) {
      if (member.folded_into == id && member.status != Status::done) {
        member.folded_into.clear();
      }
    }
    for (const auto& fix : progress.fixes) {
      ++state.progress_by_id[fix].revision;
    }
    progress.status = Status::released;
    progress.start.base = progress.head();
    progress.copy.clear();
    progress.was_prepared = true;  // Its `pre` commands describe the stage before any work.
    progress.earlier_rounds.push_back(std::exchange(progress.done, {}));
    progress.reopened_at = index();
    state.reopened_at = index();
  }

  /// Whether that row reopens the stage. A later `--keep-done` takes it back, unless the stage was
  /// started in between.
  [[nodiscard]] bool reopens(std::size_t at, const std::string& id) const {
    const auto* approval = std::get_if<Approved>(&state.rows[at].event);
    if (approval == nullptr || !contains(approval->reopened, id)) {
      return false;
    }
    for (const auto& later : std::span(state.rows).subspan(at + 1)) {
      if (const auto* start = std::get_if<Started>(&later.event);
          start != nullptr && start->stage == id) {
        break;
      }
      if (const auto* next = std::get_if<Approved>(&later.event);
          next != nullptr && contains(next->kept_done, id)) {
        return false;
      }
    }
    return true;
  }

  [[nodiscard]] bool is_reopened_later(const std::string& id) const {
    for (auto at = index(); at < state.rows.size(); ++at) {
      const auto* dropped = std::get_if<Dropped>(&state.rows[at].event);
      if (reopens(at, id) || (dropped != nullptr && contains(dropped->stages, id))) {
        return true;
      }
    }
    return false;
  }

  [[nodiscard]] std::size_t index() const {
    return static_cast<std::size_t>(&row - state.rows.data());
  }

  /// No reservation moves a stage that is done or dropped.
  Progress* move_to(Status status, const std::string& id) const {
    auto& progress = state.progress_by_id[id];
    if (progress.status == Status::done || progress.status == Status::dropped) {
      return nullptr;
    }
    progress.status = status;
    progress.holder = writer();
    progress.paused = false;
    return &progress;
  }

  [[nodiscard]] Holder writer() const { return {row.by, row.at, row.clone}; }
};

/// Applies a row up to the last `abandon`. Of the work, it only keeps what has to be told apart
/// from that of a new start.
struct AbandonedRowApplier {
  TaskState& state;
  std::size_t index;

  void operator()(const TaskCreated& created) const { state.created = created; }
  void operator()(const Started& start) const { state.progress_by_id.try_emplace(start.stage); }

  void operator()(const Done& done) const {
    auto& rounds = state.progress_by_id[done.stage].dropped_rounds;
    if (std::ranges::count(rounds, done.carry_path, &Done::carry_path) == 0) {
      rounds.push_back(done);
    }
  }

  void operator()(const Dropped& dropped) const {
    state.dropped_commits.insert(dropped.commits.begin(), dropped.commits.end());
  }

  void operator()(const Abandoned& abandoned) const {
    const auto& row = state.rows[index];
    state.abandoned = Holder{row.by, row.at, row.clone};
    state.abandoned_at = index;
    state.dropped_commits.insert(abandoned.commits.begin(), abandoned.commits.end());
    if (!abandoned.verified.empty()) {
      state.abandoned_results.push_back(abandoned.verified);
    }
    state.reopened_at = index;
    state.dropped_at = index;
    for (auto& [id, progress] : state.progress_by_id) {
      progress.reopened_at = index;
    }
  }

  void operator()(const auto& /*event*/) const {}
};

bool is_abandonment(const LogRow& row) {
  return std::holds_alternative<Abandoned>(row.event);
}

}  // namespace

TaskState replay_rows(std::vector<LogRow> rows,
                      const std::function<Plan(const Approved&)>& plan_of) {
  TaskState state{.rows = std::move(rows)};
  const auto last = std::ranges::find_if(state.rows.rbegin(), state.rows.rend(), is_abandonment);
  const auto start = static_cast<std::size_t>(state.rows.rend() - last);
  for (std::size_t i = 0; i < start; ++i) {
    std::visit(AbandonedRowApplier{state, i}, state.rows[i].event);
  }
  if (const auto approvals = state.all<Approved>(start); !approvals.empty()) {
    state.plan = plan_of(*approvals.back());
  }
  for (std::size_t i = 0; i < state.plan.stages.size(); ++i) {
    state.positions[state.plan.stages[i].id] = i;
  }
  for (const auto& row : std::span(state.rows).subspan(start)) {
    std::visit(RowApplier{state, row}, row.event);
  }
  return state;
}

bool needs_whole_replay(const LogRow& row) {
  return std::holds_alternative<Approved>(row.event) ||
         std::holds_alternative<Dropped>(row.event) || is_abandonment(row);
}

void replay_next_row(TaskState& state, LogRow row) {
  const auto& added = state.rows.emplace_back(std::move(row));
  std::visit(RowApplier{state, added}, added.event);
}

}  // namespace okstra::ledger
