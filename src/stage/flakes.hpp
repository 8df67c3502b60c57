#pragma once

#include <optional>

#include "ledger/receipt.hpp"
#include "stage/session.hpp"

namespace okstra::stage {

// Before a worker is blamed for a failed check, that check runs once more. The second run has the
// same tree in a fresh checkout, so it finds nothing that the first run left there.

/// The flake that this failure of a stage's check will have been if a second run passes; with no
/// stage, of the suite. Nothing if it may not be repeated: it is no check's own verdict, as a
/// time-out is not, or the stage has the commands of an irreversible one.
std::optional<ledger::Flaked> possible_flake(const TaskState& state, const std::string& stage,
                                             const Oid& tree, const Error& failure);

/// Whether the stage is irreversible, or is a fix that has such a stage's commands.
bool has_irreversible_commands(const TaskState& state, const std::string& stage);

/// Says that the second run begins.
void announce_second_run(Session& session, const ledger::Flaked& flake);

/// Runs a started stage's commands again on the flake's tree. If they pass, it logs the flake and
/// returns their runs.
std::optional<std::vector<ledger::CommandRun>> run_stage_again(Session& session,
                                                               const TaskState& state,
                                                               const ledger::Flaked& flake);

/// Notes that the suite has failed before verification, whose run of it is then the second.
void note_failed_suite(const Task& task, const ledger::Flaked& flake);
/// That note, if it is for this tree. It is given only once.
std::optional<ledger::Flaked> take_failed_suite(const Task& task, const Oid& tree);

/// A line for each check of these stages, of their fixes or of the suite that has been flaky.
Strings flake_warnings(const TaskState& state, const Strings& stages);

}  // namespace okstra::stage
