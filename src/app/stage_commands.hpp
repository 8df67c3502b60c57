#pragma once

#include "app/context.hpp"
#include "app/result_commands.hpp"
#include "stage/done.hpp"
#include "stage/drop.hpp"

namespace okstra::app {

/// An empty `stage` is the one whose worktree this is or, for a start, the first that is ready.
struct StageRequest {
  std::string task;
  std::string stage;
};

struct StageWorktree {
  std::string task;
  std::string stage;
  Path worktree;
};

struct StartedStage : StageWorktree {
  std::string label;
  std::string branch;
  NextStep next;
};

StartedStage start_stage(Context& context, const StageRequest& request);

/// The same, except that a stage which the user has started already is no error.
StartedStage resume_or_start_stage(Context& context, Session& session, const std::string& stage);

struct FixStageRequest : StageRequest {
  bool merge = false;  ///< It is for the conflict between done stages.
  std::string reason;
};

StartedStage fix_stage(Context& context, const FixStageRequest& request);

StageWorktree find_stage_path(Context& context, const StageRequest& request);

struct TestedStage {
  std::string label;
  ledger::Receipt receipt;
  NextStep next;  ///< None for a worker, whose stage okstra finishes.
};

TestedStage test_stage(Context& context, const StageRequest& request);

struct FinishStageRequest : StageRequest {
  stage::FinishOptions options;
  bool go_on = false;   ///< Start the next stage or, after the last, integrate and verify.
  bool verify = false;  ///< Integrate and verify, whatever is open.
};

struct FinishedStage {
  std::string label;
  ledger::Carry carry;
  Path carry_path;
  NextStep next;
  std::optional<StartedStage> started;
  std::optional<Verification> verification;
  /// With `go_on`, the folder to go on in: the started stage's worktree, or else the checkout that
  /// the task was approved in.
  Path destination;
};

FinishedStage finish_stage(Context& context, const FinishStageRequest& request);

struct ReleaseStageRequest : StageRequest {
  bool force = false;  ///< Even if another clone holds it.
};

struct ReleasedStage {
  std::string stage;
  NextStep next;
};

ReleasedStage release_stage(Context& context, const ReleaseStageRequest& request);

struct DropStageRequest : StageRequest {
  stage::DropOptions options;
  bool publish = false;  ///< Hand off what is left, as the last hand-off did.
};

struct DroppedStages {
  std::string task;
  Strings dropped;
  Strings redone;
  NextStep next;
};

DroppedStages drop_stage(Context& context, const DropStageRequest& request);

struct WidenStageRequest {
  std::string task;
  Strings words;  ///< Perhaps a stage, and then paths from the current folder.
  std::string reason;
};

struct WidenedStage {
  std::string stage;
  Strings moves;
  NextStep next;
};

WidenedStage widen_stage(Context& context, const WidenStageRequest& request);

/// As git reads a path: from the current folder, or from the top after `:/`. One that starts with
/// the current folder's own path, as those in okstra's hints do, is from the top as well.
std::string path_from_top(Context& context, const std::string& path);

}  // namespace okstra::app
