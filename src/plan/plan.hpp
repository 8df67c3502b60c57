#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "util/names.hpp"

namespace okstra::plan {

inline constexpr std::size_t max_stages = 10'000;

enum class PlanFormat { stage_map, tasks };
inline constexpr auto plan_format_names = names_of<PlanFormat>("stage-map", "tasks");

/// What a commit in a stage worktree needs: to be in scope, or to have a receipt as well.
enum class Gate { scope, receipt };
inline constexpr auto gate_names = names_of<Gate>("scope", "receipt");
constexpr auto names_for(Gate /*unused*/) {
  return gate_names;
}

/// What runs the plan's commands: `sh -c`, or bash with `pipefail`.
enum class Shell { sh, bash };
inline constexpr auto shell_names = names_of<Shell>("sh", "bash");
constexpr auto names_for(Shell /*unused*/) {
  return shell_names;
}

/// `combined` is end-loaded, with one reviewer who answers for both phases.
enum class ReviewMode { end_loaded, per_task, combined };
inline constexpr auto review_mode_names =
    names_of<ReviewMode>("end-loaded", "per-task", "combined");

enum class Risk { lite, standard, strict };
inline constexpr auto risk_names = names_of<Risk>("lite", "standard", "strict");

enum class Mode { single, automatic, batch };
inline constexpr auto mode_names = names_of<Mode>("single", "auto", "batch");

/// How much a task's tests have to prove. docs/proof.md has each level's effect.
enum class ProofLevel { off, report, guard, require };
inline constexpr auto proof_level_names = names_of<ProofLevel>("off", "report", "guard", "require");
constexpr auto names_for(ProofLevel /*unused*/) {
  return proof_level_names;
}

/// Old tests that a change may break, by a name, a path or a glob.
struct TestChange {
  std::string subject;
  std::string reason;

  bool operator==(const TestChange&) const = default;
};

void fields(auto& field, TestChange& change) {
  field.required("subject", change.subject);
  field("reason", change.reason);
}

struct Stage {
  std::string id;
  std::string title;
  Strings depends_on;
  /// The patterns of what it may change (see scope.hpp). With no list at all it may change
  /// anything, and runs alone.
  std::optional<Strings> files;
  Strings reads;
  Strings pre;
  Strings post;
  Strings criteria;  ///< Ids of acceptance criteria.
  bool irreversible = false;
  std::vector<TestChange> changes_tests;
  bool refactor = false;  ///< It changes no behaviour, so no test can prove it.
  std::string text;       ///< Its part of the plan, as Markdown, without its heading.
  int line = 0;           ///< Of that heading.
};

/// A graph of stages, whichever format it was written in.
struct Plan {
  PlanFormat format = PlanFormat::stage_map;
  std::string title;
  std::string task_group;
  std::string task_id;
  bool approved = false;  ///< What its front matter claims.
  Shell shell = Shell::sh;
  std::string setup;
  Strings setup_inputs;  ///< See setup_inputs.hpp.
  std::string suite;
  Strings allow;
  Strings generated;
  Gate gate = Gate::scope;
  std::optional<ReviewMode> review_mode;
  std::optional<Risk> risk;
  std::optional<Mode> mode;
  std::optional<ProofLevel> proof;
  Strings tests;               ///< Patterns of tests, besides the usual ones.
  bool needs_network = false;  ///< For its checks, when they are confined.
  std::vector<Stage> stages;
};

/// Whether the id can be part of a path and of a ref, and cannot be taken for a fix stage's.
bool is_valid_stage_id(std::string_view id);

}  // namespace okstra::plan

namespace okstra {
using plan::Plan;
using plan::Stage;
}  // namespace okstra
