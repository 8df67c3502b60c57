#include "run/dispatcher.hpp"

#include "agents/worker.hpp"
#include "prompts/stage_context.hpp"
#include "run/live/presence.hpp"
#include "run/outside/watch.hpp"
#include "util/clock.hpp"
#include "util/job.hpp"
#include "util/signals.hpp"

namespace okstra::run {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::seconds first_pause = 2s;
constexpr std::chrono::seconds longest_pause = 10min;

std::string choice_label(const agents::WorkerChoice& choice) {
  return choice.model.empty() ? choice.worker : fmt::format("{}/{}", choice.worker, choice.model);
}

/// Makes a file that no other dispatch has: "implementer-stage-2-1.log", then "...-1.2.log".
Path new_log(const Task& task, const DispatchRequest& request) {
  const auto& dispatch = request.dispatch;
  const auto subject =
      request.stages.size() == 1 ? "stage-" + request.stages.front() : dispatch.choice.worker;
  const auto name = fmt::format("{}-{}-{}", agents::role_names[dispatch.choice.role],
                                ledger::key_part_from(subject), dispatch.attempt);
  auto log = task.output_path(name);
  for (int count = 2; !create_new_file(log); ++count) {
    log = task.output_path(fmt::format("{}.{}", name, count));
  }
  return log;
}

ledger::Dispatched row_for(const Task& task, const DispatchRequest& request,
                           const DispatchResult& dispatched) {
  const auto& choice = request.dispatch.choice;
  const auto& reply = dispatched.reply;
  return {.stages = request.stages,
          .role = std::string(agents::role_names[choice.role]),
          .worker = choice.worker,
          .program = reply.program,
          .model = choice.model,
          .upgraded_from = request.upgraded_from,
          .fallback_from = dispatched.fallback_from,
          .attempt = request.dispatch.attempt,
          .outcome = std::string(agents::outcome_names[reply.outcome]),
          .cause = reply.cause,
          .input_tokens = reply.usage.input_tokens,
          .cached_tokens = reply.usage.cached_tokens,
          .output_tokens = reply.usage.output_tokens,
          .cost_usd = reply.usage.cost_usd,
          .duration_ms = reply.duration.count(),
          .log = dispatched.log.lexically_relative(task.state_dir())};
}

WatchedWorker watched_worker(const Task& task, const DispatchRequest& request) {
  const auto& choice = request.dispatch.choice;
  if (request.stages.size() != 1) {
    return {fmt::format("the {} '{}'", agents::role_names[choice.role], choice.worker)};
  }
  const auto& stage = request.stages.front();
  return {fmt::format("the {} of stage {}", agents::role_names[choice.role], stage),
          task.branches().stage(stage)};
}

Error cause_and_remedy(const agents::WorkerChoice& choice, const DispatchResult& dispatched) {
  const auto& reply = dispatched.reply;
  const auto* agent = agents::find_adapter(reply.program);
  switch (reply.outcome) {
    case agents::Outcome::model_unavailable:
      return decision("the {}'s model is unavailable ({}): {}", agents::role_names[choice.role],
                      choice_label(choice), reply.cause)
          .hint("name another with: git config okstra.role.{}.fallback MODEL",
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
          .hint("its output is in {}", dispatched.log.native())
          .hint("repair {}'{}'", agent == nullptr ? "" : "its installation, its own settings or ",
                git::setting_key(agent == nullptr ? Setting::worker_command : Setting::worker_args,
                                 choice.worker));
    default:
      return decision("'{}' has hit a rate limit: {}", choice.worker, reply.cause)
          .hint("wait until it lifts, or have okstra wait with --wait 8h");
  }
}

std::string cause_of_interruption(const Interrupted& interruption) {
  return dynamic_cast<const Cancelled*>(&interruption) != nullptr || was_asked_to_stop()
             ? "stopped with git okstra stop"
             : fmt::format("its run got signal {}", interruption.signal);
}

/// One request, through as many processes as it takes for the worker to have its turn.
class Sending {
 public:
  Sending(Session& session, const Limits& limits, const Activity& activity, DispatchRequest request)
      : session_(session),
        limits_(limits),
        activity_(activity),
        request_(std::move(request)),
        live_(session, request_.stages) {
    request_.dispatch.variables[job_mark(live_.job())] = "1";
    request_.dispatch.on_usage = [this](const agents::Usage& usage) {
      dispatched_.reply.usage = usage;
      live_.update(row_under_way());
    };
  }

  DispatchResult run() {
    while (true) {
      try {
        dispatch();
        if (agents::counts_as_attempt(dispatched_.reply.outcome)) {
          return dispatched_;
        }
        make_way_for_another_try();
      } catch (const Cancelled&) {
        const auto directive = live_.accept_stop();
        if (!directive) {
          throw;  // It is for the stage that this dispatch is a part of.
        }
        if (directive->empty()) {
          throw stopped_on_request(watched_worker(session_.task, request_).name);
        }
        add_directive(*directive);
      }
    }
  }

 private:
  agents::WorkerChoice& choice() { return request_.dispatch.choice; }

  [[nodiscard]] ledger::Dispatched row_under_way() const {
    auto row = row_for(session_.task, request_, dispatched_);
    row.outcome.clear();
    return row;
  }

  void dispatch() {
    const auto& config = session_.workspace.config();
    check_budget(session_.task.load(), limits_);
    activity_.step(request_.step, choice_label(choice()));
    auto& reply = dispatched_.reply;
    reply = {.program = agents::program_of(config, choice())};
    dispatched_.model = choice().model;
    watch_outside(session_, watched_worker(session_.task, request_), [&] {
      request_.dispatch.log = dispatched_.log = new_log(session_.task, request_);
      live_.begin(request_.step, row_under_way());
      const Stopwatch stopwatch;
      try {
        reply = agents::dispatch_worker(config, request_.dispatch);
      } catch (const Interrupted& interruption) {
        reply.outcome = agents::Outcome::interrupted;
        reply.cause = cause_of_interruption(interruption);
        reply.duration = stopwatch.elapsed();
        session_.record(row_for(session_.task, request_, dispatched_));
        throw;
      }
      session_.record(row_for(session_.task, request_, dispatched_));
    });
  }

  /// Changes the model or waits, and throws RunStopped where neither helps.
  void make_way_for_another_try() {
    const auto outcome = dispatched_.reply.outcome;
    waited_ = waited_.value_or(Stopwatch());
    const auto left = limits_.wait - waited_->elapsed();
    if (outcome == agents::Outcome::model_unavailable && !choice().fallback.empty() &&
        choice().fallback != choice().model) {
      session_.user->warn(fmt::format("{}: {} is unavailable, so {} stands in", activity_.subject(),
                                      choice_label(choice()), choice().fallback));
      dispatched_.fallback_from = choice().model.empty() ? "default" : choice().model;
      choice().model = choice().fallback;
    } else if (left > 0s && outcome != agents::Outcome::not_started) {
      const auto sleep = std::min<std::chrono::milliseconds>(pause_, left);
      const auto step =
          fmt::format("{}, waiting {}", agents::outcome_names[outcome], format_duration(sleep));
      activity_.step(step, choice_label(choice()));
      live_.begin(step, row_under_way());
      sleep_unless_interrupted(sleep);
      pause_ = std::min(pause_ * 2, longest_pause);
    } else {
      throw RunStopped(
          cause_and_remedy(choice(), dispatched_).hint("then run this again; no attempt was used"));
    }
  }

  /// After any that the worker has already.
  void add_directive(const std::string& words) {
    auto& dispatch = request_.dispatch;
    const auto file = dispatch.directory / checks::context_folder / "directive.md";
    const auto earlier = read_if_present(file);
    prompts::put_in_context(dispatch.directory, file.filename().native(),
                            earlier ? *earlier + "\n\n" + words : words);
    if (!earlier) {
      dispatch.prompt += prompts::task_templates(session_.task, session_.task.load())
                             .render("prompts/parts/directive.md", {{"DIRECTIVE", file}});
    }
  }

  Session& session_;
  const Limits& limits_;
  const Activity& activity_;
  DispatchRequest request_;
  LiveWork live_;
  DispatchResult dispatched_;
  /// Counted from the first refusal: the work before it is no part of the wait.
  std::optional<Stopwatch> waited_;
  std::chrono::seconds pause_ = first_pause;
};

}  // namespace

std::string ask_for_worker(User& user, const std::string& question, const Strings& hints) {
  auto answer = user.ask(question + "\nYour answer:", "").value_or("");
  if (answer.empty()) {
    auto error = decision("{}", question).hint("answer with: git okstra run --directive \"...\"");
    append(error.hints, hints);
    throw error;
  }
  return answer;
}

void check_budget(const TaskState& state, const Limits& limits) {
  const auto spent = totals_of(state).cost_usd.value_or(0);
  if (limits.max_cost_usd && spent >= *limits.max_cost_usd) {
    throw RunStopped(decision("the task has cost ${:.2f}, and --max-cost is ${:.2f}", spent,
                              *limits.max_cost_usd)
                         .hint("go on with a higher --max-cost"));
  }
}

DispatchResult send(Session& session, const Limits& limits, const Activity& activity,
                    DispatchRequest request) {
  return Sending(session, limits, activity, std::move(request)).run();
}

}  // namespace okstra::run
