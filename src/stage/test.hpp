#pragma once

#include <string_view>

#include "stage/content.hpp"

namespace okstra::stage {

/// A started stage, opened for work.
struct OpenStage {
  TaskState state;
  ledger::StageRules rules;
  Git git;
  bool blames_worker = false;  ///< For a failed check, which therefore runs again; see flakes.hpp.
};

/// Refuses a stage that is not started.
OpenStage open_stage(Session& session, std::string_view stage);

/// Refuses a stage whose declared files are ignored, and returns a warning for other ignored files
/// that look like its work. `content` has just been read.
Strings check_ignored_outputs(Session& session, const OpenStage& stage, const Content& content);

struct Tested {
  Content content;
  ledger::Receipt receipt;
};

/// Runs the `post` commands, and writes a receipt for a run that passed and changed nothing.
Tested test_stage(Session& session, const OpenStage& stage);
/// `rewritten` gets the tracked files outside the scope as the commands left them, pass or fail.
Tested test_stage(Session& session, const OpenStage& stage, git::FileCopies& rewritten);

/// The same, unless this content has a receipt already.
Tested ensure_receipt(Session& session, const OpenStage& stage, Content content);

}  // namespace okstra::stage
