#pragma once

#include <sys/types.h>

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

/// Kills what is left of the job, and waits until it is gone.
void end_job(std::string_view job);

}  // namespace okstra
