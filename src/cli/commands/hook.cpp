#include "cli/commands.hpp"
#include "cli/session.hpp"
#include "gate/commit_gate.hpp"
#include "gate/push_gate.hpp"
#include "gate/trailers.hpp"

namespace okstra::cli {
namespace {

Exit run_hook(const Arguments& arguments) {
  const auto name = arguments.value("NAME");
  auto words = arguments.values("ARGUMENT");
  words.resize(2);
  Workspace workspace(Git::here());
  if (name == "pre-commit") {
    return announce(judge_commit(workspace));
  }
  if (name == "pre-merge-commit") {
    return announce(judge_merge(workspace));
  }
  if (name == "pre-push") {
    return announce(judge_push(workspace, words[0], parse_push_input(read_standard_input())));
  }
  if (name == "prepare-commit-msg" || name == "commit-msg") {
    add_trailers(workspace.git(), words[0], words[1] == "message");
    return Exit::done;
  }
  throw misuse("okstra has no hook '{}'", name).hint("repair the hooks with: git okstra init");
}

}  // namespace

Command hook_command() {
  return {.name = "hook",
          .summary = "Do a git hook's work; the installed shims call this",
          .example = "git okstra hook pre-commit",
          .parameters = {{.names = "NAME", .help = "The hook", .required = true},
                         {.names = "ARGUMENT", .help = "What git gave it", .repeats = true}},
          .run = run_hook};
}

}  // namespace okstra::cli
