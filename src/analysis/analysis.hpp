#pragma once

#include <map>
#include <optional>
#include <string>

#include "contracts/clarifications.hpp"
#include "contracts/report.hpp"
#include "prompts/instruction_set.hpp"
#include "run/dispatcher.hpp"

namespace okstra::analysis {

/// What the command line says about an analysis run. An empty part is "not given".
struct AnalysisOptions {
  Strings workers;             ///< The analysers.
  std::string default_worker;  ///< The lead and the report-writer, unless they are configured.
  std::string lead_model;
  std::string report_writer_model;
  std::map<std::string, std::string> models;  ///< By worker.
  std::string directive;
  bool yes = false;  ///< Take the lead's recommended answers.
  std::optional<Path> clarification_response;
  bool resume_clarification = false;  ///< Ask for the answers to the open items.
  std::string implementation_option;
  bool plan_verification = true;
  bool lead_alone = false;  ///< A planning in one call: no analyser, no vote and no report-writer.
  run::Limits limits;
};

struct AnalysisResult {
  Path report;  ///< For implementation-planning, a plan that `approve` takes unless it is blocked.
  contracts::ReportVerdict verdict;
  std::vector<contracts::Clarification> open_items;  ///< The open ones that block something.
};

/// Whether run_analysis() serves this task type.
bool is_analysis_type(std::string_view type);

/// Checks the brief and the workers, writes the instruction set, and carries one run of the
/// request's task type to a published, valid report. `blocked` is a verdict, not an error. A run
/// that was stopped is resumed, and no worker that had finished runs again. The session is on the
/// task that draft_instructions() gives for the request.
AnalysisResult run_analysis(Session& session, const prompts::InstructionRequest& request,
                            const AnalysisOptions& options);

}  // namespace okstra::analysis
