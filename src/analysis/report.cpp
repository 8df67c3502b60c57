#include "analysis/report.hpp"

#include <cctype>

#include "agents/worker.hpp"
#include "analysis/drafted_plan.hpp"
#include "text/markdown_write.hpp"
#include "text/table.hpp"

namespace okstra::analysis {
namespace {

constexpr std::string_view nothing_listed = "_(none)_";

std::string report_front_matter(const prompts::InstructionSet& instructions,
                                const ReportBody& body) {
  Value::Map keys{{"taskType", instructions.type},
                  {"task-group", instructions.task.key().group()},
                  {"task-id", instructions.task.key().id()},
                  {"commit", instructions.commit}};
  if (!instructions.brief_path.empty()) {
    keys.emplace_back("brief", instructions.brief_path);
  }
  append(keys, body.front_matter);
  return front_matter_text(keys);
}

std::string contract_table(AnalysisType type, std::string_view section,
                           const std::vector<Strings>& rows) {
  auto text = text::table_header(contract_of(type).table(section).column_names());
  for (const auto& row : rows) {
    text += text::table_row(row);
  }
  return text;
}

Strings item_row(const contracts::Clarification& item) {
  return {item.id,     item.ticket_id, item.kind,      item.statement, item.expected_form,
          item.blocks, item.status,    item.user_input};
}

std::string agreement_list(const ReportBody& body) {
  Strings lines;
  for (const auto& group : body.reported) {
    auto line = fmt::format("{}: {} ({})", contracts::consensus_names[group.support.consensus],
                            group.merged.title, join(group.support.sources, ", "));
    for (const auto& objection : group.objections) {
      line += "\n  - " + objection;
    }
    lines.push_back(std::move(line));
  }
  append(lines, body.objections);
  return text::bullets(lines);
}

std::string evidence_list(const ReportBody& body) {
  Strings lines;
  for (const auto& group : body.reported) {
    // Only lines that exist may be cited in this section, and a title may cite any.
    const auto& title = group.merged.title;
    const auto subject =
        contracts::citations_in(title).empty() ? title : join(group.support.sources, ", ");
    if (!group.merged.evidence.empty()) {
      lines.push_back(fmt::format("[E-{:03}] {} — {}", lines.size() + 1,
                                  listed_paths(group.merged.evidence), subject));
    }
  }
  return text::bullets(lines, nothing_listed);
}

std::string role_table(const std::vector<Participant>& participants) {
  auto text = text::table_header({"Role", "Worker", "Program", "Model"});
  for (const auto& [role, worker, program, model] : participants) {
    text += text::table_row({std::string(agents::role_names[role]), worker, program,
                             model.empty() ? "its default" : model});
  }
  return participants.empty() ? "" : text;
}

/// Agreement between analysers means less where one program is behind several.
std::string shared_programs(const std::vector<Participant>& participants) {
  std::map<std::string, Strings> workers_of;
  for (const auto& participant : participants) {
    if (participant.role == agents::Role::analyser &&
        agents::find_adapter(participant.program) != nullptr) {
      append_new(workers_of[participant.program], {participant.worker});
    }
  }
  Strings clauses;
  for (const auto& [program, workers] : workers_of) {
    if (workers.size() > 1) {
      clauses.push_back(fmt::format("{} sat in the seats {}", program, join(workers, ", ")));
    }
  }
  return join(clauses, "; ");
}

}  // namespace

Strings prose_faults(const Value& answer) {
  Strings faults;
  const AnswerForm form(answer, "", faults);
  form.text("summary");
  form.text("differences", Need::optional);
  form.texts("next_steps", Need::optional);
  for (const auto& section : form.objects("sections", Need::optional)) {
    section.text("title");
    section.text("text");
  }
  return faults;
}

Strings unknown_candidates(std::string_view prose, std::string_view draft) {
  const auto is_word = [&](std::size_t at) {
    return at < prose.size() && std::isalnum(static_cast<unsigned char>(prose[at])) != 0;
  };
  Strings faults;
  for (auto at = prose.find("I-"); at != std::string_view::npos; at = prose.find("I-", at + 1)) {
    const auto id = prose.substr(at, std::string_view("I-001").size());
    const bool is_id = id.find_first_not_of("0123456789", 2) == std::string_view::npos &&
                       id.size() > 2 && !is_word(at - 1) && !is_word(at + id.size());
    if (is_id && draft.find(fmt::format("| {} |", id)) == std::string_view::npos) {
      append_new(faults, {fmt::format("there is no candidate {} in the draft", id)});
    }
  }
  return faults;
}

ReportProse read_prose(const Value& answer, EvidenceChecker& checker) {
  ReportProse prose{.summary = checker.checked_paragraphs(answer["summary"].text()),
                    .differences = checker.checked_paragraphs(answer["differences"].text())};
  prose.next_steps = checker.checked_lines(answer["next_steps"].texts());
  for (const auto& section : answer["sections"].items()) {
    prose.more_sections +=
        fmt::format("## {}\n\n{}\n\n", checker.checked_line(section["title"].text()),
                    checker.checked_paragraphs(section["text"].text()));
  }
  return prose;
}

std::string analysis_report(const prompts::InstructionSet& instructions, AnalysisType type,
                            const ReportFacts& facts, const ReportProse& prose) {
  const auto& body = facts.body;
  const auto& [token, direction, next_step, line] = body.verdict;
  auto next_steps = body.next_steps;
  append(next_steps, prose.next_steps);
  prompts::Placeholders values{
      {"FRONT_MATTER", report_front_matter(instructions, body)},
      {"TASK", instructions.task.key().text()},
      {"TASK_TYPE", instructions.type},
      {"VERDICT", contract_table(type, "Final Verdict", {Strings{token, direction, next_step}})},
      {"SUMMARY", prose.summary},
      {"DIFFERENCES", prose.differences},
      {"AGREEMENT", agreement_list(body)},
      {"SHARED_PROGRAMS", shared_programs(facts.participants)},
      {"DROPPED", text::bullets(facts.dropped)},
      {"BEYOND_CAP", text::bullets(body.beyond_cap)},
      {"EVIDENCE", evidence_list(body)},
      {"SECTION_TITLE", std::string(analysis_sections[type])},
      {"SECTION", body.section},
      {"MORE_SECTIONS", prose.more_sections},
      {"ITEMS", contract_table(type, "Clarification Items", mapped(facts.items, item_row))},
      {"NEXT_STEPS", text::bullets(next_steps, next_step)},
      {"SEATS", role_table(facts.participants)}};
  for (auto& entry : values) {
    entry.second = std::string(trim(entry.second));
  }
  return prompts::TemplateEngine(instructions.okstra_root)
      .render("templates/analysis/report.md", values);
}

}  // namespace okstra::analysis
