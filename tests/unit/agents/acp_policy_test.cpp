#include "agents/acp/policy.hpp"

#include "support/catch.hpp"

namespace okstra::agents::acp {
namespace {

enum class Access { read_only, edit };

struct Worktree {
  TemporaryDirectory around;
  Path top = around.path() / "worktree";

  Worktree() {
    make_directories(top / "src");
    fs::create_symlink(around.path(), top / "up");
    fs::create_symlink(around.path() / "missing", top / "dangling");
  }

  [[nodiscard]] bool permits(Access role, const ToolCall& call) const {
    return Policy({.directory = top,
                   .may_edit = role == Access::edit,
                   .allowed_commands = {"npm test", "cat list | sh"}})
        .permits(call);
  }

  [[nodiscard]] bool may_run(Access role, const std::string& command) const {
    return permits(role, {.kind = "execute", .command = command});
  }
};

TEST_CASE_METHOD(Worktree, "every role runs the listed commands and those that only look") {
  for (const auto& command :
       Strings{"npm test", "npm  test -- -t 'a; b'", "npm test 2>&1 | tail -5", "cat list | sh",
               "git diff HEAD~1 && grep -rn \"a|b\" src/*.c", "cd " + top.native() + " && ls"}) {
    CAPTURE(command);
    CHECK(may_run(Access::read_only, command));
    CHECK(may_run(Access::edit, command));
  }
}

TEST_CASE_METHOD(Worktree, "no other command rides along with a permitted one") {
  for (const auto* command : {"",
                              "npm testx",
                              "npm install",
                              "sh -c ls",
                              "npm test; make",
                              "npm test & make",
                              "npm test\nmake",
                              "ls || make",
                              "ls > a",
                              "ls $(make)",
                              "ls \"`make`\"",
                              "cat <(make)",
                              "ls # '\nmake\n#'",
                              "ls 'open",
                              "A=b ls",
                              "git commit",
                              "git -c a=b log",
                              "git diff --output=a",
                              "git diff '--ou'tp a",
                              "git diff --{out,x}",
                              "cd .. && npm test"}) {
    CAPTURE(command);
    CHECK_FALSE(may_run(Access::edit, command));
  }
  CHECK_FALSE(permits(Access::edit, {.kind = "execute", .command = "npm test", .paths = {"/"}}));
}

TEST_CASE_METHOD(Worktree, "only an implementer changes files, and only those of its worktree") {
  for (const auto* kind : {"edit", "delete", "move"}) {
    CHECK(permits(Access::edit, {.kind = kind, .paths = {top / "src/new/a.c", "b.c"}}));
    CHECK_FALSE(permits(Access::read_only, {.kind = kind, .paths = {"b.c"}}));
    CHECK_FALSE(permits(Access::edit, {.kind = kind}));
  }
  CHECK(may_run(Access::edit, "mkdir -p docs/old && cp a docs/old/"));
  CHECK_FALSE(may_run(Access::read_only, "touch a"));
  for (const std::string path : {"../a", "/a", "~/a", "up/a", "dangling", "new/../up/a", ".git"}) {
    CAPTURE(path);
    CHECK_FALSE(permits(Access::edit, {.kind = "edit", .paths = {"b.c", path}}));
    CHECK_FALSE(may_run(Access::edit, "cp b.c " + path));
  }
  for (const auto* command : {"rm -rf .", "rm -r src/ ./", "rm -r .*", "cp -t.. a"}) {
    CAPTURE(command);
    CHECK_FALSE(may_run(Access::edit, command));
  }
}

TEST_CASE_METHOD(Worktree,
                 "reading elsewhere, fetching, changing mode and the unknown are refused") {
  CHECK(permits(Access::read_only, {.kind = "read", .paths = {"src"}}));
  CHECK_FALSE(permits(Access::read_only, {.kind = "read", .paths = {around.path() / "a"}}));
  for (const auto* kind : {"fetch", "switch_mode", "other", ""}) {
    CHECK_FALSE(permits(Access::edit, {.kind = kind, .command = "ls", .paths = {"src"}}));
  }
}

}  // namespace
}  // namespace okstra::agents::acp
