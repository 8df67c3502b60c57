#pragma once

#include "app/context.hpp"
#include "app/next_step.hpp"
#include "review/blocks.hpp"
#include "run/options.hpp"

namespace okstra::app {

struct ReviewRequest {
  std::string task;
  run::RunOptions options;
};

struct ReviewsDone {
  bool passed = false;
  Path folder;
  NextStep next;
};

ReviewsDone run_reviews(Context& context, const ReviewRequest& request);

struct AuditRequest {
  std::string task;
  std::string folder;  ///< To be audited by itself, without a ledger.
  bool restore = false;
};

struct Audited {
  Strings findings;
};

Audited audit_reviews(Context& context, const AuditRequest& request);

struct SavedReview {
  std::string task;
  std::vector<review::ReviewBlock> blocks;
  Strings paths;
};

SavedReview save_review(Context& context, const TaskRequest& request, const std::string& text);

/// What Claude Code's SubagentStop hook is to do with the agent. It is sent back only once: to sum
/// up what was saved, or to mend its blocks.
enum class AgentStop { allow, send_back, fail };

/// `event` is the hook's JSON.
AgentStop save_review_from_hook(Context& context, const TaskRequest& request,
                                std::string_view event);

}  // namespace okstra::app
