#pragma once

#include "app/abandon_task.hpp"
#include "app/document_commands.hpp"
#include "app/gate_commands.hpp"
#include "app/prove.hpp"
#include "app/review_commands.hpp"
#include "app/run_task.hpp"
#include "app/setup_commands.hpp"
#include "app/show_diff.hpp"
#include "app/stage_commands.hpp"
#include "app/status.hpp"
#include "app/stop_run.hpp"
#include "app/update_task.hpp"
#include "app/worker_logs.hpp"
#include "view/printer.hpp"

namespace okstra::view {

// Each prints what a workflow has returned, as text or as JSON, and gives the exit code.

// In stage_results.cpp
Exit print(Printer& out, const stage::PendingApproval& result, const app::NextStep& next);
Exit print(Printer& out, const app::StartedStage& result);
Exit print(Printer& out, const app::StageWorktree& result);
Exit print(Printer& out, const app::TestedStage& result);
Exit print(Printer& out, const app::FinishedStage& result);
Exit print(Printer& out, const app::ReleasedStage& result);
Exit print(Printer& out, const app::DroppedStages& result);
Exit print(Printer& out, const app::WidenedStage& result);
Exit print(Printer& out, const app::Integration& result);
Exit print(Printer& out, const app::Cleaned& result);
Exit print(Printer& out, const app::AbandonedTask& result);
Exit print(Printer& out, const app::Diff& result);

// In run_results.cpp
Exit print(Printer& out, const app::RunOutcome& result);
Exit print(Printer& out, const app::FixedTask& result);
Exit print(Printer& out, const app::UpdateOutcome& result);
Exit print(Printer& out, const app::Verification& result);
void tell_findings(Printer& out, const ledger::Verified& outcome);
std::string_view verdict_line(const ledger::Verified& outcome);
Exit print(Printer& out, const app::HandedOff& result);
Exit print(Printer& out, const app::ReviewsDone& result);
Exit print(Printer& out, const app::Audited& result);
Exit print(Printer& out, const app::SavedReview& result);

// In proof.cpp
Exit print(Printer& out, const app::Proved& result);

// In live_work.cpp
Exit print(Printer& out, const app::WorkerLogs& result);
Exit print(Printer& out, const app::Stopped& result);

// In setup_results.cpp
Exit print(Printer& out, const app::Installed& result);
Exit print(Printer& out, const app::Uninstalled& result);
Exit print(Printer& out, const app::Diagnosis& result);

// In gate_results.cpp
Exit print(Printer& out, const gate::Ruling& result);
Exit print(Printer& out, const app::Checked& result);
/// The ruling as annotations of GitHub Actions, one a line.
void annotate_for_github(Printer& out, const gate::Ruling& ruling);

// In document_results.cpp and plan.cpp
Exit print(Printer& out, const plan::PlanReading& result, bool is_mermaid);
Exit print(Printer& out, const app::PlanFile& result);
Exit print(Printer& out, const app::Imported& result);
Exit print(Printer& out, const app::Validated& result);
Exit print(Printer& out, const app::WrittenBrief& result);

// In status_results.cpp and log.cpp
Exit print(Printer& out, const std::vector<app::TaskStatus>& result);
Exit print(Printer& out, const app::Synced& result);
Exit print(Printer& out, const app::LogFile& result);

}  // namespace okstra::view
