#include "prompts/instruction_set.hpp"

#include "contracts/project.hpp"
#include "contracts/report.hpp"
#include "ledger/retired_copies.hpp"
#include "ledger/selection.hpp"
#include "prompts/brief_file.hpp"
#include "prompts/project_home.hpp"
#include "prompts/task_folder.hpp"
#include "prompts/task_input.hpp"
#include "team/transaction.hpp"
#include "text/markdown_write.hpp"
#include "util/files.hpp"
#include "util/hash.hpp"
#include "util/path_names.hpp"

namespace okstra::prompts {
namespace {

Error brief_needed(std::string_view type, const std::string& place) {
  return misuse("{} needs a brief{}", type, place.empty() ? "" : ", and there is no " + place)
      .hint("name one with --task-brief FILE")
      .hint("or write one: git okstra brief{}",
            scans_the_codebase(type) ? " --scope codebase" : "");
}

Task task_of_request(Workspace& workspace, const InstructionRequest& request,
                     const contracts::Brief& brief) {
  const auto& location = workspace.location();
  if (follows_a_plan(request.type)) {
    // Here a brief may be any file, so it names the task only if that has a plan.
    const auto own = TaskKey::try_parse(brief.task_group + '/' + brief.id);
    if (own && Task(location.common_dir, *own).load().approval) {
      return ledger::existing_task(location, request.key.resolve(own->group(), own->id()));
    }
    return ledger::select_task(location,
                               request.key.empty() ? "" : request.key.resolve("plans", "").text());
  }
  if (request.key.empty() && request.brief.empty()) {
    throw brief_needed(request.type, "");
  }
  return {location.common_dir, request.key.resolve(brief.task_group, brief.id)};
}

Oid commit_to_analyse(Workspace& workspace, const InstructionRequest& request, const Task& task) {
  if (!request.base_ref.empty()) {
    return workspace.commit(request.base_ref).id;
  }
  if (!follows_a_plan(request.type)) {
    return workspace.commit("HEAD").id;
  }
  const auto result = workspace.branch_tip(task.branches().result());
  return result.empty() ? task.load().approved().base : result;
}

std::optional<BriefSource> usual_brief(const Workspace& workspace,
                                       const InstructionSet& instructions) {
  const auto named = read_manifest(instructions.task_dir)["brief"].text();
  auto file = brief_file(workspace, instructions.task.key());
  if (!named.empty() &&
      is_within(fs::weakly_canonical(instructions.top / named), instructions.top) &&
      fs::exists(instructions.top / named)) {
    file = instructions.top / named;
  }
  if (fs::exists(file)) {
    return load_brief(file);
  }
  if (!follows_a_plan(instructions.type)) {
    throw brief_needed(instructions.type, fmt::format("'{}'", file.native()));
  }
  return std::nullopt;
}

/// A report is checked against its brief for good, so a copy is named after its content.
Path kept_brief(const InstructionSet& instructions, const BriefSource& source) {
  constexpr std::size_t digest_length = 8;
  const auto is_in = [&](const Path& folder) { return is_within(source.file, folder); };
  if ((is_in(instructions.okstra_root) || is_in(instructions.task_dir)) &&
      !is_in(instructions.launch_prompt.parent_path())) {
    return source.file;
  }
  return instructions.task_dir /
         fmt::format("brief-{}.md", sha256(source.bytes).substr(0, digest_length));
}

/// An id alone is of the task's own group.
Strings related_keys(const Strings& names, const TaskKey& own) {
  Strings keys;
  for (const auto& name : names) {
    const bool has_group = name.find('/') != std::string::npos;
    append_new(keys, {(has_group ? TaskKey::parse(name) : TaskKey(own.group(), name)).text()});
  }
  return keys;
}

InstructionSet empty_instructions(const Workspace& workspace, const Task& task,
                                  const std::string& type) {
  auto home = task.load().created;
  if (home.task_dir.empty()) {
    home = stage::task_home(workspace, task);
  }
  const auto top = task.locate(home.origin);
  const auto folder = top / home.task_dir;
  return {.task = task,
          .type = type,
          .task_dir = folder,
          .top = top,
          .okstra_root = open_project(top).root,
          .launch_prompt = folder / "instruction-set/launch-prompt.md"};
}

std::string render_for(const InstructionSet& instructions, std::string_view folder) {
  return TemplateEngine(instructions.okstra_root)
      .render(fmt::format("{}/{}.md", folder, instructions.type), instructions.values);
}

Value::Map manifest_keys(const InstructionSet& instructions) {
  const auto& key = instructions.task.key();
  Value::Map keys{{"taskKey", key.text()},
                  {"taskGroup", key.group()},
                  {"taskId", key.id()},
                  {"projectId", instructions.project_id},
                  {"taskType", instructions.type},
                  {"language", instructions.language},
                  {"commit", instructions.commit},
                  {"relatedTasks", instructions.related_tasks}};
  if (!instructions.brief_path.empty()) {
    keys.emplace_back("brief", instructions.brief_path);
  }
  return keys;
}

}  // namespace

void check_request(const Workspace& workspace, const InstructionRequest& request) {
  const auto project = open_project(workspace.location().top);
  chosen_language(project, request.language);
  chosen_project_id(project, workspace.location(), request.project_id);
  if (!request.brief.empty()) {
    load_brief(request.brief);
  }
}

InstructionSet draft_instructions(Workspace& workspace, const InstructionRequest& request) {
  const auto project = open_project(workspace.location().top);
  const auto language = chosen_language(project, request.language);
  auto source = request.brief.empty() ? std::nullopt : std::optional(load_brief(request.brief));
  const auto named = source ? parse_brief(*source) : contracts::Brief{};
  const bool needs_brief = !follows_a_plan(request.type);
  // A brief that gives no key is refused for its own faults, and not for the key's.
  if (source && needs_brief && (named.id.empty() || named.task_group.empty())) {
    check_brief(workspace, *source, request.type, workspace.commit("HEAD").id);
  }

  auto instructions =
      empty_instructions(workspace, task_of_request(workspace, request, named), request.type);
  instructions.project_id = chosen_project_id(project, workspace.location(), request.project_id);
  instructions.language = language.code;
  instructions.directive = request.directive;
  instructions.commit = commit_to_analyse(workspace, request, instructions.task);
  instructions.related_tasks = related_keys(request.related_tasks, instructions.task.key());
  if (auto usual = source ? std::nullopt : usual_brief(workspace, instructions)) {
    source = std::move(usual);
  }
  if (source) {
    if (needs_brief) {
      instructions.warnings = check_brief(workspace, *source, request.type, instructions.commit);
    }
    instructions.brief = parse_brief(*source);
    instructions.brief_path =
        kept_brief(instructions, *source).lexically_relative(instructions.top);
    instructions.brief_text = source->bytes;
  }
  instructions.values = instruction_values(workspace, instructions);
  instructions.profile = render_for(instructions, language.profiles);
  instructions.input = render_for(instructions, "templates/inputs");
  instructions.report_template = render_for(instructions, "templates/report-forms");
  return instructions;
}

void put_instruction(const Git& git, User& user, const InstructionSet& instructions,
                     std::string_view name, std::string_view text) {
  // Stages that start together write the same files, and must not take each other's for edits.
  const auto lock = Lock::acquire(instructions.task.lock_path("instructions"));
  ledger::write_generated(git, instructions.task, instructions.launch_prompt.parent_path() / name,
                          text, user);
}

void write_instructions(Workspace& workspace, User& user, const InstructionSet& instructions) {
  if (team::Transaction transaction(workspace, instructions.task, team::Transaction::Reach::here);
      transaction.state().created.task_dir.empty() ||
      (transaction.state().abandoned && !follows_a_plan(instructions.type))) {
    transaction.record(stage::task_home(workspace, instructions.task));
  }
  if (is_within(instructions.task_dir, instructions.okstra_root)) {
    contracts::create_project(instructions.top, instructions.project_id);
  }
  if (!instructions.brief_path.empty() && !fs::exists(instructions.top / instructions.brief_path)) {
    write_file(instructions.top / instructions.brief_path, instructions.brief_text);
  }
  if (!is_present(instructions.task_dir / contracts::task_manifest_name)) {
    hide_files_of_all_tasks(workspace.location().common_dir);
  }
  update_manifest(instructions.task, instructions.task_dir, manifest_keys(instructions));
  const auto put = [&](std::string_view name, std::string_view text) {
    put_instruction(workspace.git(), user, instructions, name, text);
  };
  put("profile.md", instructions.profile);
  put("input.md", instructions.input);
  put("task-brief.md", instructions.brief_text);
  put("report-template.md", instructions.report_template);
  // An implementation's launch prompt is a stage's.
  if (instructions.type != implementation_type) {
    put("launch-prompt.md",
        TemplateEngine(instructions.okstra_root).render("prompts/launch.md", instructions.values));
  }
}

void apply_resolved_scope(Session& session, InstructionSet& instructions,
                          const ResolvedScope& resolved) {
  instructions.values["RESOLVED_SCOPE"] = text::bullets(text::as_code(resolved.scope));
  instructions.values["RESOLVED_LENSES"] = text::bullets(text::as_code(resolved.lenses));
  instructions.values["GRILLING_LOG"] = text::code_block(trim(resolved.log), "markdown");
  instructions.values["UNRESOLVED"] = "";
  instructions.input = render_for(instructions, "templates/inputs");
  put_instruction(session.workspace.git(), *session.user, instructions, "input.md",
                  instructions.input);
}

}  // namespace okstra::prompts
