#include "app/by_hand.hpp"

#include "support/catch.hpp"
#include "support/task_state.hpp"

namespace okstra::app {
namespace {

using ledger::Started;

TEST_CASE("work by hand goes on with a ready stage, else with one's own, and never a worker's") {
  const auto after = [](const std::vector<ledger::Event>& events) {
    return stage_to_go_on_with(state_after(three_stages(), events));
  };
  CHECK(after({Started{"1"}}) == "3");
  CHECK(after({Started{"1"}, Started{"3"}, stage_done("3")}) == "1");
  CHECK(after({Started{.stage = "1", .driver = ledger::Driver::run}, Started{"3"}, stage_done("3")})
            .empty());
}

TEST_CASE("a review is awaited only where the plan or a worker calls for one") {
  auto plan = three_stages();
  CHECK_FALSE(awaits_review(state_after(plan, {Started{"1"}, stage_done("1")})));
  plan.review_mode = plan::ReviewMode::per_task;
  CHECK(awaits_review(state_after(plan, {Started{"1"}, stage_done("1")})));
}

TEST_CASE("a stage's title is its commit message, unless it would be taken for a flag") {
  CHECK(step_to_finish("a/b", {.id = "1", .title = "Greet"}).message == "Greet");
  CHECK(step_to_finish("a/b", {.id = "1", .title = "--json"}).message == "Finish stage 1");
}

}  // namespace
}  // namespace okstra::app
