#include "run/dispatcher.hpp"

#include "agents/worker.hpp"
#include "git/status.hpp"
#include "prompts/stage_context.hpp"
#include "run/live/presence.hpp"
#include "run/outside/watch.hpp"
#include "run/resumption.hpp"
#include "run/service_failures.hpp"
#include "util/clock.hpp"
#include "util/job.hpp"
#include "util/signals.hpp"

namespace okstra::run {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::seconds first_pause = 2s;
constexpr std::chrono::seconds longest_pause = 10min;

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
          .upgraded_from = dispatched.took_over_from.empty() ? request.upgraded_from : "",
          .fallback_from = dispatched.fallback_from,
          .took_over_from = dispatched.took_over_from,
          .attempt = request.dispatch.attempt,
          .outcome = std::string(agents::outcome_names[reply.outcome]),
          .cause = reply.cause,
          .input_tokens = reply.usage.input_tokens,
          .cached_tokens = reply.usage.cached_tokens,
          .output_tokens = reply.usage.output_tokens,
          .cost_usd = reply.usage.cost_usd,
          .duration_ms = reply.duration.count(),
          .log = dispatched.log.lexically_relative(task.state_dir()),
          .sandbox = dispatched.containment.level,
          .own_sandbox = dispatched.containment.is_agents_own};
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
        live_(session, request_.stages),
        lineup_(request_.dispatch.choice) {
    while (limits.outages->is_out(lineup_.current().worker, Outages::Time::clock::now()) &&
           lineup_.pass_over()) {
      has_skipped_ = true;
    }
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
        if (!make_way_for_another_try()) {
          dispatched_.reply.outcome = agents::Outcome::timed_out;
          return dispatched_;
        }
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
    choice() = lineup_.current();
    dispatched_.worker = choice().worker;
    dispatched_.model = choice().model;
    dispatched_.fallback_from = lineup_.replaced_model();
    dispatched_.took_over_from = lineup_.replaced_worker();
    auto& reply = dispatched_.reply;
    if (const auto problem = agents::worker_problem(config, choice().worker);
        problem && !dispatched_.took_over_from.empty()) {
      reply = {.outcome = agents::Outcome::not_started, .cause = problem->message};
      return;
    }
    activity_.step(request_.step, agents::worker_label(choice()));
    reply = {.program = agents::program_of(config, choice())};
    dispatched_.containment = contain_worker(session_, request_.dispatch);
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
    warn_of_refused_write(*session_.user, activity_.subject(), request_.dispatch);
  }

  /// Returns false if the worker has had all the tries that it gets for nothing.
  bool make_way_for_another_try() {
    const auto outcome = dispatched_.reply.outcome;
    auto refusal = cause_and_remedy(choice(), dispatched_.reply, dispatched_.log);
    waited_ = waited_.value_or(Stopwatch());
    const auto next = lineup_.after(outcome);
    if (next == NextTry::none && outcome == agents::Outcome::idle) {
      return false;
    }
    const auto warn = [&](std::string_view remedy) {
      session_.user->warn(fmt::format("{}: {}; {}", activity_.subject(), refusal.message, remedy));
    };
    if (next == NextTry::other_model) {
      session_.user->warn(fmt::format("{}: {} is unavailable, so {} stands in", activity_.subject(),
                                      agents::worker_label(choice()), lineup_.current().model));
    } else if (next == NextTry::same_again) {
      warn("it is tried again");
    } else if (next == NextTry::other_worker) {
      warn(fmt::format("'{}' takes over", lineup_.current().worker));
      limits_.outages->note(choice().worker, Outages::Time::clock::now());
      refusals_.push_back(std::move(refusal));
    } else {
      refusals_.push_back(std::move(refusal));
      wait_or_stop();
    }
    tell_of_edits();
    return true;
  }

  /// Nobody is left to ask. Throws RunStopped unless it can wait, or has yet to ask the first.
  void wait_or_stop() {
    const auto outcome = dispatched_.reply.outcome;
    const bool needs_repair = lineup_.needs_repair(outcome);
    const auto refusals = std::exchange(refusals_, {});
    lineup_.start_over();
    if (std::exchange(has_skipped_, false)) {
      return;
    }
    const auto left = limits_.wait - waited_->elapsed();
    if (left <= 0s || needs_repair) {
      throw RunStopped(stop_for(refusals, lineup_.current()));
    }
    const auto sleep = std::min<std::chrono::milliseconds>(pause_, left);
    const auto step =
        fmt::format("{}, waiting {}", agents::outcome_names[outcome], format_duration(sleep));
    activity_.step(step, agents::worker_label(choice()));
    live_.begin(step, row_under_way());
    sleep_unless_interrupted(sleep);
    pause_ = std::min(pause_ * 2, longest_pause);
  }

  void tell_of_edits() {
    const auto& directory = request_.dispatch.directory;
    if (!agents::may_edit(choice().role)) {
      return;
    }
    const auto edits = git::uncommitted_paths(Git::at(session_.workspace.host(), directory));
    if (!edits.empty()) {
      add_to_prompt("edits.md", note_of_edits(edits, ""), "edits-left.md", "EDITS");
    }
  }

  /// After any that the worker has already.
  void add_directive(const std::string& words) {
    const auto earlier =
        read_if_present(request_.dispatch.directory / checks::context_folder / "directive.md");
    add_to_prompt("directive.md", earlier ? *earlier + "\n\n" + words : words, "directive.md",
                  "DIRECTIVE");
  }

  /// Writes the text into the context, and has the prompt point to it once.
  void add_to_prompt(const std::string& name, const std::string& text, const std::string& part,
                     const std::string& placeholder) {
    auto& dispatch = request_.dispatch;
    const auto file = dispatch.directory / checks::context_folder / name;
    prompts::put_in_context(dispatch.directory, name, text);
    if (dispatch.prompt.find(file.native()) == std::string::npos) {
      dispatch.prompt += prompts::task_templates(session_.task, session_.task.load())
                             .render("prompts/parts/" + part, {{placeholder, file}});
    }
  }

  Session& session_;
  const Limits& limits_;
  const Activity& activity_;
  DispatchRequest request_;
  LiveWork live_;
  Lineup lineup_;
  DispatchResult dispatched_;
  std::vector<Error> refusals_;  ///< Since the role's own worker was last asked.
  bool has_skipped_ = false;     ///< Someone was not asked, for a refusal of another request.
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
