#include "plan/setup_inputs.hpp"

#include "support/catch.hpp"

namespace okstra::plan {
namespace {

TEST_CASE("A setup depends on manifests, lock files and the files that it names") {
  const auto inputs = setup_inputs_of({.setup = "cd web && npm ci && sh ./tools/fetch.sh"});
  for (const auto* path : {"package.json", "web/package-lock.json", "a/b/Cargo.lock",
                           "requirements-dev.txt", "patches/left-pad.patch", "tools/fetch.sh"}) {
    CHECK(inputs.allows(path));
  }
  for (const auto* path : {"web/app.js", "README.md", "src/lock.rs"}) {
    CHECK_FALSE(inputs.allows(path));
  }
}

TEST_CASE("A setup that builds the project depends on every file") {
  for (const auto* setup : {"npm ci && npm run build", "make", "cmake -B b && cmake --build b",
                            ".venv/bin/pip install -q '.[test]'", "cargo build --tests"}) {
    CHECK(setup_inputs_of({.setup = setup}).allows("src/main.c"));
  }
  for (const auto* setup : {"cmake -B build", "pip install -e .", "cargo fetch --locked"}) {
    CHECK_FALSE(setup_inputs_of({.setup = setup}).allows("src/main.c"));
  }
}

TEST_CASE("The inputs that a plan names are the only ones") {
  const auto inputs = setup_inputs_of({.setup = "make deps", .setup_inputs = {"deps.list"}});
  CHECK(inputs.allows("deps.list"));
  CHECK_FALSE(inputs.allows("package.json"));
}

}  // namespace
}  // namespace okstra::plan
