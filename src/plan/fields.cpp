#include "plan/fields.hpp"

#include <fmt/format.h>

#include "plan/draft.hpp"
#include "plan/phrases.hpp"
#include "plan/test_changes.hpp"
#include "text/words.hpp"

namespace okstra::plan {

std::string PlanField::text() const {
  if (value_->is_list() || value_->is_map()) {
    refuse("must be one text; quote it if it starts with '[' or '{'");
  }
  return std::string(trim(value_->text()));
}

bool PlanField::flag() const {
  const auto word = text();
  const auto flag = text::parse_flag(word);
  if (!flag && !word.empty()) {
    refuse(fmt::format("is '{}', not 'true' or 'false'", word));
  }
  return flag.value_or(false);
}

Strings PlanField::words() const {
  Strings words;
  for (const auto& scalar : scalars()) {
    append(words, text::parse_names(scalar));
  }
  return distinct(words);
}

Strings PlanField::patterns() const {
  const auto written = scalars().empty() ? Strings() : text::paths_in(*value_);
  if (!written) {
    refuse("must be a list of paths, such as [src/a.c, docs/]");
  }
  Strings patterns;
  add_patterns(patterns, written.value_or(Strings()), value_->line, *reporter_);
  return patterns;
}

Strings PlanField::test_patterns() const {
  const auto written = text::paths_in(*value_);
  if (value_->is_text() && !(written && std::ranges::all_of(*written, text::looks_like_path))) {
    reporter_->warning(
        value_->line, "plan-field",
        "'tests' lists the paths of tests, so this is ignored; did you mean 'suite'?");
    return {};
  }
  return patterns();
}

std::vector<TestChange> PlanField::test_changes() const {
  std::vector<TestChange> changes;
  for (const auto& item : value_->is_list() ? value_->items() : Value::List{*value_}) {
    for (const auto& [key, value] : item.members()) {
      if (!item.has("reason")) {
        changes.push_back({key, value.text()});
      } else if (key != "reason") {
        changes.push_back({value.text(), item["reason"].text()});
      }
    }
    append(changes, parse_test_changes(item.text()));
  }
  if (std::ranges::any_of(changes, [](const auto& change) { return change.reason.empty(); })) {
    refuse("needs a reason for each test, as in ['tests/a.py - the limit is now 5']");
  }
  return changes;
}

std::string PlanField::command(const CommandBytes& command_bytes) const {
  const auto command = text();
  std::string_view rest = command;
  // The shell would run what a command in backticks prints, which nobody means.
  const auto quoted = text::take_code_span(rest);
  if (quoted && rest.empty()) {
    return command_bytes.command(*quoted, value_->line);
  }
  return text::means_none(command) ? "" : command_bytes.command(command, value_->line);
}

Strings PlanField::commands(const CommandBytes& command_bytes) const {
  Strings commands;
  const auto add = [&](const Value& value) {
    if (auto command = PlanField(key_, value, *reporter_).command(command_bytes);
        !command.empty()) {
      commands.push_back(std::move(command));
    }
  };
  if (value_->is_list()) {
    std::ranges::for_each(value_->items(), add);
  } else {
    add(*value_);
  }
  return commands;
}

Strings PlanField::scalars() const {
  const auto is_nested = [](const Value& item) { return item.is_list() || item.is_map(); };
  if (value_->is_map() || std::ranges::any_of(value_->items(), is_nested)) {
    refuse("must be a list of texts; quote one that holds ': ' or starts with '[' or '{'");
    return {};
  }
  auto texts = value_->texts();
  std::erase_if(texts, text::means_none);
  return texts;
}

void PlanField::refuse(std::string_view fault) const {
  reporter_->error(value_->line, "plan-field", fmt::format("'{}' {}", key_, fault));
}

void read_plan_settings(const Value& settings, Plan& plan, const CommandBytes& command_bytes,
                        const Reporter& reporter) {
  for (const auto& [written, value] : settings.members()) {
    const PlanField field(written, value, reporter);
    const auto key = text::title_key(written);
    if (key == "title") {
      plan.title = field.text();
    } else if (key == "approved") {
      plan.approved = field.flag();
    } else if (key == "task group") {
      plan.task_group = field.text();
    } else if (key == "task id") {
      plan.task_id = field.text();
    } else if (key == "shell") {
      plan.shell = field.choice(shell_names).value_or(plan.shell);
    } else if (key == "setup") {
      plan.setup = field.command(command_bytes);
    } else if (key == "setup inputs") {
      plan.setup_inputs = field.patterns();
    } else if (key == "suite") {
      plan.suite = field.command(command_bytes);
    } else if (key == "allow") {
      plan.allow = field.commands(command_bytes);
    } else if (key == "generated") {
      plan.generated = field.patterns();
    } else if (key == "copy ignored") {
      static_cast<void>(field.patterns());  // Only checked here: see plan_extras.hpp.
    } else if (key == "gate") {
      plan.gate = field.choice(gate_names).value_or(plan.gate);
    } else if (key == "review mode") {
      plan.review_mode = field.choice(review_mode_names);
    } else if (key == "proof") {
      plan.proof = field.choice(proof_level_names);
    } else if (key == "tests") {
      plan.tests = field.test_patterns();
    } else if (key == "needs network") {
      plan.needs_network = field.flag();
    } else if (key == "risk") {
      plan.risk = field.choice(risk_names);
    } else if (key == "mode") {
      plan.mode = field.choice(mode_names);
    }
  }
}

}  // namespace okstra::plan
