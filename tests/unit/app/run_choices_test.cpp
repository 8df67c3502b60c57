#include "app/run_choices.hpp"

#include "support/catch.hpp"

namespace okstra::app {
namespace {

TEST_CASE("a flag that is not given takes the remembered value") {
  const auto chosen = with_remembered({{"--executor"}, {"--mode"}}, {{"--executor", "codex"}});
  CHECK(chosen == RunChoices{{"--executor", "codex"}, {"--mode"}});
}

TEST_CASE("a flag that is given outranks the remembered value") {
  const auto chosen = with_remembered({{"--executor", "gemini"}}, {{"--executor", "codex"}});
  CHECK(chosen.at(0).value == "gemini");
}

TEST_CASE("a remembered flag outranks a setting until that changes") {
  const RunChoices remembered{{"--executor", "codex", "claude"}};
  CHECK(with_remembered({{"--executor", "", "claude"}}, remembered).at(0).value == "codex");
  CHECK(with_remembered({{"--executor", "", "gemini"}}, remembered).at(0).value.empty());
}

TEST_CASE("a stored flag that is none of those remembered is not taken") {
  CHECK(with_remembered({{"--mode"}}, {{"--yes", "true"}}) == RunChoices{{"--mode"}});
}

}  // namespace
}  // namespace okstra::app
