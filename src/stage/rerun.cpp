#include "stage/rerun.hpp"

#include <set>

#include "ledger/snapshot.hpp"
#include "stage/site.hpp"
#include "stage/worktree.hpp"

namespace okstra {
namespace {

bool passes_again(Ruling& ruling, std::string_view subject, const std::function<void()>& run) {
  try {
    run();
    return true;
  } catch (Error& error) {
    if (error.exit != Exit::refused) {
      throw;
    }
    error.message = fmt::format("{}: {}", subject, error.message);
    ruling.add(error);
    return false;
  }
}

}  // namespace

void rerun_stages(Session& session, const Strings& stages, const Oid& commit, Ruling& ruling) {
  const auto state = session.task.load();
  require_consent(session.task, state.approved());
  const Checkout checkout(session.workspace, session.task, "rerun", commit);
  auto site = consented_site(session, state, checkout.git(), "");
  const auto where = fmt::format("'{}' at {}", session.task.key().text(), abbreviated(commit));
  if (!passes_again(ruling, where, [&] { run_setup(site, state.plan); })) {
    return;
  }
  std::set<std::string> passed;
  for (const auto& id : stages) {
    const auto& stage = state.stage(id);
    const auto commands = commands_still_to_run(stage.post, passed);
    const auto subject = fmt::format("{} of {}", label(stage), where);
    site.variables["OKSTRA_STAGE"] = id;
    session.paperwork.context(session.task, state, stage, checkout.path());
    if (passes_again(ruling, subject, [&] { run_commands(site, commands, "post command"); })) {
      passed.insert(commands.begin(), commands.end());
      session.user->tell(subject + ": its commands pass");
    }
  }
}

}  // namespace okstra
