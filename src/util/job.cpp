#include "util/job.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <iterator>
#include <map>
#include <thread>

#include "util/clock.hpp"
#include "util/files.hpp"
#include "util/hash.hpp"
#include "util/text.hpp"

namespace okstra {
namespace {

/// Empty if the process has gone or is someone else's. Most are, so this throws nothing for them.
std::string read_process_file(pid_t pid, std::string_view name) {
  const Descriptor file(
      ::open(fmt::format("/proc/{}/{}", pid, name).c_str(), O_RDONLY | O_CLOEXEC));
  std::string text;
  std::array<char, 4096> buffer{};
  for (ssize_t count = 0;
       file && (count = ::read(file.number(), buffer.data(), buffer.size())) > 0;) {
    text.append(buffer.data(), static_cast<std::size_t>(count));
  }
  return text;
}

pid_t parse_pid(std::string_view text) {
  return static_cast<pid_t>(parse_integer(text).value_or(0));
}

std::vector<pid_t> other_processes() {
  const auto self = ::getpid();
  std::vector<pid_t> pids;
  for (const auto& entry : list_directory("/proc")) {
    if (const auto pid = parse_pid(entry.filename().native()); pid != 0 && pid != self) {
      pids.push_back(pid);
    }
  }
  return pids;
}

struct LivingProcess {
  pid_t parent = 0;
  pid_t group = 0;
  std::string started;  ///< Tells it from a later process with the same pid.
};

using ProcessTable = std::map<pid_t, LivingProcess>;

/// `stat` reads "pid (name) state parent group ...".
ProcessTable living_processes(const std::vector<pid_t>& pids) {
  constexpr std::size_t start_field = 19;
  ProcessTable table;
  for (const auto pid : pids) {
    const auto stat = read_process_file(pid, "stat");
    const auto fields = split_list(std::string_view(stat).substr(stat.rfind(')') + 1), " ");
    if (fields.size() > start_field && fields[0] != "Z") {
      table[pid] = {parse_pid(fields[1]), parse_pid(fields[2]), fields[start_field]};
    }
  }
  return table;
}

/// Those that have the mark, are the leader or in its group, or were members earlier; and their
/// descendants.
ProcessTable find_members(std::string_view job, pid_t leader, const ProcessTable& earlier) {
  const auto mark = job_mark(job) + '=';
  const auto others = other_processes();
  auto pending = filtered(others, [&](pid_t pid) {
    return !job.empty() && read_process_file(pid, "environ").find(mark) != std::string::npos;
  });
  if (pending.empty() && leader == 0 && earlier.empty()) {
    return {};
  }
  const auto living = living_processes(others);
  std::map<pid_t, std::vector<pid_t>> children;
  for (const auto& [pid, process] : living) {
    children[process.parent].push_back(pid);
    if ((leader != 0 && (pid == leader || process.group == leader)) ||
        (earlier.contains(pid) && earlier.at(pid).started == process.started)) {
      pending.push_back(pid);
    }
  }
  ProcessTable members;
  while (!pending.empty()) {
    const auto found = living.find(pending.back());
    pending.pop_back();
    if (found != living.end() && members.insert(*found).second) {
      append(pending, children[found->first]);
    }
  }
  return members;
}

/// Each gets it once, since a second SIGTERM makes many programs give up their cleaning.
void signal_members(const ProcessTable& members, pid_t leader, int signal) {
  const bool has_group = leader != 0 && ::kill(-leader, signal) == 0;
  if (leader != 0 && !has_group) {
    ::kill(leader, signal);
  }
  for (const auto& [pid, process] : members) {
    if (pid != leader && (!has_group || process.group != leader)) {
      ::kill(pid, signal);
    }
  }
}

}  // namespace

std::string job_mark(std::string_view job) {
  return "OKSTRA_JOB_" + sha256(job).substr(0, 16);
}

std::set<pid_t> job_members(std::string_view job) {
  std::set<pid_t> pids;
  for (const auto& member : find_members(job, 0, {})) {
    pids.insert(member.first);
  }
  return pids;
}

bool is_anyone_in(const Path& folder) {
  auto pids = other_processes();
  pids.push_back(::getpid());
  return std::ranges::any_of(pids, [&](pid_t pid) {
    std::error_code hidden;
    const auto directory = fs::read_symlink(fmt::format("/proc/{}/cwd", pid), hidden);
    return !hidden && is_within(directory, folder);
  });
}

void end_job(std::string_view job, pid_t leader, const std::function<bool()>& leader_runs) {
  constexpr auto grace = std::chrono::seconds(3);
  constexpr auto patience = grace + std::chrono::seconds(2);
  auto members = find_members(job, leader, {});
  signal_members(members, leader, SIGTERM);
  signal_members(members, leader, SIGCONT);
  // What they start meanwhile is part of their cleaning up, and is left alone until the grace ends.
  for (const Stopwatch waited;
       ((leader != 0 && leader_runs()) || !members.empty()) && waited.elapsed() < patience;) {
    if (waited.elapsed() >= grace) {
      signal_members(members, leader, SIGKILL);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    members = find_members(job, leader, members);
  }
  signal_members(members, leader, SIGKILL);
}

}  // namespace okstra
