#pragma once

#include <string>

#include "stage/session.hpp"

namespace okstra::prompts {

// A prompt carries paths, never contents: each of these puts what the worker has to read into the
// context folder of its directory, and returns the prompt that points there.

/// What a worker is told besides its standing instructions.
struct ExtraInstructions {
  std::string directive;     ///< The user's words.
  std::string last_failure;  ///< Why the last attempt did not do.
};

std::string implementer_prompt(const Task& task, const TaskState& state, const Stage& stage,
                               const ExtraInstructions& extra);

/// For an agent that a person starts on a reserved stage.
std::string launch_prompt(const Task& task, const TaskState& state, const Stage& stage,
                          const ExtraInstructions& extra);

/// Done stages, checked out for someone who is to judge them.
struct ReviewSubject {
  Strings stages;
  Oid commit;
  Path directory;
};

/// With no kind, the reviewer answers for both.
std::string reviewer_prompt(Session& session, const TaskState& state, const ReviewSubject& reviewed,
                            std::optional<ledger::ReviewKind> kind, bool is_last,
                            const ExtraInstructions& extra);

/// For the one stage of `reviewed`, which is not done yet, and whose implementer has this request.
std::string test_ruling_prompt(Session& session, const TaskState& state,
                               const ReviewSubject& reviewed, const std::string& request);

/// `feedback` names files of the state directory.
std::string debugger_prompt(Session& session, const TaskState& state, const ReviewSubject& reviewed,
                            const Strings& feedback, const ExtraInstructions& extra);

}  // namespace okstra::prompts
