#include "sandbox/explain.hpp"

#include "support/catch.hpp"

namespace okstra::sandbox {
namespace {

TEST_CASE("the refused path is found in each program's way of saying it") {
  for (const auto* output :
       {"sh: 1: cannot create /a/b: Read-only file system",
        "touch: cannot touch '/a/b': Read-only file system\n",
        "mkdir: cannot create directory ‘/a/b’: Read-only file system",
        "Error: EROFS: read-only file system, open '/a/b'",
        "OSError: [Errno 30] Read-only file system: '/a/b'",
        "error: failed to open `/a/b`\n\nCaused by:\n  Read-only file system (os error 30)",
        R"({"output":"ok\n/a/b: Read-only file system\nmore"})"}) {
    CAPTURE(output);
    CHECK(refused_path(output) == "/a/b");
  }
  CHECK(refused_path("It is a read-only file system.") == "");
  CHECK_FALSE(refused_path("/a/b: Permission denied"));
}

TEST_CASE("a failure is put down to the sandbox only where that can be the cause") {
  const std::string output = "/a/b: Read-only file system\nCould not resolve host";
  CHECK(explain_failure({}, Purpose::check, output).empty());
  CHECK(explain_failure({.level = Level::protect}, Purpose::check, output) ==
        Strings{"the sandbox 'protect' refused a write to '/a/b'",
                "to allow it: git config --add okstra.sandboxWrite /a"});
  CHECK(explain_failure({.level = Level::confine}, Purpose::check, output).size() == 3);
  CHECK(explain_failure({.level = Level::confine}, Purpose::setup, output).size() == 2);
}

}  // namespace
}  // namespace okstra::sandbox
