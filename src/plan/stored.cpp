#include "plan/stored.hpp"

#include "text/stored_fields.hpp"
#include "util/error.hpp"

namespace okstra::plan {
namespace {

template <typename Enum, std::size_t Count>
Value word_for(const std::optional<Enum>& value, const Names<Enum, Count>& names) {
  return value ? Value(names[*value]) : Value();
}

Value stored_stage(const Stage& stage) {
  auto stored = Value::object({{"id", stage.id},
                               {"title", stage.title},
                               {"depends_on", stage.depends_on},
                               {"files", stage.files},
                               {"reads", stage.reads},
                               {"pre", stage.pre},
                               {"post", stage.post},
                               {"criteria", stage.criteria},
                               {"irreversible", stage.irreversible},
                               {"text", stage.text},
                               {"line", stage.line}});
  if (!stage.changes_tests.empty()) {
    stored.set("changes_tests", text::encode(stage.changes_tests));
  }
  if (stage.refactor) {
    stored.set("refactor", true);
  }
  return stored;
}

/// Refuses damage that would otherwise read as a plan that asks for less.
class StoredPlanReader {
 public:
  explicit StoredPlanReader(std::string_view source) : source_(source) {}

  [[nodiscard]] Plan plan(const Value& stored) const {
    Plan plan{.format = word(stored, "format", plan_format_names).value_or(PlanFormat::stage_map),
              .title = stored["title"].text(),
              .task_group = stored["task_group"].text(),
              .task_id = stored["task_id"].text(),
              .approved = stored["approved"].flag(),
              .shell = word(stored, "shell", shell_names).value_or(Shell::sh),
              .setup = stored["setup"].text(),
              .setup_inputs = stored["setup_inputs"].texts(),
              .suite = stored["suite"].text(),
              .allow = list(stored, "allow"),
              .generated = list(stored, "generated"),
              .gate = word(stored, "gate", gate_names).value_or(Gate::scope),
              .review_mode = word(stored, "review_mode", review_mode_names),
              .risk = word(stored, "risk", risk_names),
              .mode = word(stored, "mode", mode_names),
              .proof = word(stored, "proof", proof_level_names),
              .tests = stored["tests"].texts(),
              .needs_network = stored["needs_network"].flag()};
    for (const auto& item : stored["stages"].items()) {
      plan.stages.push_back(stage(item));
    }
    require(!plan.stages.empty(), "stages");
    return plan;
  }

 private:
  [[nodiscard]] Stage stage(const Value& stored) const {
    require(!stored["id"].text().empty(), "id");
    require(stored.has("files"), "files");
    return {
        .id = stored["id"].text(),
        .title = stored["title"].text(),
        .depends_on = list(stored, "depends_on"),
        .files = stored["files"].is_null() ? std::nullopt : std::optional(list(stored, "files")),
        .reads = list(stored, "reads"),
        .pre = list(stored, "pre"),
        .post = list(stored, "post"),
        .criteria = list(stored, "criteria"),
        .irreversible = stored["irreversible"].flag(),
        .changes_tests = mapped(stored["changes_tests"].items(),
                                [](const Value& one) {
                                  return TestChange{one["subject"].text(), one["reason"].text()};
                                }),
        .refactor = stored["refactor"].flag(),
        .text = stored["text"].text(),
        .line = static_cast<int>(stored["line"].integer().value_or(0))};
  }

  [[nodiscard]] Strings list(const Value& stored, std::string_view key) const {
    require(stored[key].is_list(), key);
    return stored[key].texts();
  }

  template <typename Enum, std::size_t Count>
  [[nodiscard]] std::optional<Enum> word(const Value& stored, std::string_view key,
                                         const Names<Enum, Count>& names) const {
    const auto value = names.parse(stored[key].text());
    require(value || stored[key].is_null(), key);
    return value;
  }

  void require(bool holds, std::string_view key) const {
    if (!holds) {
      throw misuse("the stored plan '{}' is damaged: '{}' is missing or unreadable", source_, key)
          .hint("restore the file from a backup or from another clone");
    }
  }

  std::string_view source_;
};

}  // namespace

std::string store_plan(const Plan& plan) {
  auto stored = text::versioned({{"format", plan_format_names[plan.format]},
                                 {"title", plan.title},
                                 {"task_group", plan.task_group},
                                 {"task_id", plan.task_id},
                                 {"approved", plan.approved},
                                 {"setup", plan.setup},
                                 {"suite", plan.suite},
                                 {"allow", plan.allow},
                                 {"generated", plan.generated},
                                 {"gate", gate_names[plan.gate]},
                                 {"review_mode", word_for(plan.review_mode, review_mode_names)},
                                 {"risk", word_for(plan.risk, risk_names)},
                                 {"mode", word_for(plan.mode, mode_names)},
                                 {"stages", Value::list(plan.stages, stored_stage)}});
  // An approval's hash covers these bytes, so a plan that leaves the key out must go without it.
  if (plan.shell != Shell::sh) {
    stored.set("shell", shell_names[plan.shell]);
  }
  if (plan.proof) {
    stored.set("proof", proof_level_names[*plan.proof]);
  }
  if (!plan.setup_inputs.empty()) {
    stored.set("setup_inputs", plan.setup_inputs);
  }
  if (!plan.tests.empty()) {
    stored.set("tests", plan.tests);
  }
  if (plan.needs_network) {
    stored.set("needs_network", true);
  }
  return text::to_pretty_json(stored);
}

Plan load_plan(std::string_view json, std::string_view source) {
  return StoredPlanReader(source).plan(text::parse_versioned(json, source));
}

}  // namespace okstra::plan
