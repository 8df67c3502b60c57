#include "analysis/role_choices.hpp"

#include "agents/worker.hpp"

namespace okstra::analysis {
namespace {

Strings hints_to_choose(const Config& config, const agents::Worker& worker,
                        const Strings& workers) {
  const auto cli = worker.agent->info().name;
  const auto path = git::setting_text(config, Setting::worker_path, worker.name);
  Strings hints{fmt::format("or put {} in every place, which the report will say:", cli)};
  for (const auto& name : workers) {
    hints.push_back(fmt::format("  git config okstra.worker.{}.cli {}", name, cli));
    if (git::is_set(config, Setting::worker_path, worker.name)) {
      hints.push_back(
          fmt::format("  git config okstra.worker.{}.path {}", name, shell_quote(path)));
    }
  }
  return hints;
}

/// Any one agent can stand in for those that are not installed.
void require_analysers(const Config& config, std::string_view type, const Strings& required) {
  Strings missing;
  Strings causes;
  std::optional<agents::Worker> at_hand;
  for (const auto& name : required) {
    if (const auto problem = agents::worker_problem(config, name)) {
      missing.push_back(name);
      append_new(causes, {problem->message});
    } else if (auto worker = agents::find_worker(config, name);
               worker.agent != nullptr && !at_hand) {
      at_hand = std::move(worker);
    }
  }
  if (missing.empty()) {
    return;
  }
  auto error = misuse("{} needs the analysers {}, but {}", type, quoted_list(required),
                      join(causes, ", and "));
  error.hints = agents::worker_problem(config, missing.front()).value_or(error).hints;
  if (at_hand) {
    append(error.hints, hints_to_choose(config, *at_hand, missing));
  } else {
    error.hints.emplace_back(
        "one agent can take every place: git config okstra.worker.NAME.cli CLI");
  }
  throw std::move(error);
}

Strings usual_analysers(const Config& config, const AnalysisOptions& options) {
  Strings names;
  if (!git::is_set(config, Setting::role_worker, "analyser")) {
    const auto configured = git::configured_workers(config);
    for (const auto& name : agents::agent_names()) {
      // A broken setting is to be reported, not passed over.
      if (agents::find_adapter(name)->info().is_default_analyser &&
          (contains(configured, name) || !agents::worker_problem(config, name))) {
        names.push_back(name);
      }
    }
  }
  if (names.empty()) {
    names.push_back(agents::choose_worker(config, agents::Role::analyser,
                                          {.default_worker = options.default_worker})
                        .worker);
  }
  return names;
}

Strings analyser_names(const Config& config, std::string_view type,
                       const AnalysisOptions& options) {
  const auto& required = contracts::built_in_contracts().task(type).workers;
  Strings named;
  append_new(named, options.workers);
  if (required.empty()) {
    return named.empty() ? usual_analysers(config, options) : named;
  }
  if (!named.empty() && !std::ranges::is_permutation(named, required)) {
    throw misuse("{} needs the analysers {}, and --workers names {}", type, quoted_list(required),
                 quoted_list(named))
        .hint("leave --workers out")
        .hint("to put another agent in its place: git config okstra.worker.NAME.cli CLI")
        .hint("or one that speaks ACP: git config okstra.worker.NAME.acp COMMAND");
  }
  require_analysers(config, type, required);
  return required;
}

/// The name becomes that of a file in `worker-results/`, and a part of each source.
void check_analyser_name(const std::string& name) {
  if (ledger::key_part_from(name) != name ||
      contains(contracts::built_in_contracts().list("non-analysers"), name)) {
    throw misuse("'{}' cannot be the name of an analyser", name)
        .hint("name workers such as {}", join(agents::agent_names(), ","));
  }
}

}  // namespace

RoleChoices choose_roles(const Config& config, std::string_view type,
                         const AnalysisOptions& options) {
  RoleChoices roles;
  for (const auto& name : analyser_names(config, type, options)) {
    check_analyser_name(name);
    roles.analysers.push_back(agents::choose_worker(config, agents::Role::analyser,
                                                    {.worker = name, .models = options.models}));
  }
  // An analyser that took over from another would have two votes.
  const auto voters = mapped(roles.analysers, &agents::WorkerChoice::worker);
  for (auto& analyser : roles.analysers) {
    std::erase_if(analyser.fallback_workers,
                  [&](const auto& other) { return contains(voters, other.worker); });
  }
  const auto usual =
      options.default_worker.empty() ? roles.analysers.front().worker : options.default_worker;
  const auto worker_for = [&](agents::Role role, const std::string& model) {
    auto choice =
        agents::choose_worker(config, role, {.default_worker = usual, .models = options.models});
    choice.model = model.empty() ? choice.model : model;
    return choice;
  };
  roles.lead = worker_for(agents::Role::lead, options.lead_model);
  roles.writer = worker_for(agents::Role::report_writer, options.report_writer_model);
  return roles;
}

}  // namespace okstra::analysis
