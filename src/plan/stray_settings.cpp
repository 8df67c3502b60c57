#include "plan/stray_settings.hpp"

#include <fmt/format.h>

#include "plan/stage_parts.hpp"
#include "text/words.hpp"
#include "util/regex.hpp"
#include "util/unicode.hpp"

namespace okstra::plan {
namespace {

/// The keys of `read_plan_settings`.
const std::vector<text::KnownKey>& plan_setting_keys() {
  static const std::vector<text::KnownKey> keys{
      {.name = "title"},
      {.name = "approved", .values = {"true", "false", "yes", "no"}},
      {.name = "task-group", .is_distinctive = true},
      {.name = "task-id", .is_distinctive = true},
      {.name = "setup"},
      {.name = "setup_inputs", .is_distinctive = true},
      {.name = "suite", .is_distinctive = true},
      {.name = "shell", .values = {"sh", "bash"}},
      {.name = "allow"},
      {.name = "generated"},
      {.name = "copy-ignored", .is_distinctive = true},
      {.name = "needs-network", .values = {"true", "false", "yes", "no"}, .is_distinctive = true},
      {.name = "gate", .values = gate_names.all(), .is_distinctive = true},
      {.name = "review_mode", .values = review_mode_names.all(), .is_distinctive = true},
      {.name = "proof", .values = proof_level_names.all()},
      {.name = "risk", .values = risk_names.all()},
      {.name = "mode", .values = mode_names.all()}};
  return keys;
}

void check_nested_settings(const Value& front_matter, const std::vector<text::KnownKey>& keys,
                           const Reporter& reporter) {
  for (const auto& [parent, value] : front_matter.members()) {
    for (const auto& key : keys) {
      if (key.is_distinctive && value.has(key.name)) {
        reporter.error(value[key.name].line, "front-matter",
                       fmt::format("'{}' is not read here: it is nested in '{}'; remove its indent",
                                   key.name, parent));
      }
    }
  }
}

std::string key_letters(std::string_view key) {
  return replace_all(text::title_key(key), " ", "");
}

/// Stricter than `nearest`, since front matter may hold any other key: `date` is no `gate`.
bool resembles_setting(std::string_view written, const Value& value, const text::KnownKey& key) {
  static const Regex metadata("title| (?:id|by|at|on|with|from|date|tools)$");
  const auto is_given = [&](const auto& one) {
    return text::title_key(one) == text::title_key(value.text());
  };
  if (!key.values.empty() && std::ranges::none_of(key.values, is_given)) {
    return false;
  }
  const auto letters = key_letters(written);
  const auto known = key_letters(key.name);
  return is_one_typo_apart(letters, known) ||
         ((letters.starts_with(known) || letters.ends_with(known)) &&
          !metadata.occurs_in(text::title_key(written)));
}

/// The setting that another tool's word stands for; empty if there is none.
std::string setting_for_synonym(const std::string& words) {
  static const Regex suite(R"(\b(?:tests?|checks?|verify|validate)\b)");
  static const Regex setup(R"(\b(?:install|bootstrap|prepare|init)\b)");
  if (suite.occurs_in(words)) {
    return "suite";
  }
  return setup.occurs_in(words) ? "setup" : "";
}

/// What to say of a key that is no setting; nothing if it is not meant for okstra.
std::optional<std::string> advice_on_key(const std::string& written, const Value& value,
                                         bool is_shared, PlanFormat format) {
  const auto words = text::title_key(written);
  const auto did_you_mean = [](const auto& name) {
    return fmt::format("did you mean '{}'?", name);
  };
  for (const auto& key : plan_setting_keys()) {
    if (resembles_setting(written, value, key)) {
      return did_you_mean(key.name);
    }
  }
  if (is_descriptive(words)) {
    return std::nullopt;
  }
  if (const auto meant = setting_for_synonym(words); !meant.empty()) {
    return did_you_mean(meant);
  }
  const auto of_stage = stage_key(words) ? stage_key(words) : resembled_stage_key(words);
  if (of_stage && (stage_key(words) || !is_shared)) {
    return "it belongs in " +
           (format == PlanFormat::tasks ? "a task of the graph" : place_of(*of_stage));
  }
  if (is_shared) {
    return std::nullopt;
  }
  const auto names = mapped(plan_setting_keys(), &text::KnownKey::name);
  const auto meant = nearest(written, names);
  return meant.empty() ? "a plan's settings are " + join(names, ", ") : did_you_mean(meant);
}

/// Whether a label such as "- gate: receipt" or "**Suite:** `make`" is a setting, and not prose.
bool is_meant_as_setting(const Document& document, const text::Field& field) {
  const auto* key = find_plan_setting(field.key);
  const auto line = trim(document.lines.at(field.line));
  // `check_stray_keys` has the plain lines, and the Stage Map its columns.
  if (key == nullptr || key->name == "title" || field.form == text::Field::Form::heading ||
      (field.form == text::Field::Form::paragraph && line.starts_with(key->name)) ||
      field.values.empty() || field.values.front().line != field.line) {
    return false;
  }
  auto value = field.values.front().raw;
  const auto is_given = [&](const auto& one) { return one == text::unwrapped(value); };
  if (std::ranges::any_of(document.front_matter[key->name].texts(), is_given)) {
    return false;
  }
  if (!key->values.empty()) {
    return std::ranges::any_of(key->values, is_given);
  }
  return line.starts_with("- " + key->name + ':') || (text::take_code_span(value) && value.empty());
}

void check_labelled_settings(const Document& document, const Reporter& reporter) {
  const auto is_setting = [](auto words) { return find_plan_setting(words) != nullptr; };
  for (const auto& field : text::find_fields(document, document.whole(), is_setting)) {
    const auto above = document.sections_in({1, field.line});
    if (is_meant_as_setting(document, field) && (above.empty() || !part_of(above.back()))) {
      reporter.warning(field.line, "front-matter",
                       fmt::format("'{}' is not read here; it is a setting of the whole plan, and "
                                   "belongs in the front matter",
                                   find_plan_setting(field.key)->name));
    }
  }
}

}  // namespace

const text::KnownKey* find_plan_setting(std::string_view words) {
  static const auto known =
      mapped(plan_setting_keys(), [](const auto& key) { return text::title_key(key.name); });
  const auto found = std::ranges::find(known, words);
  return found == known.end()
             ? nullptr
             : &plan_setting_keys()[static_cast<std::size_t>(found - known.begin())];
}

void check_unknown_settings(const Value& settings, PlanFormat format, const Reporter& reporter) {
  // A report's contract may ask for any key.
  const bool is_shared = settings.has("taskType");
  for (const auto& [written, value] : settings.members()) {
    if (find_plan_setting(text::title_key(written)) != nullptr || written == "tasks") {
      continue;
    }
    if (const auto advice = advice_on_key(written, value, is_shared, format)) {
      reporter.warning(value.line, "front-matter",
                       fmt::format("'{}' is not read; {}", printable(written), *advice));
    }
  }
}

void check_stray_settings(const Document& document, const Plan& plan, const Reporter& reporter) {
  const auto& keys = plan_setting_keys();
  const int body = plan.stages.empty() ? document.whole().end : plan.stages.front().line;
  text::check_stray_keys(document, keys, body, reporter);
  check_nested_settings(document.front_matter, keys, reporter);
  check_unknown_settings(document.front_matter, plan.format, reporter);
  check_labelled_settings(document, reporter);
}

}  // namespace okstra::plan
