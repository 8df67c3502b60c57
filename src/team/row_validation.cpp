#include "team/row_validation.hpp"

#include <set>

#include "git/object_name.hpp"
#include "ledger/carry.hpp"
#include "ledger/snapshot.hpp"
#include "plan/graph.hpp"
#include "plan/scope.hpp"

namespace okstra::team {
namespace {

void expect(bool holds, std::string_view value, std::string_view what) {
  if (!holds) {
    throw refusal("'{}' is not {}", value, what);
  }
}

void validate_object(const Oid& id) {
  expect(git::is_object_name(id), id, "a hash");
}

/// A fix is named after what it fixes, which may be a fix of the whole task.
bool is_stage_id(std::string_view id, int fixes_left = 2) {
  constexpr std::string_view infix = ".fix";
  const auto end = id.rfind(infix);
  return end == std::string_view::npos
             ? plan::is_valid_stage_id(id)
             : fixes_left > 0 && parse_integer(id.substr(end + infix.size())) > 0 &&
                   is_stage_id(id.substr(0, end), fixes_left - 1);
}

void validate_stage(std::string_view id) {
  expect(is_stage_id(id), id, "the id of a stage");
}

void validate_path(const std::string& path) {
  expect(is_safe_relative(path), path, "a path inside the repository");
}

void validate_pattern(const std::string& pattern) {
  expect(plan::normalise_pattern(pattern).has_value(), pattern, "inside the repository");
}

void validate_report(const std::string& path) {
  expect(is_safe_relative(path) && Path(path).parent_path() == "reviews", path,
         "a file in the state directory's reviews/");
}

void validate_each(const Strings& values, auto validate) {
  std::ranges::for_each(values, validate);
}

/// Such a name becomes an argument of git or gh, which judge the rest of it.
void validate_name(const std::string& name) {
  expect(!name.starts_with('-') && name.find_first_of(" \t\n:*") == std::string::npos, name,
         "the name of a branch or a remote");
}

struct RowValidator {
  const TaskKey& task;

  void operator()(const ledger::TaskCreated& row) const {
    const Path folder = row.task_dir;
    const bool is_known = folder == Path(".okstra/tasks") / task.text() ||
                          folder == Path(".project-docs/okstra/tasks") / task.text() ||
                          folder.parent_path().filename() == ".specops";
    expect(is_known && is_safe_relative(row.task_dir), row.task_dir, "a task folder");
  }

  void operator()(const ledger::Approved& row) const {
    validate_object(row.snapshot);
    (*this)(ledger::BaseMoved{row.base, row.base_branch});
    validate_each(row.reopened, validate_stage);
    validate_each(row.kept_done, validate_stage);
    validate_each(row.revised, validate_stage);
    validate_each(row.left, validate_stage);
    expect(row.branch_prefix.empty() || git::is_branch_prefix(row.branch_prefix), row.branch_prefix,
           "the start of a branch's name");
    expect(!row.files.empty() && row.files.front().name == ledger::snapshot_name::plan,
           row.snapshot, "a snapshot that starts with its plan");
    for (const auto& file : row.files) {
      validate_path(file.path);
      expect(is_safe_relative(file.name) &&
                 ascii_lower(file.name) != ledger::snapshot_name::stored_plan,
             file.name, "a name in a snapshot");
    }
  }

  void operator()(const ledger::Started& row) const {
    validate_stage(row.stage);
    validate_object(row.base);
    const auto owner = ledger::stage_of_branch(row.branch);
    const auto branches = ledger::branches_around(row.branch);
    expect(owner && owner->task == task && branches && git::is_branch_prefix(branches->prefix),
           row.branch, "a stage branch of this task");
    validate_stage(owner.value_or(ledger::StageName{task}).stage);
  }

  void operator()(const ledger::Done& row) const {
    validate_stage(row.stage);
    const auto stem = Path(row.carry_path).stem().native();
    const auto plus = stem.rfind('+');
    const auto round = plus == std::string::npos ? 1 : parse_integer(stem.substr(plus + 1));
    expect(round && *round > 0 &&
               row.carry_path == ledger::carry_name(row.stage, static_cast<std::size_t>(*round)),
           row.carry_path, "that stage's carry");
    validate_each({row.head, row.tree}, validate_object);
    validate_each(row.commits, validate_object);
    validate_each(row.touched, validate_stage);
  }

  void operator()(const ledger::EditedByHand& row) const {
    validate_object(row.result);
    validate_each(row.stages, validate_stage);
  }

  void operator()(const ledger::Widened& row) const {
    validate_stage(row.stage);
    validate_each(row.paths, validate_pattern);
  }

  void operator()(const ledger::FixOpened& row) const {
    validate_each({row.stage, row.fixes}, validate_stage);
    expect(row.stage.starts_with(row.fixes + ".fix"), row.stage, "a fix of stage " + row.fixes);
    validate_each(row.feedback, validate_report);
    if (row.merge) {
      validate_each({row.merge->ours, row.merge->theirs}, validate_object);
      validate_each(row.merge->stages, validate_stage);
      validate_each(row.merge->paths, validate_path);
    }
  }

