#include "app/do_flags.hpp"

namespace okstra::app {
namespace {

/// The flags that only a planning takes, where they were given.
Strings planning_flags(const DoRequest& request) {
  const auto& analysis = request.run.analysis;
  Strings flags;
  for (const auto& [flag, is_given] :
       {std::pair{"--thorough", request.thorough},
        {"--revise", !request.revise.empty()},
        {"--workers", !analysis.workers.empty()},
        {"--lead-model", !analysis.lead_model.empty()},
        {"--report-writer-model", !analysis.report_writer_model.empty()},
        {"--clarification-response", analysis.clarification_response.has_value()}}) {
    append(flags, is_given ? Strings{flag} : Strings());
  }
  return flags;
}

}  // namespace

void check_do_flags(const DoRequest& request) {
  if (const auto flags = planning_flags(request); request.quick && !flags.empty()) {
    throw misuse("--quick has no planner, so it does not go with {}", quoted_list(flags))
        .hint("leave one of them out");
  }
  if (!request.quick && !request.files.empty()) {
    throw misuse("--files goes with --quick; otherwise the planner lists the files");
  }
  if (!request.from.empty() && !request.issue.empty()) {
    throw misuse("--from and --issue each give the request; leave one of them out");
  }
}

}  // namespace okstra::app
