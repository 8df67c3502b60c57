#include "plan/read.hpp"
#include "plan/stage_parts.hpp"

namespace okstra::plan {
namespace {

/// The Markdown of one part of a stage; all of the stage's text if that cannot be divided.
std::string text_of_part(const Stage& stage, StageKey key) {
  Diagnostics ignored;
  // Under a heading, a rule at the top of the text is no front matter.
  auto text = canonical_text("# Stage\n" + stage.text);
  const auto document = text::read_document(text, Reporter("", ignored), text::Wrapping::kept);
  if (!document) {
    return text;
  }
  const auto outline =
      outline_stage(*document, {2, document->whole().end}, stage, Reporter("", ignored));
  const auto* part = outline.find(key);
  if (part == nullptr) {
    return "";
  }
  return join(mapped(part->on_label, [](auto value) { return std::string(value.raw); }), " ") +
         '\n' + document->source(part->body);
}

}  // namespace

std::string exit_contract_of(const Stage& stage) {
  Strings words;
  for (const auto& line : split(text_of_part(stage, StageKey::exit_contract), '\n')) {
    const auto on_line = split_list(line, " \t");
    const bool has_bullet = !on_line.empty() && contains(Strings{"-", "*", "+"}, on_line.front());
    words.insert(words.end(), on_line.begin() + (has_bullet ? 1 : 0), on_line.end());
  }
  return join(words, " ");
}

Strings steps_of(const Stage& stage) {
  return filtered(split_list(text_of_part(stage, StageKey::steps), "\n"),
                  [](const auto& line) { return !line.starts_with("```"); });
}

}  // namespace okstra::plan
