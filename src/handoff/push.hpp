#pragma once

#include <string>

#include "handoff/request.hpp"
#include "stage/session.hpp"

namespace okstra::handoff {

std::string tracking_ref(std::string_view remote, std::string_view branch);

/// Where pull requests go. A part is empty where nothing settles it, which stops only publishing.
struct Destination {
  std::string remote;
  std::string base;
  std::string base_remote;  ///< The one that has the base: for a fork, its upstream.

  [[nodiscard]] std::string base_ref() const { return tracking_ref(base_remote, base); }
};

/// With no `remote`, it is `okstra.remote`, else where git would push the base branch, else the
/// only one, else `origin`. Where the base is on `upstream`, `origin` is taken for a fork of it.
Destination choose_destination(Workspace& workspace, const ledger::Approved& approval,
                               const std::string& remote, const std::string& base);

/// Refuses a name that git would not take, that of a base branch, and that of a work branch.
void check_branch_name(Workspace& workspace, const Destination& destination,
                       const std::string& name);

/// These refuse a destination that lacks its remote, and one that lacks any part.
void require_remote(const Destination& destination);
void require_whole(const Destination& destination);

/// Fetches the base, and refuses if it is not there.
void check_base(Session& session, const Destination& destination);

/// Brings a branch here from where pushes go, and returns its tip. Empty if it is not there.
Oid fetch_pushed_tip(Workspace& workspace, const std::string& remote, const std::string& branch);

/// handoff applies the gate itself, so that a clone without the hooks gains nothing.
void apply_push_gate(Workspace& workspace, const PullRequest& request);

/// Pushes exactly the request's commit, through the hooks. `replaced` is what the remote has: it
/// is overwritten if the commit lacks it, and only if it is still there.
void push_request(Session& session, const Destination& destination, const PullRequest& request,
                  const Oid& replaced);

Error moved_by_others(const Task& task, const Destination& destination, const std::string& branch);

}  // namespace okstra::handoff
