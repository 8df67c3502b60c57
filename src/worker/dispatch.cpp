#include "worker/dispatch.hpp"

#include <sysexits.h>

#include "util/job.hpp"
#include "worker/worker.hpp"

namespace okstra {
namespace {

constexpr std::int64_t default_timeout_seconds = 3600;
constexpr std::int64_t longest_timeout_seconds = std::int64_t{365} * 24 * 3600;
constexpr std::size_t output_limit = 64 * mebibyte;

Process process_for(const Config& config, const Dispatch& dispatch) {
  auto variables = without_repository_variables();
  variables["OKSTRA_ROLE"] = role_names[dispatch.seat.role];
  variables["OKSTRA_MODEL"] = dispatch.seat.model;
  variables["OKSTRA_ATTEMPT"] = std::to_string(dispatch.attempt);
  for (const auto& [name, value] : dispatch.variables) {
    variables[name] = value;
  }
  const auto seconds = config.positive("okstra.workerTimeout", default_timeout_seconds);
  return {.directory = dispatch.directory,
          .variables = std::move(variables),
          .input = dispatch.prompt,
          .time_limit = std::chrono::seconds(std::min(seconds, longest_timeout_seconds)),
          .output_limit = output_limit,
          .log = dispatch.log,
          .job = dispatch.job};
}

Outcome command_outcome(const ProcessResult& result) {
  if (result.ending != Ending::exited) {
    return result.ending == Ending::timed_out ? Outcome::timed_out : Outcome::failed;
  }
  switch (result.exit_code) {
    case 0:
      return Outcome::answered;
    case EX_TEMPFAIL:
      return Outcome::rate_limited;
    case EX_NOPERM:
      return Outcome::no_login;
    case EX_UNAVAILABLE:
      return Outcome::model_unavailable;
    default:
      return Outcome::failed;
  }
}

}  // namespace

Reply dispatch_worker(const Config& config, const Dispatch& dispatch) {
  const auto worker = find_worker(config, dispatch.seat.worker);
  if (worker.agent) {
    throw misuse("worker '{}' has no command", worker.name);
  }
  auto process = process_for(config, dispatch);
  const TemporaryDirectory scratch;
  if (process.job.empty()) {
    process.job = scratch.path();
  }
  if (!dispatch.log.empty()) {
    make_directories(dispatch.log.parent_path());
  }
  process.arguments = shell_arguments(worker.command);
  end_job(process.job);
  auto result = run_process(process);
  end_job(process.job);
  Reply reply{
      .outcome = command_outcome(result), .program = "command", .duration = result.duration};
  if (!result.ok()) {
    const auto last = join(last_lines(trim(result.err), 1), "").substr(0, 300);
    reply.cause = result.describe() + (last.empty() ? "" : ": " + last);
  }
  reply.text = std::move(result.out);
  return reply;
}

}  // namespace okstra
