#include "sandbox/policy.hpp"

#include "support/catch.hpp"

namespace okstra::sandbox {
namespace {

Places usual_places() {
  return {.worktree = "/home/ann/trees/app/stage-1",
          .guarded = {"/home/ann/src/app", "/home/ann/trees/app", "/home/ann/.gitconfig"},
          .worktree_hooks = {"/home/ann/trees/app/stage-1/.husky/_"},
          .private_temporary = "/private",
          .needed = {"/home/ann", "/tmp/tools"},
          .credentials = {"/home/ann/.ssh", "/home/ann/.claude", "/home/ann/.gemini"},
          .agent_state = {"/home/ann/.claude"},
          .caches = {{"/home/ann/.npm", Access::writable, "/own/npm"}}};
}

Rule rule_at(Level level, const Path& path, const Places& places = usual_places(),
             Purpose purpose = Purpose::worker) {
  return make_policy(level, purpose, places, false).rule_for(path);
}

TEST_CASE("both levels leave the worktree writable, and not what git or okstra obeys") {
  for (const auto level : {Level::protect, Level::confine}) {
    CHECK(rule_at(level, "/home/ann/trees/app/stage-1/a.c").access == Access::writable);
    for (const auto* path :
         {"/home/ann/src/app/a.c", "/home/ann/trees/app/stage-10/a.c", "/home/ann/.gitconfig",
          "/home/ann/trees/app/stage-1/.git", "/home/ann/trees/app/stage-1/.husky/_/pre-commit"}) {
      CAPTURE(path);
      CHECK(rule_at(level, path).access == Access::read_only);
    }
  }
}

TEST_CASE("only a setup may write the worktree's hooks") {
  const Path hook = "/home/ann/trees/app/stage-1/.husky/_/pre-commit";
  CHECK(rule_at(Level::protect, hook, usual_places(), Purpose::setup).access == Access::writable);
  CHECK(rule_at(Level::protect, hook, usual_places(), Purpose::check).access == Access::read_only);
}

TEST_CASE("protect leaves the rest of the machine as it is") {
  for (const auto* path : {"/home/ann/.ssh/id", "/home/ann/.npm/a", "/home/ann/src/app2", "/tmp"}) {
    CAPTURE(path);
    CHECK(rule_at(Level::protect, path).access == Access::writable);
    CHECK(rule_at(Level::protect, path).source.empty());
  }
}

TEST_CASE("confine hides credentials but the agent's own, and replaces the shared folders") {
  CHECK(rule_at(Level::confine, "/home/ann/notes").access == Access::read_only);
  CHECK(rule_at(Level::confine, "/home/ann/.ssh/id").access == Access::hidden);
  CHECK(rule_at(Level::confine, "/home/ann/.gemini/key").access == Access::hidden);
  CHECK(rule_at(Level::confine, "/home/ann/.claude/key").access == Access::writable);
  CHECK(rule_at(Level::confine, "/home/ann/.npm/a").source == "/own/npm");
  CHECK(rule_at(Level::confine, "/tmp/a").source == "/private");
  CHECK(rule_at(Level::confine, "/tmp/tools/cc").access == Access::read_only);
}

TEST_CASE("a writable folder does not open what is guarded or hidden inside it") {
  auto places = usual_places();
  places.writable = {"/home/ann", "/home/ann/src/app/cache"};
  places.readable = {"/home/ann/.ssh/known_hosts"};
  const auto at = [&](const Path& path) { return rule_at(Level::confine, path, places); };
  CHECK(at("/home/ann/notes").access == Access::writable);
  CHECK(at("/home/ann/.npm/a").source.empty());
  CHECK(at("/home/ann/src/app/cache/a").access == Access::writable);
  CHECK(at("/home/ann/src/app/a.c").access == Access::read_only);
  CHECK(at("/home/ann/.ssh/id").access == Access::hidden);
  CHECK(at("/home/ann/.ssh/known_hosts").access == Access::read_only);
}

TEST_CASE("a writable parent of what is guarded has a rule, so that it cannot be renamed") {
  CHECK(rule_at(Level::protect, "/home/ann/src").path == "/home/ann/src");
  CHECK(rule_at(Level::confine, "/home/ann/src").path == "/");
}

TEST_CASE("only a confined check whose plan does not ask has no network") {
  CHECK_FALSE(make_policy(Level::confine, Purpose::check, usual_places(), false).has_network);
  CHECK(make_policy(Level::confine, Purpose::check, usual_places(), true).has_network);
  CHECK(has_network(Level::confine, Purpose::setup, false));
  CHECK(has_network(Level::confine, Purpose::worker, false));
  CHECK(has_network(Level::protect, Purpose::check, false));
}

}  // namespace
}  // namespace okstra::sandbox
