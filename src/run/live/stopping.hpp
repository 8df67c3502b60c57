#pragma once

#include <string>
#include <vector>

#include "run/live/records.hpp"
#include "stage/session.hpp"

namespace okstra::run {

// Ending a run's work from another process. A living run is only asked, and ends its own children.

/// Returns once they have exited, and refuses if one takes too long.
void stop_runs(const std::vector<Path>& runs);

/// What `stop STAGE` has to ask: the stage itself while it is driven, and else its own reviewers.
std::vector<FoundWork> work_of_stage(const std::vector<FoundWork>& work, const std::string& stage);

/// Returns once it has ended, and refuses if that takes too long. With a directive, the run then
/// starts it again. False if all of it came to its own end first.
bool stop_work(const Task& task, const std::vector<FoundWork>& work, const std::string& directive);

/// The row of a killed run's dispatch. It lasted until its last output, for all that is known.
ledger::Dispatched row_of_lost(const Task& task, const FoundWork& work, ledger::Dispatched row);

/// Gives the ledger a row for each dispatch that a killed run had under way, unless it has one.
void record_lost_dispatches(Session& session);

/// The same, and it ends the processes of those dispatches and forgets the killed runs; with a
/// stage, only as far as that stage goes. Returns the workers that were still running.
std::vector<FoundWork> clear_lost_work(Session& session, const std::string& stage = {});

}  // namespace okstra::run
