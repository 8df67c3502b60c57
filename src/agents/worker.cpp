#include "agents/worker.hpp"

#include "agents/acp/policy.hpp"
#include "agents/registry.hpp"
#include "git/settings.hpp"
#include "util/regex.hpp"

namespace okstra::agents {
namespace {

const Adapter& agent_of(const Config& config, const std::string& name) {
  const auto cli = git::setting_text(config, Setting::worker_cli, name);
  if (const auto* agent = find_adapter(cli.empty() ? name : cli)) {
    return *agent;
  }
  if (!cli.empty()) {
    throw misuse("'{}' is '{}', which has no adapter", git::setting_key(Setting::worker_cli, name),
                 cli)
        .hint("use one of {}", quoted_list(agent_names()));
  }
  throw misuse("there is no worker '{}'", name)
      .hint("use one of {}", quoted_list(worker_names(config)))
      .hint("or define it with: git config {} COMMAND",
            shell_quote(git::setting_key(Setting::worker_command, name)));
}

Path program_of(const Config& config, const std::string& name, const AgentInfo& agent) {
  const auto path_key = git::setting_key(Setting::worker_path, name);
  auto path = git::setting_text(config, Setting::worker_path, name);
  if (path.starts_with("~/")) {
    path.replace(0, 1, config.host().variable("HOME"));
  }
  if (const auto program = config.host().find_program(path.empty() ? agent.name : path)) {
    return *program;
  }
  auto error = path.empty()
                   ? misuse("'{}' is not on PATH", agent.name).blaming(ErrorKind::environment)
                   : misuse("'{}' is '{}', which is not a program", path_key, path);
  throw std::move(error)
      .hint("install it with: npm install -g {}", agent.package)
      .hint("or say where it is: git config {} FILE", shell_quote(path_key));
}

/// Only the shell can tell what a more intricate command starts.
void check_acp_program(const Config& config, const std::string& name, const std::string& command) {
  static const Regex assignment(R"(^\w+=)");
  static const Regex findable(R"(/[\w./+-]+|\w[\w.+-]*)");
  const auto words = acp::simple_words(command);
  const auto program =
      std::ranges::find_if(words, [](const auto& word) { return !assignment.occurs_in(word); });
  if (program != words.end() && findable.matches_whole(*program) && *program != "exec" &&
      command.find("PATH=") == std::string::npos && !config.host().find_program(*program)) {
    throw misuse("'{}' is {}", *program,
                 program->starts_with('/') ? "not a program" : "not on PATH")
        .blaming(ErrorKind::environment)
        .hint("install it, or correct '{}'", git::setting_key(Setting::worker_acp, name));
  }
}

}  // namespace

Strings agent_names() {
  Strings names;
  for (const auto* adapter : adapters()) {
    names.emplace_back(adapter->info().name);
  }
  return names;
}

const Adapter* find_adapter(std::string_view name) {
  const auto all = adapters();
  const auto* const found =
      std::ranges::find(all, name, [](auto* each) { return each->info().name; });
  return found == all.end() ? nullptr : *found;
}

Worker find_worker(const Config& config, const std::string& name) {
  if (auto command = git::setting_text(config, Setting::worker_command, name);
      !trim(command).empty()) {
    return {.name = name, .command = std::move(command)};
  }
  if (auto command = git::setting_text(config, Setting::worker_acp, name); !trim(command).empty()) {
    check_acp_program(config, name, command);
    return {.name = name, .acp = std::move(command)};
  }
  const auto& agent = agent_of(config, name);
  return {.name = name,
          .agent = &agent,
          .program = program_of(config, name, agent.info()),
          .arguments = git::setting_words(config, Setting::worker_args, name)};
}

std::optional<Error> worker_problem(const Config& config, const std::string& name) {
  try {
    find_worker(config, name);
    return std::nullopt;
  } catch (const Error& error) {
    return error;
  }
}

Strings worker_names(const Config& config) {
  auto names = agent_names();
  append_new(names, git::configured_workers(config));
  return names;
}

}  // namespace okstra::agents
