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

bool is_build_script(const std::string& path, const std::string& text) {
  const auto builds = [](const auto& line) {
    return !trim(line).starts_with('#') && builds_the_project(line);
  };
  return (path.ends_with(".sh") || text.starts_with("#!")) &&
         std::ranges::any_of(split(text, '\n'), builds);
}

/// npm and its kind run a package's own scripts when they install, and those may do anything.
bool builds_on_install(std::string_view setup, std::string_view package) {
  static const Regex installs(R"(\b(npm|pnpm|yarn|bun)\b)");
  static const Regex script(
      R"re("(?:prepare|prepublish|(?:pre|post)?install)"\s*:\s*"((?:[^"\\]|\\.)*)")re");
  static const Regex reads_no_source(
      R"((npx )?(husky|lefthook|simple-git-hooks|patch-package|only-allow)[^;&|]*)");
  return installs.occurs_in(setup) && setup.find("--ignore-scripts") == std::string_view::npos &&
         !std::ranges::all_of(script.find_all(package), [](const auto& match) {
           return reads_no_source.matches_whole(match[1]);
         });
}

}  // namespace

Scope setup_inputs_of(const Plan& plan, const FileSource& files) {
  if (!plan.setup_inputs.empty()) {
    return {plan.setup_inputs};
  }
  Scope inputs{mapped(split(manifests, ' '), [](const auto& name) { return "**/" + name; }),
               builds_the_project(plan.setup)};
  auto commands = plan.setup;
  auto packages = files.read("package.json").value_or("");
  for (const auto& word : split_list(plan.setup, " \t\n'\"`=;&|()<>")) {
    const auto path = normalise_pattern(word).value_or("");
    if (path.empty() || path == ".") {
      continue;
    }
    const auto text = files.read(path);
    // A folder is named to go there, and that makes no input of all that it holds.
    if (text || Path(path).has_extension()) {
      inputs.patterns.push_back(path);
    }
    if (text) {
      inputs.unlimited |= is_build_script(path, *text);
      commands += '\n' + *text;
    } else {
      packages += files.read(Path(path) / "package.json").value_or("");
    }
  }
  inputs.unlimited |= builds_on_install(commands, packages);
  return inputs;
}

}  // namespace okstra::plan
