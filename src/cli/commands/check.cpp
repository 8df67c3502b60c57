#include "cli/commands.hpp"
#include "cli/session.hpp"
#include "cli/terminal.hpp"
#include "gate/commit_gate.hpp"
#include "gate/push_gate.hpp"
#include "git/index.hpp"
#include "util/json.hpp"

namespace okstra::cli {
namespace {

Outgoing outgoing_in(Workspace& workspace, const std::string& range) {
  const auto dots = range.find("..");
  if (dots == std::string::npos || range.find("...") != std::string::npos) {
    throw misuse("'{}' is not a range of the form BASE..HEAD", range);
  }
  const auto or_head = [](const std::string& side) { return side.empty() ? "HEAD" : side; };
  return {.tip = workspace.commit(or_head(range.substr(dots + 2))).id,
          .published = {workspace.commit(or_head(range.substr(0, dots))).id},
          .destination = or_head(range.substr(0, dots))};
}

/// What committing now, and then pushing this branch, would meet.
std::size_t check_here(Workspace& workspace, Ruling& ruling) {
  if (!workspace.location().top.empty() && !staged_paths(workspace.git()).empty()) {
    ruling = judge_commit(workspace);
  }
  const auto head = workspace.repository().find_commit("HEAD");
  const auto branch = branch_ref(current_branch(workspace.git()).value_or("HEAD"));
  return head ? judge_outgoing(workspace, {head->id, published_tips(workspace, ""), branch, branch},
                               UnknownTasks::refuse, ruling)
              : 0;
}

Exit check(const Arguments& arguments) {
  Workspace workspace(Git::here());
  Ruling ruling;
  const auto commits =
      arguments.has("RANGE")
          ? judge_outgoing(workspace, outgoing_in(workspace, arguments.value("RANGE")),
                           UnknownTasks::refuse, ruling)
          : check_here(workspace, ruling);
  const auto exit = announce(ruling);
  if (arguments.has("--json")) {
    answer_json(versioned({{"ok", exit == Exit::done},
                           {"commits", commits},
                           {"refusals", Value::list(ruling.objections, [](const Error& error) {
                              return Value::object({{"message", error.message},
                                                    {"details", error.details},
                                                    {"hints", error.hints}});
                            })}}));
  } else {
    answer(fmt::format("CHECK: {} ({})", exit == Exit::done ? "PASS" : "FAIL",
                       counted(commits, "commit")));
  }
  return exit;
}

}  // namespace

Command check_command() {
  return {
      .name = "check",
      .summary = "Apply the gates outside a hook",
      .example = "git okstra check origin/main..HEAD",
      .parameters = {{"RANGE",
                      "BASE..HEAD; by default, what is staged and the commits that no remote has"},
                     json_flag()},
      .run = check};
}

}  // namespace okstra::cli
