#include "prompts/brief_file.hpp"

#include "contracts/keys.hpp"
#include "contracts/rules.hpp"
#include "contracts/scan_scope.hpp"
#include "gate/documents.hpp"
#include "plan/subfolder.hpp"
#include "prompts/known_paths.hpp"
#include "prompts/project_home.hpp"
#include "prompts/task_folder.hpp"
#include "prompts/template_engine.hpp"
#include "text/decode.hpp"
#include "text/markdown_write.hpp"
#include "util/clock.hpp"
#include "util/files.hpp"
#include "util/hash.hpp"
#include "util/path_names.hpp"
#include "util/unicode.hpp"

namespace okstra::prompts {
namespace {

constexpr std::string_view empty_section = "_(none)_";

std::string prose_or_none(std::string_view text) {
  return trim(text).empty() ? std::string(empty_section) : text::section_body(trim(text));
}

std::string one_line_bullets(const Strings& items) {
  return text::bullets(mapped(items, single_line), empty_section);
}

std::string yaml_list(const Strings& items) {
  return fmt::format("[{}]", join(mapped(items, text::yaml_scalar), ", "));
}

Strings explained_lenses(const contracts::Brief& brief, const BriefNotes& notes) {
  return mapped(brief.priority_lenses, [&](const auto& lens) {
    return notes.reasons.contains(lens) ? lens + " — " + notes.reasons.at(lens) : lens;
  });
}

std::string brief_text(const TemplateEngine& templates, const contracts::Brief& brief,
                       const BriefNotes& notes) {
  return templates.render(
      fmt::format("templates/briefs/{}.md", contracts::brief_variant_names[brief.variant]),
      {{"TASK", TaskKey(brief.task_group, brief.id).text()},
       {"BRIEF_ID", text::yaml_scalar(brief.id)},
       {"TASK_GROUP", text::yaml_scalar(brief.task_group)},
       {"PARENT_ID", text::yaml_scalar(brief.parent_id.empty() ? "self" : brief.parent_id)},
       {"TICKET_ID", text::yaml_scalar(brief.ticket_id)},
       {"SOURCE_TYPE",
        text::yaml_scalar(brief.source_type.empty() ? "user-input" : brief.source_type)},
       {"DEPTH", std::to_string(brief.depth)},
       {"DATE", split(timestamp(), 'T').front()},
       {"SOURCE_MATERIAL", word_for_word(brief.source_material)},
       {"CONTEXT", prose_or_none(brief.context)},
       {"DESIRED_OUTCOME", prose_or_none(brief.desired_outcome)},
       {"CONSTRAINTS", prose_or_none(brief.constraints)},
       {"OPEN_QUESTIONS", one_line_bullets(brief.open_questions)},
       {"AUGMENTATION", one_line_bullets(notes.augmentation)},
       {"SCAN_SCOPE", yaml_list(brief.scan_scope)},
       {"OUT_OF_SCOPE", yaml_list(brief.out_of_scope)},
       {"PRIORITY_LENSES", yaml_list(brief.priority_lenses)},
       {"CANDIDATE_CAP", std::to_string(brief.candidate_cap)},
       {"SCAN_SCOPE_ITEMS", one_line_bullets(text::as_code(brief.scan_scope))},
       {"PRIORITY_LENS_ITEMS", one_line_bullets(explained_lenses(brief, notes))}});
}

Strings undated_lines(std::string_view text) {
  auto lines = split(text, '\n');
  std::erase_if(lines, [](const std::string& line) { return line.starts_with("created: "); });
  return lines;
}

Diagnostics contract_faults(Workspace& workspace, const BriefSource& source) {
  const auto context = gate::validation_context(workspace, files_on_disk(workspace.location().top));
  return contracts::validate_document(shown_path(workspace.location().top, source.file),
                                      source.bytes, context, {.type = "brief"});
}

void check_scanned_paths(Workspace& workspace, const Document& brief, const Oid& commit,
                         const Reporter& reporter) {
  const KnownPaths known(workspace.repository().list_files(commit, ""));
  const auto is_on_disk = [&](const std::string& path) {
    std::error_code unreadable;
    return fs::exists(workspace.location().top / path, unreadable);
  };
  const auto absence = [&](const std::string& path) {
    if (is_on_disk(path)) {
      return fmt::format("'{}' is not in commit {}; commit it first", path,
                         git::abbreviated(commit));
    }
    const auto meant = known.nearest_to(path);
    return fmt::format("'{}' does not exist{}", path,
                       meant.empty() ? "" : fmt::format("; did you mean '{}'?", meant));
  };
  const auto& included = contracts::key_of(brief, "scan-scope");
  for (const auto& path : contracts::paths_listed_in(included)) {
    if (contracts::resolved_path(path) && !known.has(path)) {
      reporter.error(included.line, "scan-scope", "scan-scope: " + absence(path));
    }
  }
  const auto& excluded = contracts::key_of(brief, "out-of-scope");
  for (const auto& path : contracts::paths_listed_in(excluded)) {
    if (contracts::resolved_path(path) && !known.has(path) && !is_on_disk(path)) {
      reporter.warning(excluded.line, "scan-scope", "out-of-scope: " + absence(path));
    }
  }
}

Error unusable_brief(const std::string& path, const Diagnostics& faults) {
  return refusal("the brief '{}' cannot be used", path)
      .with_details(text::format_diagnostics(text::in_order(faults)));
}

}  // namespace

Path brief_file(const Workspace& workspace, const TaskKey& key) {
  return open_project(workspace.location().top).root / "briefs" / (key.text() + ".md");
}

Path write_brief(Workspace& workspace, const contracts::Brief& brief, const BriefNotes& notes) {
  const TemplateEngine templates(open_project(workspace.location().top).root);
  auto file = brief_file(workspace, {brief.task_group, brief.id});
  const auto text = brief_text(templates, brief, notes);
  check_brief_contract(workspace, {file, text});
  const auto earlier = read_if_present(file);
  if (!earlier) {
    write_file(file, text);
  } else if (undated_lines(*earlier) != undated_lines(text)) {
    throw refusal("'{}' already holds another brief", file.native())
        .hint("edit that one, or give this one its own key with --task GROUP/ID");
  }
  return file;
}

std::string word_for_word(std::string_view request) {
  return text::code_block(request.substr(0, request.find_last_not_of("\r\n") + 1), "text");
}

std::string request_of(const contracts::Brief& brief) {
  Diagnostics ignored;
  const auto material =
      text::read_document(brief.source_material, Reporter("", ignored), text::Wrapping::kept);
  const bool is_fenced = material && material->fences.size() == 1 && material->paragraphs.empty();
  return std::string(trim(is_fenced ? material->fences.front().content : brief.source_material));
}

bool has_brief_for(const Workspace& workspace, const TaskKey& key, std::string_view request) {
  const auto file = brief_file(workspace, key);
  return fs::exists(file) && request_of(parse_brief(load_brief(file))) == trim(request);
}

Path write_request_brief(Workspace& workspace, const TaskKey& key, contracts::Brief brief) {
  // What the user has added to the brief since then stays.
  if (has_brief_for(workspace, key, brief.source_material)) {
    return brief_file(workspace, key);
  }
  brief.id = key.id();
  brief.task_group = key.group();
  if (const auto folder = plan::folder_below(workspace.location().top, fs::current_path());
      !folder.empty()) {
    brief.context += fmt::format(
        "\n\nThe request was made in the folder {}, and its paths may start there. A plan's paths "
        "and "
        "commands start at the top of the repository.",
        text::code_span(folder));
  }
  return write_brief(workspace, brief);
}

std::string id_for_request(std::string_view request) {
  constexpr std::size_t longest = 40;
  constexpr std::size_t digest_length = 6;
  const auto words = split_list(ledger::key_part_from(ascii_lower(request) + ' '), "-");
  std::string id;
  std::size_t used = 0;
  for (; used < words.size() && id.size() + words[used].size() < longest; ++used) {
    id += (id.empty() ? "" : "-") + words[used];
  }
  if (used > 0 && used == words.size()) {
    return id;
  }
  // Long requests often begin alike.
  return fmt::format("{}-{}", id.empty() ? "request" : id,
                     sha256(request).substr(0, digest_length));
}

BriefSource load_brief(const Path& file) {
  auto bytes = read_file(file, text::max_document_bytes);
  return {fs::weakly_canonical(fs::absolute(file)), std::move(bytes)};
}

contracts::Brief parse_brief(const BriefSource& source) {
  Diagnostics ignored;
  const auto document = text::read_document(source.bytes, Reporter("", ignored));
  return document ? contracts::read_brief(*document) : contracts::Brief{};
}

void check_brief_contract(Workspace& workspace, const BriefSource& source) {
  if (const auto faults = contract_faults(workspace, source); text::has_errors(faults)) {
    throw unusable_brief(shown_path(workspace.location().top, source.file), faults);
  }
}

Strings check_brief(Workspace& workspace, const BriefSource& source, std::string_view type,
                    const Oid& commit) {
  const auto path = shown_path(workspace.location().top, source.file);
  auto faults = contract_faults(workspace, source);
  const Reporter reporter(path, faults);
  const auto document = text::read_document(source.bytes, reporter);
  const bool is_scan = scans_the_codebase(type);
  if (document && contracts::read_brief(*document).variant == contracts::BriefVariant::codebase) {
    check_scanned_paths(workspace, *document, commit, reporter);
  } else if (document && is_scan) {
    reporter.error(std::max(contracts::key_of(*document, "scope").line, 1), "brief-scope",
                   fmt::format("{} needs 'scope: codebase' in the front matter", type));
  }
  if (text::has_errors(faults)) {
    throw unusable_brief(path, faults)
        .hint("correct it, or write a new one: git okstra brief{}",
              is_scan ? " --scope codebase" : "");
  }
  return text::format_diagnostics(text::in_order(faults));
}

}  // namespace okstra::prompts
