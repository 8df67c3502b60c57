#include "handoff/draft.hpp"

#include "contracts/project.hpp"
#include "handoff/body.hpp"
#include "handoff/messages.hpp"
#include "ledger/snapshot.hpp"
#include "ledger/verdicts.hpp"
#include "prompts/brief_file.hpp"
#include "prompts/stage_context.hpp"
#include "prompts/stage_documents.hpp"
#include "prompts/task_folder.hpp"
#include "proof/task_proofs.hpp"
#include "review/sandbox_levels.hpp"
#include "text/decode.hpp"
#include "text/markdown_write.hpp"
#include "text/table.hpp"
#include "util/hash.hpp"
#include "util/unicode.hpp"

namespace okstra::handoff {
namespace {

constexpr std::size_t widest_request_title = 100;

std::string read_draft_text(const Path& path) {
  return prompts::decoded_file(read_file(path, text::max_document_bytes), path);
}

/// A template other than the built-in one.
struct RequestTemplate {
  Path file;
  /// The repository's own is written for people and other tools, so its braces mean nothing.
  bool has_placeholders = true;
};

/// What the repository names ends up in public, so it must not be a private file.
Path confined_to_worktree(const Location& location, const Path& top, const Path& file) {
  auto real = fs::weakly_canonical(file);
  if (!is_within(real, fs::weakly_canonical(top)) || is_within(real, location.common_dir)) {
    throw misuse("the pull request template '{}' is outside the work tree", file.native())
        .hint("if it is the one that you want, name it with --pr-template-path");
  }
  return real;
}

/// Where GitHub looks, in its order.
std::optional<Path> repository_template(const Path& top) {
  for (const auto& folder : {top / ".github", top, top / "docs"}) {
    for (const auto& file :
         fs::is_directory(folder) ? list_directory(folder) : std::vector<Path>{}) {
      if (ascii_lower(file.stem().native()) == "pull_request_template" &&
          fs::is_regular_file(file)) {
        return file;
      }
    }
  }
  return std::nullopt;
}

std::optional<RequestTemplate> choose_template(const Location& location, const Path& top,
                                               const Path& asked) {
  if (!asked.empty()) {
    return RequestTemplate{fs::weakly_canonical(fs::absolute(asked))};
  }
  if (const auto named = contracts::read_project(files_on_disk(top)).pr_template_path;
      !named.empty()) {
    auto file = confined_to_worktree(location, top, top / named);
    if (!fs::is_regular_file(file)) {
      throw misuse("there is no pull request template '{}'", file.native())
          .hint("correct 'prTemplatePath' in project.json");
    }
    return RequestTemplate{std::move(file)};
  }
  if (const auto own = repository_template(top)) {
    return RequestTemplate{confined_to_worktree(location, top, *own), false};
  }
  return std::nullopt;
}

/// A template that takes none of the values has its sections filled.
std::string filled_template(const RequestTemplate& chosen, const prompts::Placeholders& values) {
  const auto text = read_draft_text(chosen.file);
  auto filled = chosen.has_placeholders ? prompts::TemplateEngine(chosen.file.parent_path())
                                              .render(chosen.file.filename().native(), values)
                                        : text;
  if (filled != text) {
    return filled;
  }
  return fill_sections(
      text,
      {values.at("WHY"), fmt::format("{}\n\nTask `{}`", values.at("STAGES"), values.at("TASK")),
       fmt::format("These passed on `{}`, in a checkout of its own:\n\n{}", values.at("COMMIT"),
                   values.at("VALIDATION"))});
}

std::string reason_for_task(Session& session, const TaskState& state) {
  const auto& task = session.task;
  const auto top = task.locate(state.created.origin);
  const auto named = prompts::read_manifest(task.task_dir(state))["brief"].text();
  const auto file = fs::weakly_canonical(
      named.empty() ? prompts::brief_file(session.workspace, task.key()) : top / named);
  // It ends up in public, so it must not be a private file.
  const bool has_brief = fs::is_regular_file(file) && is_within(file, fs::weakly_canonical(top));
  return reason_for_change(
      has_brief ? prompts::parse_brief(prompts::load_brief(file)) : contracts::Brief(),
      ledger::approved_bytes(task, state.approved(), ledger::snapshot_name::plan));
}

/// It goes with the commands, so that a project's own template cannot leave it out.
std::string warnings_section(const TaskState& state, const PullRequest& request) {
  Strings warnings;
  if (const auto verifications = state.all<ledger::Verified>();
      !verifications.empty() && request.stages.size() == state.planned_ids().size()) {
    warnings = verifications.back()->warnings;
  }
  for (const auto* part : state.all<ledger::PartVerified>()) {
    warnings = part->tree == request.tree ? part->warnings : warnings;
  }
  std::string text;
  for (const auto& warning : warnings) {
    text += "\n\n**Warning:** " + text::escaped_prose(warning.substr(0, warning.find("\nhint: ")));
  }
  return text;
}

/// These go with the commands too. The stages below it have requests of their own.
std::string sandbox_and_proofs(const Task& task, const TaskState& state, const PullRequest& request,
                               const Strings& lower_stages) {
  const auto own = filtered(request.stages, [&](auto& id) { return !contains(lower_stages, id); });
  std::string text;
  for (const auto& part : {review::sandbox_sentence(state, own),
                           proof::proofs_markdown(task, state, own, request.tree)}) {
    text += part.empty() ? "" : "\n\n" + std::string(trim(part));
  }
  return text;
}

prompts::Placeholders request_values(const Task& task, const TaskState& state,
                                     const PullRequest& request, const Strings& lower_stages) {
  const ledger::Verdicts verdicts(state);
  auto table = text::table_header({"Stage", "Title", "Files", "Reviews"});
  Strings commands;
  for (const auto& id : request.stages) {
    append_new(commands, state.stage(id).post);
    if (contains(lower_stages, id)) {
      continue;
    }
    Strings files;
    for (const auto& part : state.unit(id)) {
      append_new(files, ledger::read_carry(task, state.progress(part).done).files);
    }
    const bool reviewed =
        verdicts.standing(id, ledger::ReviewKind::code) == ledger::ReviewState::passed;
    table +=
        text::table_row({id, text::escaped_prose(state.stage(id).title),
                         join(text::as_code(files), ", "), reviewed ? "passed" : "not required"});
  }
  if (!state.plan.suite.empty()) {
    append_new(commands, {state.plan.suite});
  }
  return {{"TASK", task.key().text()},
          {"BRANCH", request.branch},
          {"BASE", request.base},
          {"COMMIT", git::abbreviated(request.commit)},
          {"STAGES", std::string(trim(table))},
          {"VALIDATION", text::bullets(text::as_code(commands)) + warnings_section(state, request) +
                             sandbox_and_proofs(task, state, request, lower_stages)}};
}

void keep_draft_current(Session& session, const Path& path, const std::string& text,
                        HandoffRecord& record) {
  const auto name = path.filename().native();
  auto known = std::ranges::find(record.drafts, name, &HandoffRecord::Draft::name);
  if (known == record.drafts.end()) {
    known = record.drafts.insert(known, {name, ""});
  }
  const auto present = read_if_present(path);
  if (!present || *present == text || sha256(*present) == known->digest) {
    write_file(path, text);
    known->digest = sha256(text);
  } else if (known->digest != sha256(text)) {
    session.user->warn(fmt::format(
        "'{}' was edited and is kept, though it may be out of date; rename it for a new one",
        path.native()));
  }
}

}  // namespace

Path draft_request(Session& session, const TaskState& state, const PullRequest& request,
                   const Strings& lower_stages, HandoffRecord& record) {
  const auto& task = session.task;
  const auto chosen = choose_template(session.workspace.location(),
                                      task.locate(state.created.origin), record.template_file);
  auto values = request_values(task, state, request, lower_stages);
  const auto& why = values["WHY"] = reason_for_task(session, state);
  auto path = prompts::pull_request_draft(task, state, request.stage);
  DraftText draft;
  if (request.stage.empty()) {
    values["TITLE"] = clipped(single_line(task_title(state)), widest_request_title);
    draft = {values["TITLE"],
             prompts::task_templates(task, state).render("templates/pull-request.md", values)};
    path.replace_filename("result.md");
  } else {
    session.documents.pull_request(task, state,
                                   ledger::read_carry(task, state.progress(request.stage).done));
    const auto evidence =
        warnings_section(state, request) + sandbox_and_proofs(task, state, request, lower_stages);
    if (!chosen && why.empty() && evidence.empty()) {
      return path;
    }
    draft = read_draft(path);
    draft.body = (why.empty() ? "" : fmt::format("## Why\n\n{}\n\n", why)) +
                 std::string(trim(draft.body)) + evidence;
    path.replace_extension("filled.md");
  }
  if (chosen) {
    values["TITLE"] = draft.title;
    values["SUMMARY"] = trim(draft.body);
    draft.body = filled_template(*chosen, values);
  }
  keep_draft_current(session, path, fmt::format("# {}\n\n{}\n", draft.title, trim(draft.body)),
                     record);
  return path;
}

DraftText read_draft(const Path& path) {
  const auto whole = read_draft_text(path);
  const auto text = trim(whole);
  const auto heading = text.substr(0, text.find('\n'));
  // "#12 is fixed" is a title as it stands.
  const auto marks = std::min(heading.find_first_not_of('#'), heading.size());
  const bool is_marked = marks == heading.size() || heading[marks] == ' ' || heading[marks] == '\t';
  auto title = single_line(trim(heading.substr(is_marked ? marks : 0)));
  if (title.empty()) {
    throw refusal("the draft '{}' has no title", path.native())
        .hint("write one on its first line, or rename the file for a new draft");
  }
  return {std::move(title), fmt::format("{}\n", trim(text.substr(heading.size())))};
}

}  // namespace okstra::handoff
