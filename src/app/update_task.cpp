#include "app/update_task.hpp"

#include <algorithm>

#include "app/status.hpp"
#include "git/merge.hpp"
#include "git/refs.hpp"
#include "handoff/branch.hpp"
#include "ledger/result.hpp"
#include "review/audit.hpp"
#include "run/job_claim.hpp"
#include "stage/base_movement.hpp"
#include "stage/fix.hpp"
#include "stage/merging.hpp"
#include "stage/move_base.hpp"
#include "stage/rebased_result.hpp"
#include "stage/verify.hpp"
#include "util/unicode.hpp"

namespace okstra::app {
namespace {

constexpr std::string_view broken_by_base = "Fix: what the new base breaks";

/// Whether the base has moved, and since then the task has neither passed nor had a fix for it.
bool may_blame_the_base(const TaskState& state) {
  bool has_moved = false;
  for (const auto& row : state.rows) {
    const auto* verified = std::get_if<ledger::Verified>(&row.event);
    const auto* rewritten = std::get_if<ledger::Rewritten>(&row.event);
    if (std::holds_alternative<ledger::BaseMoved>(row.event) ||
        (rewritten != nullptr && rewritten->onto)) {
      has_moved = true;
    } else if ((verified != nullptr && verified->passed) ||
               std::holds_alternative<ledger::TaskFixOpened>(row.event)) {
      has_moved = false;
    }
  }
  return has_moved;
}

/// No change to the code mends a missing review, or a setup that fails.
bool has_failed_checks(const ledger::Verified& outcome) {
  return !outcome.stages.empty() || std::ranges::any_of(outcome.failures, [](const auto& failure) {
    return failure.starts_with("suite: ");
  });
}

class Updater {
 public:
  Updater(Context& context, const UpdateRequest& request)
      : context_(context), request_(request), session_(context.session_of(request.task)) {}

  UpdateOutcome run() {
    session_.share();
    auto& workspace = session_.workspace;
    if (request_.fetch) {
      const auto& onto = request_.onto;
      stage::fetch_base(workspace, onto.empty() ? session_.task.load().approved().base_branch
                                                : git::full_ref_name(workspace.git(), onto));
    }
    auto move = choose_base();
    if (move && is_merged_into(move->base)) {
      return unchanged(/*is_merged=*/true);
    }
    if (!move && is_verified() && !request_.publish) {
      return unchanged();
    }
    ledger::require_consent(session_.task, session_.task.load().approved());
    if (request_.publish) {
      handoff::refuse_if_moved_by_others(session_);
    }
    stage::adopt_rebased_result(session_, move);
    if (move = choose_base(); move) {
      const auto claim =
          run::JobClaim::take(session_, run::conclusion_job, request_.options.take_over);
      stage::move_base(session_, *move);
      has_moved_ = true;
      context_.user().tell(fmt::format("the task now builds on {} of '{}'",
                                       git::abbreviated(move->base),
                                       stage::base_branch_name(move->base_branch)));
    }
    auto outcome = conclude();
    if (const auto* rest = std::get_if<UpToDate>(&outcome); rest != nullptr && request_.publish) {
      outcome = RunOutcome(PartlyDone{session_.task.load().unfinished(), rest->next});
    }
    if (auto* run = std::get_if<RunOutcome>(&outcome)) {
      *run = published_if_asked(context_, session_.task, request_, std::move(*run));
    }
    return outcome;
  }

 private:
  std::optional<ledger::BaseMoved> choose_base() {
    return stage::choose_base(session_.workspace, session_.task.load(), request_.onto);
  }

  bool is_verified() {
    const auto state = session_.task.load();
    return stage::is_verified(state, last_result(session_.workspace, session_.task, state));
  }

  bool is_merged_into(const Oid& base) {
    auto& workspace = session_.workspace;
    const auto state = session_.task.load();
    const auto result = last_result(workspace, session_.task, state);
    return stage::is_verified(state, result) && workspace.repository().find_commit(result) &&
           (git::is_merged(workspace.git(), workspace.repository(), result, base) ||
            (request_.onto.empty() && stage::is_result_merged(workspace, state, result)));
  }

  UpToDate unchanged(bool is_merged = false) {
    const auto status = read_status(session_.workspace, session_.task);
    const auto& approval = status.state.approved();
    return {session_.task.key().text(),
            stage::base_branch_name(approval.base_branch),
            approval.base,
            has_moved_,
            is_merged,
            status.next};
  }

  UpdateOutcome conclude() {
    const auto state = session_.task.load();
    if (state.ids_with(ledger::Status::done).empty()) {
      return unchanged();
    }
    for (const auto& id : state.unfinished()) {
      const auto& fix = state.progress(id).fix;
      if (fix && fix->merge && fix->merge->with_base) {
        return after_fix(id, fix->reason);
      }
      if (state.stage(state.root_of(id)).title == broken_by_base) {
        return after_fix(id, "the new base breaks the task's checks");
      }
    }
    try {
      stage::integrate(session_);
    } catch (const stage::ConflictError& error) {
      return after_fix(stage::open_merge_fix(session_, error.conflict), error.message);
    }
    if (!state.unfinished().empty()) {
      return unchanged();
    }
    return after_verification(verify());
  }

  /// A fix that a person has made may still lack its reviews.
  RunOutcome verify() {
    const auto state = session_.task.load();
    if (is_verified()) {
      return verification_of(session_, *state.all<ledger::Verified>().back());
    }
    if (const auto options = with_implementer(session_, request_.options);
        options && !review::audit_reviews(session_, state).empty()) {
      RunRequest run{.options = *options};
      run.approval.key.task = session_.task.key().text();
      return run_task(context_, run);
    }
    return verification_of(session_, stage::verify_result(session_, review::audit_reviews));
  }

  UpdateOutcome after_fix(const std::string& fix, const std::string& cause) {
    auto outcome = carry_out_fix(context_, session_, fix, request_);
    if (auto* started = std::get_if<StartedStage>(&outcome)) {
      return FixAwaited{std::move(*started), cause};
    }
    return after_verification(std::get<RunOutcome>(std::move(outcome)));
  }

  UpdateOutcome after_verification(RunOutcome outcome) {
    const auto* verification = std::get_if<Verification>(&outcome);
    if (verification == nullptr || !has_failed_checks(verification->outcome) ||
        !may_blame_the_base(session_.task.load())) {
      return outcome;
    }
    const auto text = fmt::format(
        "The task was brought up to date with its base branch, and its checks now fail. Adapt the "
        "task's work to the new base.\n\n{}",
        printable(stage::describe_failures(session_.task, verification->outcome)));
    const auto fix = stage::open_task_fix(
        session_, {.title = std::string(broken_by_base), .text = text}, stage::Opening::queued);
    return after_fix(fix, "the new base breaks " + verification->outcome.failures.front());
  }

  Context& context_;
  const UpdateRequest& request_;
  Session session_;
  bool has_moved_ = false;
};

}  // namespace

UpdateOutcome update_task(Context& context, const UpdateRequest& request) {
  stage::forbid_to_workers(context.host(), "update a task");
  return Updater(context, request).run();
}

}  // namespace okstra::app
