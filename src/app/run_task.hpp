#pragma once

#include <variant>
#include "analysis/analysis.hpp"
#include "app/approve.hpp"
#include "app/result_commands.hpp"
#include "app/workers.hpp"
#include "run/options.hpp"

namespace okstra::app {

/// What several parts share is given once: the key, the base and the yes in `approval`, whose file
/// is the plan to carry out, and the workers, the directive and the limits in `options`.
struct RunRequest {
  prompts::InstructionRequest instructions;  ///< With no type, it is for an implementation.
  ApproveRequest approval;
  bool approve = false;  ///< Take the plan although it does not say that it is approved.
  bool render_only = false;
  run::RunOptions options;
  analysis::AnalysisOptions analysis;
  handoff::HandoffOptions handoff;
  Value launch_options = Value::object();  ///< For whoever starts workers from an instruction set.

  [[nodiscard]] std::string task_type() const;
  /// These two with the shared parts filled in.
  [[nodiscard]] prompts::InstructionRequest instruction_request(const Context& context) const;
  [[nodiscard]] analysis::AnalysisOptions analysis_options(const Context& context) const;
};

/// An instruction set, for workers that someone else starts.
struct Rendered {
  std::string task;
  std::string task_type;
  Path launch_prompt;
  std::string stage;  ///< For an implementation, the one that is reserved.
  Path worktree;
};

/// The stage that was asked for is done, and others remain.
struct PartlyDone {
  Strings unfinished;
  NextStep next;
};

struct Analysed {
  std::string task;
  std::string task_type;
  analysis::AnalysisResult result;
  NextStep next;
};

using RunOutcome = std::variant<Rendered, PartlyDone, Verification, Analysed, HandedOff>;

/// Asks for what the request lacks: the type, the brief, the plan, the stage and the executor. One
/// that can start or resume as it is gets no question.
void complete_request(Context& context, RunRequest& request);

/// Asks which worker is to implement, if nothing says so and somebody can answer.
void complete_executor(Context& context, RunRequest& request);

RunOutcome run_task(Context& context, RunRequest request);

/// Takes the session's approved plan as far as the options allow.
RunOutcome implement_plan(Context& context, Session& session,
                          const prompts::InstructionSet& instructions,
                          const run::RunOptions& options);

}  // namespace okstra::app
