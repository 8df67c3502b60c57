#pragma once

#include "app/context.hpp"
#include "stage/approve.hpp"

namespace okstra::app {

/// With no file, it is about the plan that was approved in another clone.
struct ApproveRequest : stage::ApprovalRequest {
  bool yes = false;
  bool try_first = false;  ///< Run the setup and the suite on the base.
};

/// Returns the approval as it was recorded.
stage::PendingApproval approve_plan(Context& context, const ApproveRequest& request);

/// Shows every command that the plan would run, and gets a yes from the request or from the user.
/// Then it records the approval and the consent.
stage::PendingApproval approve_with_consent(Context& context, const stage::PendingApproval& pending,
                                            const ApproveRequest& request);

/// How a plan is put to the user.
enum class Showing {
  commands,   ///< The user wrote it, or has read it.
  stages,     ///< With each stage's files and steps too.
  revisable,  ///< The same, and the answer may say what to change.
};

/// The first half of approve_with_consent(). Returns what the user wants changed, which is nothing
/// for a yes. A no is an error.
std::optional<std::string> seek_consent(Context& context, const stage::PendingApproval& pending,
                                        const ApproveRequest& request, Showing showing);

/// The second half.
stage::PendingApproval record_with_consent(Context& context, const stage::PendingApproval& pending,
                                           const ApproveRequest& request);

enum class ApprovalReply { yes, no, change, unclear };

/// A short word such as "ok" or "cancel" is taken neither for a yes nor for a change.
ApprovalReply classify_reply(std::string_view reply);

/// A line for each done stage whose contract the approval changes.
Strings contract_change_lines(const stage::PendingApproval& pending);

}  // namespace okstra::app
