#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "agents/dispatch.hpp"
#include "run/activity.hpp"
#include "run/containment.hpp"
#include "run/lineup.hpp"
#include "stage/session.hpp"
#include "util/error.hpp"

namespace okstra::run {

struct Limits {
  std::optional<double> max_cost_usd;  ///< For the whole task, earlier runs included.
  std::chrono::seconds wait{};         ///< How long to sit out a service that refuses or is down.
  std::shared_ptr<Outages> outages = std::make_shared<Outages>();
};

/// A stop that is no fault of the work, and holds for all of it: no money left, or no service.
struct RunStopped : Error {
  explicit RunStopped(Error error) : Error(std::move(error)) {}
};

/// A dispatch, and what the log is to say of it.
struct DispatchRequest {
  agents::Dispatch dispatch;
  Strings stages;
  std::string step;  ///< As it is shown: "implementing".
  std::string upgraded_from;
};

struct DispatchResult {
  agents::Reply reply;  ///< Answered, failed or timed out.
  std::string worker;
  std::string model;
  std::string fallback_from;
  std::string took_over_from;
  Path log;
  Containment containment;
};

/// The user's answer to a worker's question; a decision, with those further hints, if there is
/// none.
std::string ask_for_worker(User& user, const std::string& question, const Strings& hints = {});

/// Throws RunStopped once the task has cost as much as it may.
void check_budget(const TaskState& state, const Limits& limits);

/// Dispatches a worker and records it. A failure that is not the worker's uses up no attempt: it is
/// sat out, or another model or worker stands in, and where neither helps, RunStopped is thrown.
/// Other processes can watch and stop it meanwhile, and an interrupted dispatch is recorded too.
DispatchResult send(Session& session, const Limits& limits, const Activity& activity,
                    DispatchRequest request);

}  // namespace okstra::run
