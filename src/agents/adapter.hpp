#pragma once

#include <string>
#include <string_view>

#include "agents/dispatch.hpp"
#include "agents/entry.hpp"
#include "agents/failure.hpp"
#include "agents/output.hpp"

namespace okstra::agents {

/// The fixed facts about an agent CLI.
struct AgentInfo {
  std::string_view name;     ///< Of its program, and so of its worker.
  std::string_view package;  ///< On npm.
  std::string_view how_to_log_in;
  /// The name of the file that tells it what it may do; empty if it has a sandbox instead.
  std::string_view permissions_file;
  std::string_view skills_folder = ".agents/skills";
  std::string_view hook_settings;    ///< The file that takes the hook of review_hook.hpp, if any.
  std::string_view server_settings;  ///< The file that lists a project's MCP servers, if any.
  /// Where it keeps its login and its sessions, as sandbox::known_paths() reads them.
  std::string_view state;
  /// Its own sandbox would not start inside ours.
  bool has_own_sandbox = false;
  bool is_default_analyser = false;  ///< If it is installed, and no analyser is named.
};

/// How to start an agent CLI.
struct Launch {
  Strings arguments;  ///< After the program's name.
  std::string input;
  std::string permissions;  ///< What the permissions file has to hold.
  Strings hidden_variables;
};

/// All that okstra knows about one agent CLI. No member starts a process or touches a file. To add
/// an agent, implement this in a file of its own and name it in registry.hpp.
class Adapter {
 public:
  Adapter() = default;
  Adapter(const Adapter&) = delete;
  Adapter& operator=(const Adapter&) = delete;
  virtual ~Adapter() = default;

  [[nodiscard]] virtual AgentInfo info() const = 0;
  /// The models and the effort for a role where nothing is configured.
  [[nodiscard]] virtual WorkerChoice defaults(Role /*role*/) const { return {}; }
  [[nodiscard]] virtual Launch launch(const Dispatch& dispatch,
                                      const Path& permissions_file) const = 0;
  /// The outcome, the text or the cause, the usage and the denied commands.
  [[nodiscard]] virtual Reply read(const AgentEvents& events,
                                   const ProcessResult& process) const = 0;
  /// What one event shows a person who watches; nothing for most of the CLI's own bookkeeping.
  [[nodiscard]] virtual Entries entries(const Value& event) const = 0;
  /// Whether anything has come from the model, and not only from the CLI.
  [[nodiscard]] virtual bool model_spoke(const AgentEvents& events) const = 0;

  /// Whether the latest of these events shows it retrying something that is not worth the wait.
  [[nodiscard]] virtual bool retries_in_vain(const AgentEvents& /*events*/,
                                             const WorkerChoice& /*choice*/) const {
    return false;
  }
};

inline bool may_edit(Role role) {
  return role == Role::implementer;
}

}  // namespace okstra::agents
