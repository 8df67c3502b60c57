#pragma once

#include "run/options.hpp"

namespace okstra::app {

// A task remembers the flags that say who works on it and how: the workers, their models, the
// modes and the language. It never remembers one that grants something for a single run. The memory
// is this clone's own, as its workers are.

/// A flag that a task remembers.
struct RunChoice {
  std::string flag;
  std::string value;  ///< Empty if it was not given.
  /// What the settings or the plan said of the same matter when the flag was given.
  std::string setting;

  bool operator==(const RunChoice&) const = default;
};
using RunChoices = std::vector<RunChoice>;

/// `given`, each with the remembered value where it has none. The later word holds, so a value is
/// forgotten once the setting that it outranked has changed.
RunChoices with_remembered(RunChoices given, const RunChoices& remembered);

/// Fills in what the options leave open from the task's memory, and changes nothing there.
void recall_choices(Session& session, run::RunOptions& options);

/// For a command that drives workers: fills in what the flags leave open, from the task's memory or
/// with the only worker that can be started, says what it recalled, and remembers the outcome. The
/// task need not exist yet.
void settle_choices(Session& session, run::RunOptions& options, std::string& language);

/// The same for the language alone.
void settle_language(Session& session, std::string& language);

}  // namespace okstra::app
