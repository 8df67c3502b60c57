#include "app/run_choices.hpp"

#include "agents/worker.hpp"
#include "git/settings.hpp"
#include "text/stored_fields.hpp"

namespace okstra::app {

void fields(auto& field, RunChoice& choice) {
  field.required("flag", choice.flag);
  field.required("value", choice.value);
  field("setting", choice.setting);
}

namespace {

constexpr std::string_view language_flag = "--language";

struct RunMemory {
  std::int64_t abandoned_at = 0;  ///< A task that is taken up again starts afresh.
  RunChoices choices;
};

void fields(auto& field, RunMemory& memory) {
  field("abandoned_at", memory.abandoned_at);
  field("choices", memory.choices);
}

Path memory_file(const Task& task) {
  return task.state_dir() / "run.json";
}

RunChoices read_choices(const Task& task, const TaskState& state) try {
  const auto file = memory_file(task);
  const auto text = read_if_present(file);
  auto memory = text ? text::from_stored<RunMemory>(*text, file.native()) : RunMemory();
  return std::cmp_equal(memory.abandoned_at, state.abandoned_at) ? std::move(memory.choices)
                                                                 : RunChoices();
} catch (Error& error) {
  throw std::move(error).hint("delete '{}', and give the run's flags again",
                              memory_file(task).native());
}

std::string value_of(const RunChoices& choices, std::string_view flag) {
  const auto found = std::ranges::find(choices, flag, &RunChoice::flag);
  return found == choices.end() ? "" : found->value;
}

std::string model_flag(const std::string& agent) {
  return fmt::format("--{}-model", agent);
}

RunChoices choices_in(const run::RunOptions& options, const Config& config, const Plan& plan) {
  const auto of_roles = [&](Setting setting, const Strings& roles) {
    return join(mapped(roles, [&](auto& role) { return git::setting_text(config, setting, role); }),
                ",");
  };
  const auto word = [](std::optional<plan::Mode> mode) {
    return std::string(mode ? plan::mode_names[*mode] : "");
  };
  RunChoices choices{
      {"--executor", options.executor, of_roles(Setting::role_worker, {"implementer"})},
      {"--reviewer", options.reviewer,
       of_roles(Setting::role_worker, {"spec-reviewer", "code-reviewer"})},
      {"--mode", word(options.mode), word(plan.mode)}};
  for (const auto& agent : agents::agent_names()) {
    const auto model = options.models.find(agent);
    choices.push_back(
        {model_flag(agent), model == options.models.end() ? "" : model->second,
         of_roles(Setting::role_model, {"implementer", "spec-reviewer", "code-reviewer"})});
  }
  return choices;
}

void apply_choices(const RunChoices& choices, run::RunOptions& options) {
  options.executor = value_of(choices, "--executor");
  options.reviewer = value_of(choices, "--reviewer");
  options.mode = plan::mode_names.parse(value_of(choices, "--mode"));
  for (const auto& agent : agents::agent_names()) {
    if (auto model = value_of(choices, model_flag(agent)); !model.empty()) {
      options.models[agent] = std::move(model);
    }
  }
}

/// Empty if the settings name an implementer. A worker whose settings are broken counts, so that it
/// is reported, and not passed over for another vendor's agent.
std::string sole_worker(const Config& config) {
  const auto configured = git::configured_workers(config);
  const auto workers = filtered(agents::worker_names(config), [&](const auto& name) {
    return !agents::worker_problem(config, name) ||
           (contains(configured, name) && contains(agents::agent_names(), name));
  });
  return workers.size() == 1 && !git::is_set(config, Setting::role_worker, "implementer")
             ? workers.front()
             : "";
}

bool can_start(const Config& config, const run::RunOptions& options) {
  return std::ranges::none_of(Strings{options.executor, options.reviewer}, [&](const auto& name) {
    return !name.empty() && agents::worker_problem(config, name);
  });
}

/// Replaces what the task remembers of these flags, and keeps the rest.
void remember(const Task& task, const TaskState& state, const RunChoices& choices) {
  const auto before = read_choices(task, state);
  auto all = filtered(before, [&](const RunChoice& old) {
    return std::ranges::find(choices, old.flag, &RunChoice::flag) == choices.end();
  });
  append(all, filtered(choices, [](const RunChoice& choice) { return !choice.value.empty(); }));
  std::ranges::sort(all, {}, &RunChoice::flag);
  if (all != before) {
    write_file(memory_file(task),
               text::to_stored(RunMemory{static_cast<std::int64_t>(state.abandoned_at), all}));
  }
}

void tell_of_recalled(User& user, const RunChoices& given, const RunChoices& chosen) {
  Strings words;
  for (const auto& choice : chosen) {
    if (choice.value != value_of(given, choice.flag)) {
      append(words, {choice.flag, shell_quote(choice.value)});
    }
  }
  if (!words.empty()) {
    user.tell("as in the task's last run: " + join(words, " "));
  }
}

}  // namespace

RunChoices with_remembered(RunChoices given, const RunChoices& remembered) {
  for (auto& choice : given) {
    const auto old = std::ranges::find(remembered, choice.flag, &RunChoice::flag);
    if (choice.value.empty() && old != remembered.end() && old->setting == choice.setting) {
      choice.value = old->value;
    }
  }
  return given;
}

void recall_choices(Session& session, run::RunOptions& options) {
  const auto state = session.task.load();
  apply_choices(with_remembered(choices_in(options, session.workspace.config(), state.plan),
                                read_choices(session.task, state)),
                options);
}

void settle_choices(Session& session, run::RunOptions& options, std::string& language) {
  stage::forbid_to_workers(session.workspace.host(), "start a run");
  const auto& config = session.workspace.config();
  const auto state = session.task.load();
  auto given = choices_in(options, config, state.plan);
  given.push_back({std::string(language_flag), language});
  const auto chosen = with_remembered(given, read_choices(session.task, state));
  tell_of_recalled(*session.user, given, chosen);
  apply_choices(chosen, options);
  language = value_of(chosen, language_flag);
  if (options.executor.empty()) {
    options.executor = sole_worker(config);
  }
  // A misspelt name is about to be refused, and must not hold up the next run too.
  if (can_start(config, options)) {
    auto settled = choices_in(options, config, state.plan);
    settled.push_back({std::string(language_flag), language});
    remember(session.task, state, settled);
  }
}

void settle_language(Session& session, std::string& language) {
  const auto state = session.task.load();
  const auto chosen =
      with_remembered({{std::string(language_flag), language}}, read_choices(session.task, state));
  language = chosen.front().value;
  remember(session.task, state, chosen);
}

}  // namespace okstra::app
