#include "run/service_failures.hpp"

#include "agents/acp/entries.hpp"
#include "agents/worker.hpp"

namespace okstra::run {

Error cause_and_remedy(const agents::WorkerChoice& choice, const agents::Reply& reply,
                       const Path& log) {
  const auto* agent = agents::find_adapter(reply.program);
  const auto command =
      reply.program == agents::acp::program ? Setting::worker_acp : Setting::worker_command;
  const auto start = agent != nullptr ? Setting::worker_args : command;
  switch (reply.outcome) {
    case agents::Outcome::model_unavailable:
      return decision("the {}'s model is unavailable ({}): {}", agents::role_names[choice.role],
                      agents::worker_label(choice), reply.cause)
          .hint("name another with: git config --add okstra.role.{}.fallback MODEL",
                agents::role_names[choice.role]);
    case agents::Outcome::no_login:
      return decision("'{}' has no valid login: {}", choice.worker, reply.cause)
          .hint("log in{}", agent == nullptr ? " with that program"
                                             : fmt::format(": {}", agent->info().how_to_log_in));
    case agents::Outcome::no_credit:
      return decision("'{}' has no credit: {}", choice.worker, reply.cause)
          .hint("add credit to its account, or raise its spending limit");
    case agents::Outcome::no_service:
      return decision("'{}' cannot reach its service: {}", choice.worker, reply.cause)
          .hint("check the network, any proxy, and the provider's status; --wait 8h sits it out");
    case agents::Outcome::not_started:
      return decision("'{}' could not start: {}", choice.worker, reply.cause)
          .hint("its output is in {}", log.native())
          .hint("repair {}'{}'",
                start == Setting::worker_command ? "" : "its installation, its own settings or ",
                git::setting_key(start, choice.worker));
    case agents::Outcome::idle:
      return decision("'{}' {}", choice.worker, reply.cause)
          .hint("if it needs longer, raise okstra.idleTimeout");
    default:
      return decision("'{}' has hit a rate limit: {}", choice.worker, reply.cause)
          .hint("wait until it lifts, or have okstra wait with --wait 8h");
  }
}

Error stop_for(const std::vector<Error>& refusals, const agents::WorkerChoice& first) {
  auto error = refusals.front();
  for (const auto& other : std::span(refusals).subspan(1)) {
    error.details.push_back(other.message);
    append_new(error.hints, other.hints);
  }
  const auto key = git::setting_key(Setting::role_fallback, agents::role_names[first.role]);
  const auto meant = nearest(first.fallback, agents::agent_names());
  if (first.fallback_workers.empty() && !first.fallback.empty() && !meant.empty()) {
    error.hints.push_back(fmt::format("in {}, '{}' is taken for a model; did you mean '{}'?", key,
                                      first.fallback, meant));
  }
  return std::move(error).hint("then run this again; no attempt was used");
}

}  // namespace okstra::run
