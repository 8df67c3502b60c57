#include "agents/dispatch.hpp"

#include <unistd.h>

#include <array>
#include <atomic>

#include "agents/acp/checkout_guard.hpp"
#include "agents/acp/conversation.hpp"
#include "agents/acp/entries.hpp"
#include "agents/output.hpp"
#include "agents/worker.hpp"
#include "git/status.hpp"
#include "util/clock.hpp"
#include "util/job.hpp"
#include "util/signals.hpp"

namespace okstra::agents {
namespace {

constexpr std::chrono::seconds longest_timeout = std::chrono::days(365);
constexpr std::size_t output_limit = 64 * mebibyte;

std::string unique_job() {
  static std::atomic<int> count = 0;
  return fmt::format("worker/{}/{}", ::getpid(), ++count);
}

Process process_for(const Config& config, const Dispatch& dispatch) {
  auto variables = git::without_repository_variables(config.host());
  variables["OKSTRA_ROLE"] = role_names[dispatch.choice.role];
  variables["OKSTRA_WORKTREE"] = dispatch.directory;
  variables["OKSTRA_MODEL"] = dispatch.choice.model;
  variables["OKSTRA_ATTEMPT"] = std::to_string(dispatch.attempt);
  for (const auto& [name, value] : dispatch.variables) {
    variables[name] = value;
  }
  const auto seconds = git::setting_seconds(config, Setting::worker_timeout);
  return {.directory = dispatch.directory,
          .variables = std::move(variables),
          .input = dispatch.prompt,
          .time_limit = std::min(seconds, longest_timeout),
          .output_limit = output_limit,
          .log = dispatch.log,
          .job = dispatch.job.empty() ? unique_job() : dispatch.job};
}

/// Leaves nothing of the job running, from this dispatch or from one that a killed okstra made.
ProcessResult run_alone(const Host& host, const sandbox::Sandbox& sandbox, const Process& process) {
  end_job(process.job);
  auto result = sandbox.run(host, sandbox::Purpose::worker, process);
  end_job(process.job);
  return result;
}

/// A limit that ended the worker outranks whatever it printed.
Reply within_limits(Reply reply, const ProcessResult& result) {
  if (result.ending == Ending::timed_out || result.ending == Ending::flooded) {
    reply.outcome = result.ending == Ending::timed_out ? Outcome::timed_out : Outcome::failed;
    reply.cause = result.describe();
    reply.text.clear();
  } else if (result.ending == Ending::idle) {
    reply.outcome = Outcome::idle;
    reply.text.clear();
  }
  return reply;
}

/// Tells afterwards whether a worker has edited, staged or committed anything.
class TracesOfWork {
 public:
  TracesOfWork(const Host& host, const Dispatch& dispatch)
      : git_(Git::at(host, dispatch.directory)),
        earlier_work_(dispatch.attempt > 1 ? git::uncommitted_paths(git_) : Strings()),
        index_written_(written_at(git_.index_file())),
        // Files get their times from a coarser clock than ours.
        began_(written_at(TemporaryDirectory().path())) {}

  [[nodiscard]] bool are_there() const {
    const auto work = git::uncommitted_paths(git_);
    return written_at(git_.index_file()) != index_written_ ||
           !std::ranges::all_of(earlier_work_, [&](auto& path) { return contains(work, path); }) ||
           std::ranges::any_of(work, [&](const auto& path) {
             return written_at(git_.location().top / path) >= began_;
           });
  }

 private:
  /// For what is gone, the time of the folder that has lost it.
  static fs::file_time_type written_at(const Path& path) {
    std::error_code gone;
    const auto time = fs::last_write_time(path, gone);
    return gone && path.has_relative_path() ? written_at(path.parent_path()) : time;
  }

