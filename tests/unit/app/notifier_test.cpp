#include "app/notifier.hpp"

#include "app/workers.hpp"
#include "support/catch.hpp"
#include "support/fakes.hpp"
#include "support/helpers.hpp"

namespace okstra::app {
namespace {

struct AgreeingUser : User {
  void emit(const events::Event& /*event*/) override {}
  [[nodiscard]] bool can_answer() const override { return true; }
  std::optional<std::string> ask(std::string_view /*question*/,
                                 std::string_view /*recommended*/) override {
    return "y";
  }
};

struct Listener {
  AgreeingUser user;
  Strings heard;
  Notifier notifier{user, [this](const Notice& notice) {
                      heard.push_back(notice.needs_person ? notice.outcome : "finished");
                    }};
};

TEST_CASE("a question calls the user only after work was done, and only once") {
  Listener listener;
  CHECK(listener.notifier.confirm("Start?"));
  CHECK(listener.heard.empty());
  listener.notifier.emit(events::RunStarted{});
  CHECK(listener.notifier.confirm("Approve?"));
  CHECK(listener.notifier.confirm("Really?"));
  CHECK(listener.heard == Strings{"question"});
}

TEST_CASE("a stop that follows directly on an answer calls nobody") {
  Listener listener;
  listener.notifier.confirm("Approve?");
  listener.notifier.fail(refusal("not approved"));
  CHECK(listener.heard.empty());
  listener.notifier.emit(events::RunStarted{});
  listener.notifier.end(Exit::refused);
  CHECK(listener.heard == Strings{"failed"});
}

TEST_CASE("each way to end has its outcome") {
  Listener listener;
  listener.notifier.end(Exit::done);
  listener.notifier.end(Exit::decision);
  listener.notifier.fail(RunFailure(refusal("failed twice"), {"HARD-GATE"}));
  listener.notifier.fail({ErrorKind::worker, "no attempt is left"});
  listener.notifier.fail(misuse("no such stage"));
  CHECK(listener.heard == Strings{"finished", "decision", "hard-gate", "blocked", "error"});
}

TEST_CASE("a notice reaches the command as input, and never as part of its text") {
  FakeRunner runner;
  runner.results = {{.exit_code = 7}};
  CHECK(deliver(runner.host(), "/repo", "tell", {.message = "$(boom)"}) == "exited with 7");
  CHECK_FALSE(mentions(join(runner.processes.at(0).arguments, " "), "boom"));
  CHECK(mentions(runner.processes.at(0).input, "$(boom)"));
}

}  // namespace
}  // namespace okstra::app
