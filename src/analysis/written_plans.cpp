#include "analysis/written_plans.hpp"

#include "analysis/drafted_plan.hpp"
#include "plan/read.hpp"
#include "prompts/brief_file.hpp"
#include "text/markdown_write.hpp"
#include "text/table.hpp"

namespace okstra::analysis {
namespace {

Plan plan_in(std::string_view text) {
  auto reading = plan::read_plan("plan.md", text);
  if (text::has_errors(reading.diagnostics)) {
    throw refusal("the request cannot be written as a plan")
        .blaming(ErrorKind::plan)
        .with_details(text::format_diagnostics(reading.diagnostics));
  }
  return std::move(reading.plan);
}

std::string stage_map_text(const std::vector<Stage>& stages) {
  const bool has_marks = std::ranges::any_of(stages, &Stage::irreversible);
  Strings columns{"Stage", "Title", "depends-on", "irreversible"};
  columns.resize(columns.size() - (has_marks ? 0 : 1));
  auto text = "## Stage Map\n\n" + text::table_header(columns);
  for (const auto& stage : stages) {
    Strings cells{stage.id, stage.title,
                  stage.depends_on.empty() ? "(none)" : join(stage.depends_on, ", "),
                  stage.irreversible ? "true" : "false"};
    cells.resize(columns.size());
    text += text::table_row(cells);
  }
  return text;
}

/// Those that are not dropped, and that no other such stage builds on.
Strings last_stages(const Plan& plan, const Strings& dropped) {
  auto passed = dropped;
  for (const auto& stage : plan.stages) {
    append(passed, contains(dropped, stage.id) ? Strings() : stage.depends_on);
  }
  return filtered(mapped(plan.stages, &Stage::id), [&](auto& id) { return !contains(passed, id); });
}

std::vector<Stage> numbered_after(const Plan& earlier, const Strings& dropped,
                                  std::vector<Stage> stages) {
  auto number = std::ssize(earlier.stages);
  for (const auto& stage : earlier.stages) {
    number = std::max(number, parse_integer(stage.id).value_or(0));
  }
  std::map<std::string, std::string> ids;
  for (auto& stage : stages) {
    stage.id = ids[stage.id] = std::to_string(++number);
  }
  for (auto& stage : stages) {
    stage.depends_on = stage.depends_on.empty()
                           ? last_stages(earlier, dropped)
                           : mapped(stage.depends_on, [&](auto& id) { return ids.at(id); });
  }
  return stages;
}

/// The earlier plan's settings stand, since its stages were approved under them.
Value::Map continued_settings(std::string_view earlier_text, Plan earlier, const Plan& addition) {
  Diagnostics ignored;
  const auto document = text::read_document(earlier_text, Reporter("", ignored));
  auto settings = Value::object({{"title", earlier.title}});
  const Strings replaced{"tasktype", "commit", "title", "review mode", "allow", "generated"};
  for (const auto& [key, value] : document.value().front_matter.members()) {
    if (!contains(replaced, text::title_key(key))) {
      settings.set(key, value);
    }
  }
  const auto add = [&](std::string_view key, bool is_wanted, Value value) {
    if (is_wanted) {
      settings.set(key, std::move(value));
    }
  };
  append_new(earlier.allow, addition.allow);
  append_new(earlier.generated, addition.generated);
  add("setup", earlier.setup.empty() && !addition.setup.empty(), addition.setup);
  add("suite", earlier.suite.empty() && !addition.suite.empty(), addition.suite);
  add("allow", !earlier.allow.empty(), earlier.allow);
  add("generated", !earlier.generated.empty(), earlier.generated);
  const auto mode = earlier.review_mode == plan::ReviewMode::per_task ? earlier.review_mode
                                                                      : addition.review_mode;
  add("review_mode", mode.has_value(),
      plan::review_mode_names[mode.value_or(plan::ReviewMode::end_loaded)]);
  return settings.members();
}

}  // namespace

std::string quick_plan_text(const prompts::TemplateEngine& templates, const QuickPlan& quick) {
  const auto checks = mapped(quick.post, [](auto& one) { return "post: " + text::code_span(one); });
  auto text = templates.render(
      "templates/quick-plan.md",
      {{"FRONT_MATTER",
        front_matter_text({{"title", quick.title},
                           {"approved", false},
                           {"shell", "bash"},
                           {"proof", quick.proof},
                           {"review_mode", plan::review_mode_names[plan::ReviewMode::combined]}})},
       {"STAGE_MAP", stage_map_text({{.id = "1", .title = quick.title}})},
       {"FILES", text::bullets(text::as_code(quick.files))},
       {"REQUEST", prompts::word_for_word(quick.request)},
       {"CHECKS", text::bullets(checks)}});
  if (plan_in(text).stages.at(0).post != quick.post) {
    throw misuse("with --quick, each test command has to be one plain line")
        .hint("put a longer one in a script, and name that with --post");
  }
  return text;
}

std::string continued_plan_text(std::string_view earlier, const Strings& dropped,
                                std::string_view addition, std::string_view request) {
  const auto before = plan_in(earlier);
  const auto more = plan_in(addition);
  auto added = numbered_after(before, dropped, more.stages);
  if (auto& first = added.front().text; !plan_quotes_request(first, request)) {
    first = fmt::format("The user has asked for more:\n\n{}\n\n{}", prompts::word_for_word(request),
                        trim(first));
  }
  auto stages = before.stages;
  append(stages, added);
  auto text =
      front_matter_text(continued_settings(earlier, before, more)) + '\n' + stage_map_text(stages);
  for (const auto& stage : stages) {
    text += fmt::format("\n## Stage {}\n\n{}\n", stage.id, trim(stage.text));
  }
  return text;
}

bool plan_quotes_request(std::string_view plan, std::string_view request) {
  Diagnostics ignored;
  const auto document = text::read_document(plan, Reporter("", ignored), text::Wrapping::kept);
  return document && std::ranges::any_of(document->fences, [&](const auto& fence) {
           return trim(fence.content) == trim(request);
         });
}

}  // namespace okstra::analysis
