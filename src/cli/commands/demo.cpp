#include <unistd.h>

#include <cstdlib>

#include "cli/commands.hpp"
#include "util/assets.hpp"
#include "util/environment.hpp"
#include "util/files.hpp"
#include "util/process.hpp"
#include "util/signals.hpp"

namespace okstra::cli {
namespace {

constexpr std::string_view demo_assets = "templates/demo/";

/// A task type has a demo if it has a folder with a `script.sh`.
Strings demo_types() {
  Strings types;
  for (const auto& file : all_assets()) {
    if (file.name.starts_with(demo_assets) && file.name.ends_with("/script.sh")) {
      types.push_back(Path(file.name).parent_path().filename());
    }
  }
  return types;
}

Path new_demo_folder() {
  const auto temporary = environment_value("TMPDIR");
  const Path parent = temporary.empty() ? "/tmp" : temporary;
  std::string pattern = parent / "okstra-demo-XXXXXX";
  if (::mkdtemp(pattern.data()) == nullptr) {
    throw system_failure("create a folder in", parent.native())
        .hint("name another place: git okstra demo DIR");
  }
  return pattern;
}

Path empty_demo_folder(const Path& folder) {
  if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder))) {
    throw misuse("'{}' exists, and is not an empty folder", folder.native())
        .hint("name a new folder, or none for a temporary one: git okstra demo");
  }
  make_directories(folder);
  return folder;
}

void unpack_demo(const Path& kit) {
  for (const auto& [name, content] : all_assets()) {
    if (name.starts_with(demo_assets)) {
      write_file(kit / name.substr(demo_assets.size()), content, FileKind::derived);
    }
  }
}

Exit demo(const Arguments& arguments) {
  const auto type =
      arguments.has("--task-type") ? arguments.value("--task-type") : "implementation";
  if (const auto types = demo_types(); !contains(types, type)) {
    throw misuse("there is no demo of the task type '{}'", type)
        .hint("choose from {}", quoted_list(types));
  }
  const auto top = fs::canonical(arguments.has("DIR") ? empty_demo_folder(arguments.value("DIR"))
                                                      : new_demo_folder());
  const auto kit = top / ".demo";
  unpack_demo(kit);
  throw_if_interrupted();
  // The script takes our place, and so has the terminal for live progress and for Ctrl-C.
  ::execl("/bin/sh", "sh", (kit / "start.sh").c_str(), own_executable().c_str(), type.c_str(),
          nullptr);
  throw system_failure("run", "/bin/sh");
}

}  // namespace

Command demo_command() {
  return {.name = "demo",
          .summary = "Build a small repository, and run a plan in it with scripted workers",
          .example = "git okstra demo",
          .parameters = {{"DIR", "A new or empty folder (default: a temporary one)"},
                         {"--task-type", "The kind of task (default implementation)", "TYPE",
                          demo_types}},
          .run = demo};
}

}  // namespace okstra::cli
