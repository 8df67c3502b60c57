#include <fmt/core.h>

#include "ledger/state.hpp"

namespace okstra {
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

Stage fix_stage(const TaskState& state, const FixOpened& fix) {
  auto stage = state.stage(fix.fixes);
  stage.id = fix.stage;
  stage.depends_on = {fix.fixes};
  stage.pre.clear();
  if (fix.merge) {
    stage.title = "Merge: " + stage.title;
    stage.files = fix.merge->paths;
    stage.reads.clear();
    stage.irreversible = false;
    for (const auto& id : fix.merge->stages) {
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
struct Folder {
  TaskState& state;
  const LogRow& row;

  void operator()(const TaskCreated& created) const { state.created = created; }

  void operator()(const Started& start) const {
    if (auto* progress = move_to(Status::started, start.stage)) {
      progress->start = start;
      progress->prepared = false;
      progress->by_worker |= start.driver == Driver::run;
    }
  }

  void operator()(const Prepared& prepared) const {
    auto& progress = state.progress_by_id[prepared.stage];
    progress.prepared = true;
    progress.was_prepared = true;
    progress.needs_setup = prepared.needs_setup;
  }

  void operator()(const Done& done) const {
    if (auto* progress = move_to(Status::done, done.stage)) {
      progress->done = done;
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
      state.plan.stages.push_back(fix_stage(state, fix));
      state.positions[fix.stage] = state.plan.stages.size() - 1;
      state.progress_by_id[fix.fixes].fixes.push_back(fix.stage);
    }
    state.progress_by_id[fix.stage].fix = fix;
  }

  void operator()(const Folded& folded) const {
    auto* lead = folded.stages.empty() ? nullptr : find_stage(state, folded.stages.front());
    for (const auto& id : folded.stages) {
      if (const auto* stage = state.find(id);
          lead != nullptr && stage != nullptr && stage != lead) {
        add_files(*lead, stage->files);
        append_new(lead->reads, stage->reads);
        append_new(lead->post, stage->post);
        append_new(lead->criteria, stage->criteria);
        lead->text += fmt::format("\n\n## Together with {}\n\n{}", label(*stage), stage->text);
        state.progress_by_id[id].folded_into = lead->id;
        state.progress_by_id[id].by_worker = true;
      }
    }
  }

  void operator()(const ByProductsSeen& seen) const {
    state.by_products.insert(seen.paths.begin(), seen.paths.end());
  }

  /// The other rows are read where they matter.
  void operator()(const auto& /*event*/) const {}

  /// Nothing moves a stage that is done.
  Progress* move_to(Status status, const std::string& id) const {
    auto& progress = state.progress_by_id[id];
    if (progress.status == Status::done) {
      return nullptr;
    }
    progress.status = status;
    progress.by = row.by;
    progress.since = row.at;
    return &progress;
  }
};

}  // namespace

TaskState fold_rows(std::vector<LogRow> rows, const std::function<Plan(const Approved&)>& plan_of) {
  TaskState state{.rows = std::move(rows)};
  if (const auto approvals = state.all<Approved>(); !approvals.empty()) {
    state.approval = *approvals.back();
    state.plan = plan_of(*approvals.back());
  }
  for (std::size_t i = 0; i < state.plan.stages.size(); ++i) {
    state.positions[state.plan.stages[i].id] = i;
  }
  for (const auto& row : state.rows) {
    std::visit(Folder{state, row}, row.event);
  }
  return state;
}

}  // namespace okstra
