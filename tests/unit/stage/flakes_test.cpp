#include "stage/flakes.hpp"

#include "support/catch.hpp"
#include "support/task_state.hpp"

namespace okstra::stage {
namespace {

TEST_CASE("only a check's own verdict may be a flake, and never in an irreversible stage") {
  auto plan = three_stages();
  plan.stages[2].irreversible = true;
  const auto state = state_after(plan, {});
  const auto flake = [&](const std::string& stage, std::string_view ending) {
    return possible_flake(state, stage, "tree", refusal("the post command {}: make test", ending));
  };
  CHECK(flake("1", "exited with 2").value_or(ledger::Flaked{}).command == "make test");
  CHECK_FALSE(flake("1", "exited with 127"));
  CHECK_FALSE(flake("1", "ran out of time after 60 s"));
  CHECK_FALSE(flake("3", "exited with 2"));
}

TEST_CASE("a flaky check is warned of once, with its own stage, and the suite with any") {
  const auto state =
      state_after(three_stages(),
                  {ledger::Flaked{"1", "a"}, ledger::Flaked{"1", "a"}, ledger::Flaked{"", "make"}});
  CHECK(flake_warnings(state, {"1"}).size() == 2);
  CHECK(flake_warnings(state, {"3"}).size() == 1);
}

}  // namespace
}  // namespace okstra::stage
