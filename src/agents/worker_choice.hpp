#pragma once

#include <string>

#include <optional>
#include <vector>
#include "git/settings.hpp"
#include "util/error.hpp"
#include "util/names.hpp"

namespace okstra::agents {

enum class Role {
  implementer,
  spec_reviewer,
  code_reviewer,
  debugger,
  lead,
  analyser,
  report_writer
};
inline constexpr auto role_names = Names<Role, git::role_words.size()>{git::role_words};

/// Who plays a role. An empty model or effort leaves the choice to the worker.
struct WorkerChoice {
  Role role = Role::implementer;
  std::string worker;
  std::string model;
  std::string effort;
  std::string upgrade;   ///< The model for a second attempt or a fix; empty keeps `model`.
  std::string fallback;  ///< The model to use when `model` is unavailable; empty for none.
  std::vector<WorkerChoice> fallback_workers;  ///< Who takes over when its service refuses it.
};

/// "claude/opus", for a choice or for a dispatch's row.
std::string worker_label(const auto& choice) {
  return choice.model.empty() ? choice.worker : choice.worker + '/' + choice.model;
}

/// What the command line says about a role's worker; each part may be empty.
struct WorkerFlags {
  std::string worker;                         ///< Outranks the configuration.
  std::string default_worker;                 ///< Yields to it.
  std::map<std::string, std::string> models;  ///< By worker name; outranks the configuration.
};

/// From the flags, then `okstra.role.<role>.*`, then the first installed agent CLI and its
/// defaults. An error, saying how to get one, unless the worker can be started.
WorkerChoice choose_worker(const Config& config, Role role, const WorkerFlags& flags);

struct ListedWorker {
  std::string name;
  std::string runs;  ///< Its program or its command; empty if there is a problem.
  std::optional<Error> problem;
};

struct ListedRole {
  WorkerChoice choice;  ///< Only its role is set if there is a problem.
  std::optional<Error> problem;
};

/// Which workers can be started, and who would play each role.
struct WorkerList {
  std::vector<ListedWorker> workers;
  std::vector<ListedRole> roles;
};

/// Starts no program, so it cannot tell whether an agent is logged in.
WorkerList list_workers(const Config& config);

}  // namespace okstra::agents
