#include "run/live/records.hpp"
#include "run/live/stopping.hpp"
#include "run/resumption.hpp"
#include "support/catch.hpp"
#include "support/helpers.hpp"
#include "support/task_state.hpp"

namespace okstra::run {
namespace {

TEST_CASE("work is alive exactly while its run's lock is held") {
  const TemporaryDirectory folder;
  const Task task(folder.path(), {"api", "limit"});
  CHECK(read_live(task).runs.empty());

  std::optional lock = Lock::acquire(live_folder(task) / "a.run");
  write_live_record(live_folder(task) / "a.1.work",
                    {.stages = {"2"}, .dispatch = ledger::Dispatched{.worker = "crew"}});
  write_live_record(live_folder(task) / "b.1.work", {.stages = {"3"}});
  const auto live = read_live(task);
  CHECK(live.runs.size() == 1);
  REQUIRE(live.work.size() == 1);
  CHECK(live.work[0].dispatch.value_or(ledger::Dispatched{}).worker == "crew");
  REQUIRE(live.lost.size() == 1);
  CHECK(live.lost[0].stages == Strings{"3"});

  lock.reset();
  const auto dead = read_live(task);
  CHECK((dead.runs.empty() && dead.work.empty()));
  CHECK(dead.dead_runs.size() == 1);
  CHECK(dead.lost.size() == 2);
}

TEST_CASE("a row cannot name an output outside the state directory") {
  const Task task("/repo/.git", {"api", "limit"});
  CHECK(output_of(task, {.log = "logs/a.log"}) == task.output_path("a"));
  for (const auto* name : {"", "/etc/hosts", "../../config"}) {
    CHECK_FALSE(output_of(task, {.log = name}));
  }
}

TEST_CASE("a stop goes to the driven stage, or else to the reviewers of that stage alone") {
  const ledger::Dispatched worker;
  const std::vector<FoundWork> work{{{.stages = {"1"}}, "stage"},
                                    {{.stages = {"1"}, .dispatch = worker}, "implementer"},
                                    {{.stages = {"2"}, .dispatch = worker}, "B"},
                                    {{.stages = {"2"}, .dispatch = worker}, "C"},
                                    {{.stages = {"3", "4"}, .dispatch = worker}, "whole"}};
  const auto asked = [&](const std::string& stage) {
    return mapped(work_of_stage(work, stage), [](const auto& one) { return one.file.native(); });
  };
  CHECK(asked("1") == Strings{"stage"});
  CHECK(asked("2") == Strings{"B", "C"});
  CHECK(asked("3").empty());
}

TEST_CASE("only the stage's latest implementer says whether it was cut short") {
  const auto row = [](const std::string& outcome) {
    return ledger::Dispatched{.stages = {"1"}, .role = "implementer", .outcome = outcome};
  };
  CHECK(was_cut_short(state_after(three_stages(), {row("interrupted")}), "1"));
  CHECK(was_cut_short(state_after(three_stages(), {row("failed"), row("rate-limited")}), "1"));
  CHECK_FALSE(was_cut_short(state_after(three_stages(), {row("interrupted")}), "3"));
  CHECK_FALSE(was_cut_short(state_after(three_stages(), {row("interrupted"), row("failed")}), "1"));
}

TEST_CASE("the note of edits names files and commits, and is bounded") {
  CHECK(note_of_edits({}, "").empty());
  CHECK(mentions(note_of_edits({"a.c"}, ""), "- `a.c`"));
  CHECK(mentions(note_of_edits({}, "abc"), "git diff abc HEAD"));
  CHECK(mentions(note_of_edits(Strings(130, "a.c"), ""), "30 more"));
}

}  // namespace
}  // namespace okstra::run