  Git git_;
  Strings earlier_work_;  ///< Undoing it leaves no file with a new time.
  fs::file_time_type index_written_;
  fs::file_time_type began_;
};

Reply ask_command(const Host& host, const Worker& worker, const Dispatch& dispatch,
                  Process process) {
  constexpr std::array shell_could_not_run{126, 127};
  process.arguments = shell_arguments(worker.command);
  const auto traces =
      may_edit(dispatch.choice.role) ? std::optional(TracesOfWork(host, dispatch)) : std::nullopt;
  const auto result = run_alone(host, dispatch.sandbox, process);
  auto reply = result.ending == Ending::flooded ? Reply() : command_reply(result);
  if (contains(shell_could_not_run, result.exit_code) && trim(result.out).empty() &&
      !(traces && traces->are_there())) {
    reply.outcome = Outcome::not_started;
  }
  reply.duration = result.duration;
  return within_limits(std::move(reply), result);
}

bool calls_a_tool(const Adapter& adapter, std::span<const Value> events) {
  return std::ranges::any_of(events, [&](const Value& event) {
    return std::ranges::count(adapter.entries(event), EntryKind::does, &Entry::kind) > 0;
  });
}

Reply ask_agent(const Host& host, const Worker& worker, const Adapter& adapter,
                const Dispatch& dispatch, Process process) {
  // Outside the worktree, where the agent's edit tools cannot reach it.
  const TemporaryDirectory scratch;
  const auto permissions_file = fs::canonical(scratch.path()) / adapter.info().permissions_file;
  auto launch = adapter.launch(dispatch, permissions_file);
  if (!adapter.info().permissions_file.empty()) {
    write_file(permissions_file, launch.permissions, FileKind::derived);
  }
  process.arguments = {worker.program};
  append(process.arguments, launch.arguments);
  append(process.arguments, worker.arguments);
  process.input = std::move(launch.input);

  for (const auto& name : launch.hidden_variables) {
    process.variables[name] = std::nullopt;
  }
  EventReader reader;
  process.watch = [&](std::string_view piece) {
    const auto news = reader.feed(piece);
    if (dispatch.on_usage && calls_a_tool(adapter, news)) {
      dispatch.on_usage(adapter.read(reader.events(), {}).usage);
    }
    return news.empty() || !adapter.retries_in_vain(reader.events(), dispatch.choice);
  };
  auto sandbox = dispatch.sandbox;
  sandbox.places.readable.push_back(fs::canonical(scratch.path()));
  const auto result = run_alone(host, sandbox, process);
  const auto events = std::move(reader).finish();
  auto reply = adapter.read(events, result);
  reply.duration = result.duration;
  if (result.ending == Ending::timed_out && !counts_as_attempt(reply.outcome)) {
    // The time went on waiting for the service.
    if (reply.outcome == Outcome::not_started) {
      reply.outcome = Outcome::no_service;
      reply.cause = result.describe() + ", and the model never answered";
    }
    return reply;
  }
  return within_limits(std::move(reply), result);
}

acp::Assignment assignment_for(const Worker& worker, const Dispatch& dispatch) {
  const bool passes_model_on = worker.acp.find("OKSTRA_MODEL") != std::string::npos;
  return {.directory = dispatch.directory,
          .prompt = dispatch.prompt,
          .model = passes_model_on ? "" : dispatch.choice.model,
          .effort = dispatch.choice.effort,
          .may_edit = may_edit(dispatch.choice.role),
          .allowed_commands = dispatch.allowed_commands,
          .on_usage = dispatch.on_usage};
}

Reply ask_over_acp(const Host& host, const Worker& worker, const Dispatch& dispatch,
                   Process process) {
  const auto guard = may_edit(dispatch.choice.role)
                         ? std::nullopt
                         : std::optional(acp::CheckoutGuard(host, dispatch.directory));
  acp::Conversation conversation(assignment_for(worker, dispatch));
  process.arguments = shell_arguments(worker.acp);
  process.input.clear();
  process.dialogue = &conversation;
  const auto undo_edits = [&] {
    return guard ? guard->undo_edits(conversation.turn().conduct()) : std::nullopt;
  };
  Reply reply;
  try {
    reply = conversation.reply(run_alone(host, dispatch.sandbox, process));
  } catch (const Cancelled&) {
    undo_edits();  // With a directive, the role goes on in this checkout.
    throw;
  }
  if (const auto fault = undo_edits(); fault && reply.outcome == Outcome::answered) {
    reply.outcome = Outcome::failed;
    reply.cause = *fault;
    reply.text.clear();
  }
  return reply;
}

Reply ask(const Host& host, const Worker& worker, const Dispatch& dispatch, Process process) {
  if (worker.agent != nullptr) {
    return ask_agent(host, worker, *worker.agent, dispatch, std::move(process));
  }
  return worker.acp.empty() ? ask_command(host, worker, dispatch, std::move(process))
                            : ask_over_acp(host, worker, dispatch, std::move(process));
}

std::string program_name(const Worker& worker) {
  if (!worker.acp.empty()) {
    return std::string(acp::program);
  }
  return std::string(worker.agent != nullptr ? worker.agent->info().name : "command");
}

}  // namespace

std::string program_of(const Config& config, const WorkerChoice& choice) {
  return program_name(find_worker(config, choice.worker));
}

Reply dispatch_worker(const Config& config, const Dispatch& dispatch) {
  const auto worker = find_worker(config, dispatch.choice.worker);
  auto process = process_for(config, dispatch);
  const auto idle_limit =
      std::min(git::setting_seconds(config, Setting::idle_timeout), longest_timeout);
  // An agent reports each step, but a command may well print nothing before its answer.
  if (worker.command.empty() || git::is_set(config, Setting::idle_timeout)) {
    process.idle_limit = idle_limit;
  }
  if (dispatch.log.has_parent_path()) {
    make_directories(dispatch.log.parent_path());
  }
  auto reply = ask(config.host(), worker, dispatch, std::move(process));
  reply.program = program_name(worker);
  if (reply.outcome == Outcome::idle) {
    reply.cause = "was silent for " + format_duration(idle_limit);
  }
  return reply;
}

}  // namespace okstra::agents
