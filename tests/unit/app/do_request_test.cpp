#include "app/request_planner.hpp"
#include "handoff/issue.hpp"
#include "support/catch.hpp"
#include "support/helpers.hpp"

namespace okstra::app {
namespace {

TEST_CASE("only a plain yes approves, and only a phrase plans again") {
  CHECK(classify_reply(" Yes") == ApprovalReply::yes);
  CHECK(classify_reply("") == ApprovalReply::no);
  CHECK(classify_reply("N") == ApprovalReply::no);
  for (const auto* word : {"ok", "yep", "cancel", "네"}) {
    CHECK(classify_reply(word) == ApprovalReply::unclear);
  }
  for (const auto* phrase : {"yes, but add a test", "no docs", "테스트 추가"}) {
    CHECK(classify_reply(phrase) == ApprovalReply::change);
  }
}

TEST_CASE("flags of do that contradict each other are refused by name") {
  const auto fault = [](const DoRequest& request) {
    return failure_of([&] { check_do_flags(request); });
  };
  CHECK(mentions(fault({.quick = true, .thorough = true}), "'--thorough'"));
  CHECK(mentions(fault({.revise = "less", .quick = true}), "'--revise'"));
  CHECK(mentions(fault({.files = {"a.c"}}), "--files goes with --quick"));
  CHECK(mentions(fault({.from = "plan.md", .issue = "7"}), "--from and --issue"));
  CHECK_NOTHROW(check_do_flags({.issue = "7", .files = {"a.c"}, .quick = true}));
}

TEST_CASE("a check is left out unless some stage runs it") {
  const Plan plan{.stages = {{.id = "1", .post = {"make", "CI=1 lint"}}}};
  CHECK(checks_left_out({"make", "1=make", "CI=1 lint"}, plan).empty());
  CHECK(checks_left_out({"lint", "1=false"}, plan) == Strings{"lint", "false"});
}

TEST_CASE("a request's title is its opening heading, or else its first line") {
  CHECK(title_of_request("---\na: b\n---\n# Greet people\n\nWhy.") == "Greet people");
  CHECK(title_of_request("Greet people\n\n## Details") == "Greet people");
  CHECK(title_of_request(std::string(200, 'a')).size() < 70);
}

TEST_CASE("an issue is named by its number or its URL") {
  CHECK(handoff::issue_number("#12") == 12);
  CHECK(handoff::issue_number("https://forge.example/a/b/issues/12#issuecomment-3") == 12);
  for (const auto* name : {"0", "--web", "12a", "https://forge.example/a/b/pull/12"}) {
    CHECK(mentions(failure_of([&] { handoff::issue_number(name); }), name));
  }
}

TEST_CASE("do continues only the plans that it has made") {
  const TaskKey key("do", "greet");
  CHECK(is_plan_of_request("/p/.okstra/plans/do/greet.md", key));
  CHECK(is_plan_of_request("/p/.okstra/plans/do/greet+2.md", key));
  CHECK_FALSE(is_plan_of_request("/p/greet.md", key));
}

}  // namespace
}  // namespace okstra::app
