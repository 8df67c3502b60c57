#include "sandbox/sandbox.hpp"

#include "sandbox/backend.hpp"
#include "sandbox/git_stand_in.hpp"
#include "util/signals.hpp"

namespace okstra::sandbox {

ProcessResult Sandbox::run(const Host& host, Purpose purpose, Process process) const {
  if (level == Level::off) {
    return host.run(std::move(process));
  }
  const GitStandIn stand_in(worktree);
  auto all = places;
  all.git = stand_in.rules();
  auto arguments =
      system_backend().prefix(host, make_policy(level, purpose, all, plan_needs_network));
  append(arguments, process.arguments);
  process.arguments = std::move(arguments);
  if (level == Level::confine) {
    process.variables["TMPDIR"] = temporary_folder;
  }
  try {
    auto result = host.run(std::move(process));
    stand_in.keep_staged_work();
    return result;
  } catch (const Interrupted&) {
    stand_in.keep_staged_work();
    throw;
  }
}

}  // namespace okstra::sandbox
