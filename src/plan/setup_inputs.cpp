#include "plan/setup_inputs.hpp"

#include "util/regex.hpp"

namespace okstra::plan {
namespace {

constexpr std::string_view manifests =
    "package.json package-lock.json npm-shrinkwrap.json pnpm-lock.yaml pnpm-workspace.yaml *.lock "
    "bun.lockb .npmrc .yarnrc .yarnrc.yml .nvmrc .node-version .tool-versions deno.json patches/** "
    "pyproject.toml setup.py setup.cfg requirements*.txt requirements/** constraints*.txt Pipfile "
    ".python-version environment.yml Cargo.toml rust-toolchain rust-toolchain.toml go.mod go.sum "
    "go.work Gemfile *.gemspec .ruby-version composer.json mix.exs pom.xml *.gradle *.gradle.kts "
    "*.lockfile libs.versions.toml *.csproj packages.lock.json Package.swift Package.resolved "
    "pubspec.yaml CMakeLists.txt CMakePresets.json meson.build vcpkg.json conanfile.*";

bool builds_the_project(std::string_view setup) {
  static const Regex build(
      R"((?:^|[\s;&|(/])(?:make|ninja|just|tsc|bazel|gradlew?|mvnw?|cmake --build|meson compile|)"
      R"((?:cargo|go|dotnet|swift) (?:build|install|generate)|prisma generate|)"
      R"((?:npm|pnpm|yarn|bun)(?: run)? (?:build|compile|generate|codegen)\S*|)"
      R"(pip3? install(?: -[^e\s]\S*)* ["']?\.(?:\[\S*)?["']?)(?:$|[\s;&|)]))");
  return build.occurs_in(setup);
}

}  // namespace

Scope setup_inputs_of(const Plan& plan) {
  if (!plan.setup_inputs.empty()) {
    return {plan.setup_inputs};
  }
  Scope inputs{mapped(split(manifests, ' '), [](const auto& name) { return "**/" + name; }),
               builds_the_project(plan.setup)};
  for (const auto& word : split_list(plan.setup, " \t\n'\"`=;&|()<>")) {
    // A folder is named to go there, and that makes no input of all that it holds.
    if (const auto path = normalise_pattern(word); path && Path(*path).has_extension()) {
      inputs.patterns.push_back(*path);
    }
  }
  return inputs;
}

}  // namespace okstra::plan
