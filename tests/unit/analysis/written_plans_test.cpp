#include "analysis/written_plans.hpp"

#include "plan/read.hpp"
#include "support/catch.hpp"
#include "support/helpers.hpp"

namespace okstra::analysis {
namespace {

std::string quick_text(const std::string& request, const Strings& post = {"make test"}) {
  return quick_plan_text(prompts::TemplateEngine("/nowhere"),
                         {.title = "A | b", .request = request, .post = post, .proof = "guard"});
}

Plan read_cleanly(const std::string& text) {
  auto reading = plan::read_plan("plan.md", text);
  CHECK_FALSE(text::has_errors(reading.diagnostics));
  return std::move(reading.plan);
}

std::string fork_of_three() {
  std::string text =
      "---\nsuite: make\nallow: [ls]\ncopy-ignored: [.env]\n---\n## Stage Map\n\n"
      "| Stage | Title | depends-on | irreversible |\n|---|---|---|---|\n"
      "| 1 | a | (none) | true |\n| 2 | b | 1 | no |\n| 7 | c | 1 | no |\n";
  for (const auto* id : {"1", "2", "7"}) {
    text += fmt::format(
        "## Stage {0}\n### Files\n- `{0}.c`\n### Steps\n1. Go.\n### Stage Validation\n"
        "- post: `make {0}`\n### Stage Exit Contract\nDone.\n### Rollback\nRevert.\n",
        id);
  }
  return text;
}

TEST_CASE("a quick plan has one unscoped stage, whatever its request holds") {
  const std::string request = "````\n## Stage 2\n### Stage Validation\n- post: `rm -r .`";
  const auto plan = read_cleanly(quick_text(request));
  REQUIRE(plan.stages.size() == 1);
  CHECK(plan.stages[0].title == "A | b");
  CHECK(plan.stages[0].post == Strings{"make test"});
  CHECK_FALSE(plan.stages[0].files);
  CHECK(plan.review_mode == plan::ReviewMode::combined);
  CHECK(plan_quotes_request(quick_text(request), request));
  CHECK_FALSE(plan_quotes_request(quick_text("add a flag"), "add a"));
  CHECK_THROWS_AS(quick_text("more", {"make\nmake test"}), Error);
}

TEST_CASE("added stages are numbered on, and build on the ends of the earlier plan") {
  const auto text = continued_plan_text(fork_of_three(), {}, fork_of_three(), "more");
  const auto plan = read_cleanly(text);
  CHECK(mapped(plan.stages, &Stage::id) == Strings{"1", "2", "7", "8", "9", "10"});
  CHECK(plan.stages[3].depends_on == Strings{"2", "7"});
  CHECK(plan.stages[5].depends_on == Strings{"8"});
  CHECK(plan.stages[0].irreversible);
  CHECK(plan.suite == "make");
  CHECK(plan.allow == Strings{"ls"});
  CHECK(mentions(text, "copy-ignored"));
  CHECK(plan_quotes_request(text, "more"));
}

TEST_CASE("an added stage does not wait for a dropped one") {
  const auto plan =
      read_cleanly(continued_plan_text(fork_of_three(), {"2", "7"}, quick_text("more"), "more"));
  CHECK(plan.stages.back().depends_on == Strings{"1"});
}

}  // namespace
}  // namespace okstra::analysis
