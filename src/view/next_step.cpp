#include "view/printer.hpp"

namespace okstra::view {
namespace {

using app::Action;

/// Those of the actions, up to `clean`, that take only a stage and the task.
constexpr auto command_names =
    names_of<Action>("", "approve", "stage start", "stage done", "run", "review", "integrate",
                     "verify", "sync", "handoff", "update", "clean");

std::string option(std::string_view name, const std::string& value) {
  return value.empty() ? "" : fmt::format(" {}{}", name, shell_quote(value));
}

std::string plain_command(const app::NextStep& step) {
  return fmt::format("git okstra {}{}{}{} --task {}",
                     step.action == Action::fix_stage ? "stage fix" : command_names[step.action],
                     option("", step.subject), option("", step.file), option("-m ", step.message),
                     step.task);
}

std::string onward_command(const app::NextStep& step) {
  if (step.action == Action::integrate) {
    return plain_command(step) + " --verify";
  }
  return fmt::format("cd \"$({}{})\"", plain_command(step),
                     step.action == Action::finish_stage ? " --next" : "");
}

}  // namespace

std::string command_line(const app::NextStep& step) {
  const auto task = " --task " + step.task;
  const auto language = option("--language ", step.language);
  const auto& handoff = step.handoff;
  switch (step.action) {
    case Action::none:
      return "";
    case Action::merge:
      return fmt::format("git{} merge {}", option("-C ", step.project_root), step.subject);
    case Action::publish:
      return "git okstra handoff --publish" + task +
             option("--stages ", join(handoff.stages, ",")) +
             option("--pr-template-path ", handoff.template_file) +
             option("--remote ", handoff.remote) + option("--base ", handoff.base);
    case Action::follow:
      return "git okstra logs -f" + task;
    case Action::run_phase:
      return "git okstra run --task-type " + step.subject + task + language;
    case Action::answer_questions:
      return "git okstra run --task-type " + step.subject + task + " --resume-clarification" +
             language;
    case Action::approve_and_run:
      return "git okstra run" + task + option("--approved-plan ", step.file) + " --approve" +
             language;
    case Action::run_brief:
      return "git okstra run --task-type " + step.subject + option("--task-brief ", step.file) +
             option("--project-root ", step.project_root);
    case Action::brief_candidate:
      return "git okstra brief" + option("--from ", step.file) +
             option("--candidate ", step.subject);
    default:
      return step.goes_on ? onward_command(step) : plain_command(step);
  }
}

}  // namespace okstra::view
