#include "app/do_request.hpp"
#include "app/stage_commands.hpp"
#include "run/review_loop.hpp"
#include "support/catch.hpp"
#include "support/fakes.hpp"
#include "support/helpers.hpp"

namespace okstra::app {
namespace {

struct AbsentUser : User {
  std::vector<events::Event> events;

  void emit(const events::Event& event) override { events.push_back(event); }
  [[nodiscard]] bool can_answer() const override { return false; }
  std::optional<std::string> ask(std::string_view /*question*/,
                                 std::string_view /*recommended*/) override {
    return std::nullopt;
  }
};

/// A context with no repository, no programs and nobody to ask.
struct EmptyWorld {
  explicit EmptyWorld(std::vector<const char*> environment = {})
      : context(runner.host(std::move(environment)), user, "/project") {}

  FakeRunner runner;
  AbsentUser user;
  Context context;
};

TEST_CASE("a worker may neither start a run nor open a fix stage") {
  EmptyWorld world({"OKSTRA_ROLE=implementer"});
  CHECK(mentions(failure_of([&] { do_request(world.context, {.words = {"more"}}); }),
                 "a worker may not start a run"));
  CHECK(mentions(failure_of([&] { fix_stage(world.context, {}); }), "a worker may not open a fix"));
}

TEST_CASE("a wrong request is refused before any process starts") {
  EmptyWorld world;
  CHECK(mentions(failure_of([&] { widen_stage(world.context, {.words = {"a.c"}}); }),
                 "needs a reason"));
  CHECK(mentions(failure_of([&] {
                   do_request(world.context, {.run = {.handoff = {.template_file = "pr.md"}}});
                 }),
                 "there is no pull request template '/project/pr.md'"));
  CHECK(world.runner.processes.empty());
}

TEST_CASE("what a run's parts share is given once") {
  const EmptyWorld world;
  RunRequest request{.instructions = {.brief = "brief.md"},
                     .options = {.executor = "codex", .directive = "Be brief"}};
  request.approval.key.task = "api/limit";
  request.approval.yes = true;
  const auto instructions = request.instruction_request(world.context);
  CHECK(instructions.type == "implementation");
  CHECK(instructions.key.task == "api/limit");
  CHECK(instructions.brief == "/project/brief.md");
  const auto analysis = request.analysis_options(world.context);
  CHECK((analysis.yes && analysis.default_worker == "codex" && analysis.directive == "Be brief"));
}

TEST_CASE("a run that stops still ends, and keeps its hard gate's lines") {
  EmptyWorld world;
  Strings lines;
  try {
    drive(world.context, [] { throw run::HardGate(decision("stuck"), {"HARD-GATE: T1"}); });
  } catch (const RunFailure& failure) {
    lines = failure.hard_gate;
  }
  CHECK(lines == Strings{"HARD-GATE: T1"});
  REQUIRE(world.user.events.size() == 2);
  CHECK(std::holds_alternative<events::RunEnded>(world.user.events.back()));
}

}  // namespace
}  // namespace okstra::app