  /// These are names and no patterns. That of a nested repository ends in a slash.
  void operator()(const ledger::ByProductsSeen& row) const {
    for (const auto& path : row.paths) {
      validate_path(path.ends_with('/') ? path.substr(0, path.size() - 1) : path);
    }
  }

  void operator()(const ledger::Flaked& row) const {
    if (!row.stage.empty()) {
      validate_stage(row.stage);
    }
    validate_object(row.tree);
  }

  void operator()(const ledger::Reviewed& row) const {
    for (const auto& verdict : row.verdicts) {
      validate_stage(verdict.stage);
      validate_each(verdict.heads, validate_object);
      validate_report(verdict.report);
    }
  }

  void operator()(const ledger::RetryGranted& row) const {
    if (!row.diagnosis.empty()) {
      validate_report(row.diagnosis);
    }
  }

  void operator()(const ledger::Verified& row) const {
    validate_object(row.commit);
    validate_each(row.stages, validate_stage);
  }

  void operator()(const ledger::ClaimMoved& row) const {
    if (!row.result.empty()) {
      validate_object(row.result);
    }
  }

  void operator()(const ledger::TaskFixOpened& row) const {
    validate_stage(row.stage);
    expect(!plan::is_valid_stage_id(row.stage) && !row.stages.empty(), row.stage,
           "a fix of some stages");
    validate_each(row.stages, validate_stage);
    validate_each(row.files, validate_pattern);
    if (!row.for_stage.empty()) {
      validate_stage(row.for_stage);
    }
    if (row.adopted) {
      validate_object(row.adopted->commit);
    }
    if (!row.starts_with.empty()) {
      validate_object(row.starts_with);
    }
  }

  void operator()(const ledger::BaseMoved& row) const {
    validate_object(row.base);
    expect(row.base_branch.empty() || row.base_branch.starts_with("refs/"), row.base_branch,
           "a ref");
  }

  void operator()(const ledger::Rewritten& row) const {
    if (!row.result.empty()) {
      validate_object(row.result);
    }
    for (const auto& [stage, head] : row.copies) {
      validate_stage(stage);
      validate_object(head);
    }
    if (row.onto) {
      (*this)(*row.onto);
    }
  }

  void operator()(const ledger::Dropped& row) const {
    validate_each(row.stages, validate_stage);
    validate_each(row.redone, validate_stage);
    validate_each(row.commits, validate_object);
    (*this)(row.rest);
  }

  void operator()(const ledger::Abandoned& row) const {
    validate_each(row.commits, validate_object);
    if (!row.verified.empty()) {
      validate_object(row.verified);
    }
  }

  void operator()(const ledger::PartVerified& row) const {
    validate_object(row.tree);
    validate_each(row.stages, validate_stage);
  }

  void operator()(const ledger::HandoffChosen& row) const {
    validate_each(row.stages, validate_stage);
    validate_each({row.branch, row.remote, row.base}, validate_name);
  }

  void operator()(const ledger::HandoffBranch& row) const {
    validate_each({row.branch, row.remote, row.base}, validate_name);
    expect(!row.url.starts_with('-'), row.url, "an address");
    if (!row.stage.empty()) {
      validate_stage(row.stage);
    }
    validate_each(row.stages, validate_stage);
    validate_each({row.commit, row.task_base}, validate_object);
    validate_each(row.heads, validate_object);
    validate_each(row.built_on, validate_object);
  }

  /// The other rows name stages, and hold only text besides.
  void operator()(const auto& row) const {
    if constexpr (requires { row.stage; }) {
      validate_stage(row.stage);
    } else if constexpr (requires { row.stages; }) {
      validate_each(row.stages, validate_stage);
    }
  }
};

}  // namespace

void validate_row(const ledger::Event& event, const TaskKey& task) {
  std::visit(RowValidator{task}, event);
}

void validate_stored_plan(const Plan& plan) {
  if (plan.stages.size() > plan::max_stages) {
    throw refusal("its plan has more than {} stages", plan::max_stages);
  }
  std::set<std::string> ids;
  for (const auto& stage : plan.stages) {
    expect(plan::is_valid_stage_id(stage.id) && ids.insert(stage.id).second, stage.id,
           "an id of its own for a stage");
    validate_each(stage.files.value_or(Strings()), validate_pattern);
    validate_each(stage.reads, validate_pattern);
  }
  validate_each(plan.generated, validate_pattern);
  for (const auto& stage : plan.stages) {
    for (const auto& id : stage.depends_on) {
      expect(ids.contains(id), id, "a stage of its plan");
    }
  }
  if (!plan::find_cycles(plan).empty()) {
    throw refusal("its plan has a cycle");
  }
}

}  // namespace okstra::team
