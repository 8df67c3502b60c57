#include "sandbox/sandbox.hpp"

#include "sandbox/backend.hpp"
#include "sandbox/git_stand_in.hpp"
#include "sandbox/ways_out.hpp"
#include "util/signals.hpp"

namespace okstra::sandbox {

ProcessResult Sandbox::run(const Host& host, Purpose purpose, Process process) const {
  if (level == Level::off) {
    return host.run(std::move(process));
  }
  const GitStandIn stand_in(worktree);
  const WaysOut ways_out(Git::at(host, worktree.top), purpose, places.worktree_hooks);
  auto all = places;
  all.worktree_hooks = ways_out.hooks();
  all.git = stand_in.rules();
  auto arguments =
      system_backend().prefix(host, make_policy(level, purpose, all, plan_needs_network));
  append(arguments, process.arguments);
  process.arguments = std::move(arguments);
  if (level == Level::confine) {
    process.variables["TMPDIR"] = temporary_folder;
  }
  ProcessResult result;
  try {
    result = host.run(std::move(process));
  } catch (const Interrupted&) {
    stand_in.keep_staged_work();
    std::ignore = ways_out.close();
    throw;
  }
  stand_in.keep_staged_work();
  if (auto error = ways_out.close()) {
    throw std::move(*error);
  }
  return result;
}

}  // namespace okstra::sandbox
