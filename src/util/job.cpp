#include "util/job.hpp"

#include <unistd.h>

#include <csignal>
#include <map>
#include <thread>
#include <vector>

#include "util/error.hpp"
#include "util/files.hpp"
#include "util/hash.hpp"
#include "util/text.hpp"

namespace okstra {
namespace {

/// Empty if the process has gone or is someone else's.
std::string read_process_file(const Path& path) {
  try {
    return read_file(path);
  } catch (const Error&) {
    return {};
  }
}

pid_t parse_pid(std::string_view text) {
  return static_cast<pid_t>(parse_integer(text).value_or(0));
}

/// The parent of a living process, else 0. `stat` reads "pid (name) state parent ...".
pid_t living_parent(const Path& process) {
  const auto stat = read_process_file(process / "stat");
  const auto fields = split_list(std::string_view(stat).substr(stat.rfind(')') + 1), " ");
  return fields.size() < 2 || fields[0] == "Z" ? 0 : parse_pid(fields[1]);
}

}  // namespace

std::string job_mark(std::string_view job) {
  return "OKSTRA_JOB_" + sha256(job).substr(0, 16);
}

std::set<pid_t> job_members(std::string_view job) {
  const auto mark = job_mark(job) + '=';
  std::map<pid_t, std::vector<pid_t>> children;
  std::vector<pid_t> pending;
  for (const auto& process : list_directory("/proc")) {
    const auto pid = parse_pid(process.filename().native());
    if (pid == 0 || pid == ::getpid()) {
      continue;
    }
    children[living_parent(process)].push_back(pid);
    if (read_process_file(process / "environ").find(mark) != std::string::npos) {
      pending.push_back(pid);
    }
  }
  std::set<pid_t> members;
  while (!pending.empty()) {
    const auto pid = pending.back();
    pending.pop_back();
    if (members.insert(pid).second) {
      append(pending, children[pid]);
    }
  }
  return members;
}

void end_job(std::string_view job) {
  // A member may fork between the search and the signal, so search until nothing is found.
  constexpr int most_sweeps = 200;
  for (int sweep = 0; sweep < most_sweeps; ++sweep) {
    const auto members = job_members(job);
    if (members.empty()) {
      return;
    }
    for (const auto pid : members) {
      ::kill(pid, SIGKILL);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

}  // namespace okstra
