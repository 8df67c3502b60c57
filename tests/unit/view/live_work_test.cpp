#include "view/live_work.hpp"

#include "support/catch.hpp"
#include "support/task_state.hpp"
#include "view/status.hpp"

namespace okstra::view {
namespace {

using namespace std::chrono_literals;

app::LiveWorker worker_on(Strings stages, const std::string& role) {
  return {.dispatch = {.stages = std::move(stages), .role = role, .worker = "claude"},
          .step = "working",
          .elapsed = 200s};
}

TEST_CASE("a live worker's line has its role, time, cost and last activity") {
  auto worker = worker_on({"2"}, "implementer");
  worker.tokens = 1200;
  worker.cost_usd = 0.25;
  worker.idle = 4s;
  worker.last_activity = "Bash: make";
  CHECK(liveness_as_text({.is_running = true, .workers = {worker}}).at(1) ==
        "  stage 2  working  3 min 20 s  implementer claude  1200 tokens, $0.25  4.0 s ago: Bash: "
        "make");
  CHECK(liveness_as_text({}).empty());
}

TEST_CASE("a worker of several stages or of none is the task's, and no stage's") {
  const auto json = status_as_json(
      {.task = Task("/nowhere", {"api", "limit"}),
       .state = state_after(three_stages(), {}),
       .live = {.workers = {worker_on({"1", "2"}, "code-reviewer"), worker_on({}, "lead"),
                            worker_on({"3"}, "implementer")}}});
  const auto& stages = json["stages"].items();
  CHECK(json["workers"].items().size() == 3);
  CHECK(stages.at(0)["worker"].is_null());
  CHECK(stages.at(2)["worker"]["role"].text() == "implementer");
}

}  // namespace
}  // namespace okstra::view
