#include "run/lineup.hpp"

#include "support/catch.hpp"

namespace okstra::run {
namespace {

using agents::Outcome;

Lineup three_workers() {
  return Lineup({.worker = "claude",
                 .model = "opus",
                 .fallback = "sonnet",
                 .fallback_workers = {{.worker = "codex"}, {.worker = "gemini"}}});
}

TEST_CASE("Fallback workers take over in their order, until none is left") {
  auto lineup = three_workers();
  CHECK(lineup.replaced_worker().empty());
  CHECK(lineup.after(Outcome::rate_limited) == NextTry::other_worker);
  CHECK(lineup.current().worker == "codex");
  CHECK(lineup.after(Outcome::no_credit) == NextTry::other_worker);
  CHECK(lineup.replaced_worker() == "claude");
  CHECK(lineup.after(Outcome::no_login) == NextTry::none);
  CHECK(lineup.current().worker == "gemini");
  lineup.start_over();
  CHECK(lineup.current().worker == "claude");
}

TEST_CASE("Another model is tried before another worker") {
  auto lineup = three_workers();
  CHECK(lineup.after(Outcome::model_unavailable) == NextTry::other_model);
  CHECK(lineup.current().model == "sonnet");
  CHECK(lineup.replaced_model() == "opus");
  CHECK(lineup.after(Outcome::model_unavailable) == NextTry::other_worker);
  CHECK(lineup.current().model.empty());
  CHECK(lineup.replaced_model().empty());
}

TEST_CASE("Each silent worker gets one more try") {
  auto lineup = three_workers();
  CHECK(lineup.after(Outcome::idle) == NextTry::same_again);
  CHECK(lineup.after(Outcome::idle) == NextTry::other_worker);
  CHECK(lineup.after(Outcome::idle) == NextTry::same_again);
}

TEST_CASE("Only a fallback worker is passed over for not starting") {
  auto lineup = three_workers();
  CHECK(lineup.after(Outcome::not_started) == NextTry::none);
  CHECK(lineup.pass_over());
  CHECK(lineup.after(Outcome::not_started) == NextTry::other_worker);
}

TEST_CASE("A worker that was refused is asked again after a rest") {
  Outages outages;
  const Outages::Time start;
  outages.note("claude", start);
  CHECK(outages.is_out("claude", start + Outages::rest / 2));
  CHECK_FALSE(outages.is_out("codex", start));
  CHECK_FALSE(outages.is_out("claude", start + Outages::rest));
}

}  // namespace
}  // namespace okstra::run
