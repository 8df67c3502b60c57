#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <set>
#include <string>
#include <string_view>

namespace okstra {

// A job is a process and all that it starts. Its members carry a mark in their environment, made
// from the job's name, so they can be found after they leave the process tree, and even after the
// okstra that started them was killed. Nothing is ever matched by program name or by a stored pid.
// Finding them needs /proc; without it, only the leader's process group is reached.

/// The name of the environment variable that marks the job's members.
std::string job_mark(std::string_view job);

/// The processes that carry the job's mark, and their descendants.
std::set<pid_t> job_members(std::string_view job);

/// Whether any process, this one too, has its working directory at or below that folder.
bool is_anyone_in(const std::filesystem::path& folder);

/// Sends SIGTERM to what is left of the job, allows it all three seconds, kills the rest, and waits
/// until it is gone. A `leader`, which is our child and not yet reaped, goes too, with its process
/// group and descendants, whatever their marks.
void end_job(std::string_view job, pid_t leader = 0, const std::function<bool()>& leader_runs = {});

}  // namespace okstra
