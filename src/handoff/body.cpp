#include "handoff/body.hpp"

#include <algorithm>
#include <map>

#include "prompts/brief_file.hpp"
#include "text/markdown_write.hpp"
#include "util/regex.hpp"

namespace okstra::handoff {
namespace {

std::optional<Document> parsed(std::string_view markdown) {
  Diagnostics ignored;
  return text::read_document(markdown, Reporter("", ignored), text::Wrapping::kept);
}

/// A section's lines before its first subsection.
text::LineRange own_lines(const Document& document, const text::Section& section) {
  const auto inner = document.sections_in(section.body);
  return {section.body.first, inner.empty() ? section.body.end : inner.front().line};
}

const text::Section* section_about(const Document& document, const Regex& subject) {
  // These head lists of boxes to tick.
  static const Regex choices(R"(\b(types?|kinds?|check ?list|breaking|screenshots?)\b)");
  const auto found = std::ranges::find_if(document.sections, [&](const auto& section) {
    return subject.occurs_in(section.key) && !choices.occurs_in(section.key);
  });
  return found == document.sections.end() ? nullptr : &*found;
}

std::string prose_in(const Document& document, text::LineRange range) {
  std::map<int, std::string> blocks;
  for (const auto& paragraph : document.paragraphs_in(range)) {
    blocks[paragraph.line] = "\n\n" + text::escaped_prose(paragraph.raw) + '\n';
  }
  for (const auto& item : document.items_in(range)) {
    blocks[item.line] = "\n- " + text::escaped_prose(item.raw);
  }
  const auto joined = join(mapped(blocks, [](const auto& block) { return block.second; }), "");
  return std::string(trim(replace_all(joined, "\n\n\n", "\n\n")));
}

std::string reason_in_plan(const Document& plan) {
  static const Regex reason(
      R"(^(why|goals?|purpose|motivation|problem|background|context|summary|overview)$)");
  const auto& sections = plan.sections;
  const bool has_title = !sections.empty() && sections.front().level == 1;
  const auto first_part = std::ranges::find_if(
      sections, [](const auto& section) { return section.key.starts_with("stage "); });
  if (const auto* section = section_about(plan, reason);
      section != nullptr && (first_part == sections.end() || section->line < first_part->line)) {
    return prose_in(plan, own_lines(plan, *section));
  }
  if (!has_title) {
    return "";
  }
  const auto opening = plan.paragraphs_in(own_lines(plan, sections.front()));
  const auto goal = std::ranges::find_if(
      opening, [](const auto& paragraph) { return paragraph.text.starts_with("Goal:"); });
  return opening.empty() ? ""
                         : text::escaped_prose((goal == opening.end() ? opening[0] : *goal).raw);
}

std::string under_heading(std::string_view title, const std::string& text) {
  return text.empty() ? "" : fmt::format("## {}\n\n{}\n\n", title, trim(text));
}

}  // namespace

std::string reason_for_change(const contracts::Brief& brief, std::string_view plan) {
  // A brief with no outcome is a request as it was typed, and its context is for the planner.
  const auto said = brief.desired_outcome.empty() ? prompts::request_of(brief)
                                                  : brief.context + "\n\n" + brief.desired_outcome;
  if (brief.source_type == prompts::issue_source) {
    return fmt::format("{}\n\nCloses {}", text::escaped_prose(first_line(said)),
                       text::escaped_prose(brief.ticket_id));
  }
  if (const auto words = parsed(said)) {
    if (auto reason = brief.source_type == prompts::plan_source ? reason_in_plan(*words)
                                                                : prose_in(*words, words->whole());
        !reason.empty()) {
      return reason;
    }
  }
  const auto document = parsed(plan);
  return document ? reason_in_plan(*document) : "";
}

std::string fill_sections(std::string_view form, const BodyParts& parts) {
  static const Regex why(R"(\b(why|motivation|context|purpose|background|rationale|problem)\b)");
  static const Regex summary(R"(\b(summary|description|overview|describe)\b)");
  static const Regex changes(R"(^(what|how|changes?)$|\b(changes|changed|solution)\b|^what does)");
  static const Regex validation(R"(\b(test|tests|tested|testing|validation|verification|qa)\b)");
  const auto document = parsed(form);
  std::map<int, std::string> added;  // By the line that it comes before.
  const auto place = [&](const std::string& text, std::initializer_list<const Regex*> subjects) {
    for (const auto* subject : subjects) {
      if (const auto* section = document ? section_about(*document, *subject) : nullptr) {
        added[own_lines(*document, *section).end] += text.empty() ? "" : text + "\n\n";
        return std::string();
      }
    }
    return text;
  };
  auto body = under_heading("Why", place(parts.why, {&why, &summary}));
  auto ending = under_heading("What changes", place(parts.changes, {&changes, &summary}));
  ending += under_heading("Validation", place(parts.validation, {&validation}));
  int line = 1;
  for (const auto& [before, text] : added) {
    body += document.value().source({line, before}) + '\n' + text;
    line = before;
  }
  const auto rest = document ? document->source({line, document->whole().end}) : std::string(form);
  return fmt::format("{}{}\n\n{}", body, trim(rest), ending);
}

}  // namespace okstra::handoff
