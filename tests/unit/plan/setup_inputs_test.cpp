#include "plan/setup_inputs.hpp"

#include <map>

#include "support/catch.hpp"

namespace okstra::plan {
namespace {

Scope inputs_of(const Plan& plan, const std::map<std::string, std::string>& files = {}) {
  return setup_inputs_of(plan, {.read = [&](const std::string& path) {
                           return files.contains(path) ? std::optional(files.at(path))
                                                       : std::nullopt;
                         }});
}

TEST_CASE("A setup depends on manifests, lock files and the files that it names") {
  const auto inputs = inputs_of({.setup = "cd web && npm ci && sh ./tools/fetch.sh"});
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
    CHECK(inputs_of({.setup = setup}).allows("src/main.c"));
  }
  for (const auto* setup : {"cmake -B build", "pip install -e .", "cargo fetch --locked"}) {
    CHECK_FALSE(inputs_of({.setup = setup}).allows("src/main.c"));
  }
}

TEST_CASE("A setup can build the project through a script") {
  const auto builds = [](const char* setup, const char* path, const char* text) {
    return inputs_of({.setup = setup}, {{path, text}}).unlimited;
  };
  CHECK(builds("script/setup", "script/setup", "#!/bin/sh\nmake\n"));
  CHECK_FALSE(builds("sh get.sh", "get.sh", "# make sure of it\nnpm ci\n"));
  CHECK(builds("cd web && npm ci", "web/package.json", R"({"prepare": "node gen.js"})"));
  CHECK_FALSE(builds("npm ci", "package.json", R"({"prepare": "husky", "build": "a && tsc -b"})"));
  CHECK_FALSE(builds("npm ci --ignore-scripts", "package.json", R"({"prepare": "tsc"})"));
  CHECK(inputs_of({.setup = "./bootstrap"}, {{"bootstrap", ""}}).allows("bootstrap"));
}

TEST_CASE("The inputs that a plan names are the only ones") {
  const auto inputs = inputs_of({.setup = "make deps", .setup_inputs = {"deps.list"}});
  CHECK(inputs.allows("deps.list"));
  CHECK_FALSE(inputs.allows("package.json"));
}

}  // namespace
}  // namespace okstra::plan
