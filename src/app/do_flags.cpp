#include "app/do_flags.hpp"

#include <set>

#include "app/stage_commands.hpp"
#include "git/refs.hpp"
#include "ledger/snapshot.hpp"
#include "plan/post_option.hpp"
#include "plan/scope.hpp"

namespace okstra::app {
namespace {

bool has_stage_on(const Plan& plan, const Strings& files) {
  return std::ranges::any_of(plan.stages, [&](const Stage& stage) {
    return stage.files && std::set(stage.files->begin(), stage.files->end()) ==
                              std::set(files.begin(), files.end());
  });
}

/// The flags that ask for a check or a limit which the approved plan does not have.
Strings unmet_flags(Context& context, const DoRequest& request, const Task& task,
                    const ledger::Approved& approval) {
  // As it was approved: a stage may have been widened since.
  const auto approved = ledger::approved_plan(task, approval);
  const auto& given = request.run.approval.added_commands;
  const auto post = filtered(given.post, [&](const auto& one) {
    return request.quick || !contains(approval.added_post, one);
  });
  auto flags = mapped(checks_left_out(post, approved),
                      [](const auto& check) { return "--post " + shell_quote(check); });
  if (!given.setup.empty() && given.setup != approved.setup) {
    flags.push_back("--setup " + shell_quote(given.setup));
  }
  const auto files = mapped(request.files, [&](auto& one) {
    return plan::normalise_pattern(path_from_top(context, one)).value_or(one);
  });
  if (!files.empty() && !has_stage_on(approved, files)) {
    flags.push_back("--files " + shell_quote(join(request.files, ",")));
  }
  return flags;
}

bool is_based_on(Context& context, const TaskState& state, const std::string& revision) {
  const auto& approved = state.approved();
  return context.workspace().commit(revision).id == approved.base ||
         (!approved.base_branch.empty() &&
          git::full_ref_name(context.git(), revision) == approved.base_branch);
}

}  // namespace

Strings planning_flags(const DoRequest& request) {
  const auto& analysis = request.run.analysis;
  Strings flags;
  for (const auto& [flag, is_given] :
       {std::pair{"--thorough", request.thorough},
        {"--revise", !request.revise.empty()},
        {"--workers", !analysis.workers.empty()},
        {"--no-plan-verification", !analysis.plan_verification},
        {"--lead-model", !analysis.lead_model.empty()},
        {"--report-writer-model", !analysis.report_writer_model.empty()},
        {"--clarification-response", analysis.clarification_response.has_value()}}) {
    append(flags, is_given ? Strings{flag} : Strings());
  }
  return flags;
}

void check_do_flags(const DoRequest& request) {
  if (const auto flags = planning_flags(request); request.quick && !flags.empty()) {
    throw misuse("--quick has no planner, so it does not go with {}", quoted_list(flags))
        .hint("leave one of them out");
  }
  if (!request.quick && !request.files.empty()) {
    throw misuse("--files goes with --quick; otherwise the planner lists the files");
  }
  if (!request.from.empty() && !request.issue.empty()) {
    throw misuse("--from and --issue each give the request; leave one of them out");
  }
}

Strings checks_left_out(const Strings& post, const Plan& plan) {
  Strings left_out;
  for (const auto& addition : post) {
    const auto id = plan::stage_named_by(addition, plan);
    const auto command = id.empty() ? addition : addition.substr(id.size() + 1);
    if (std::ranges::none_of(plan.stages,
                             [&](const Stage& stage) { return contains(stage.post, command); })) {
      left_out.push_back(command);
    }
  }
  return left_out;
}

bool was_analysed(const TaskState& state) {
  return std::ranges::any_of(state.all<ledger::Dispatched>(), [](const auto* row) {
    return row->role == agents::role_names[agents::Role::analyser];
  });
}

void check_late_flags(Context& context, const DoRequest& request, const Task& task,
                      const TaskState& state) {
  if (const auto flags = unmet_flags(context, request, task, state.approved()); !flags.empty()) {
    throw refusal("the plan of '{}' is approved, so {} comes too late", task.key().text(),
                  join(flags, " "))
        .hint("leave that out to go on with the plan as it is")
        .hint("or edit '{}', and repeat this", state.approved().files.front().path);
  }
  if (request.thorough && !was_analysed(state)) {
    context.user().warn("--thorough has no effect, since the plan is approved");
  }
  if (const auto& base = request.run.approval.base_ref;
      !base.empty() && !is_based_on(context, state, base)) {
    context.user().warn("--base-ref has no effect, since the plan is approved");
  }
}

}  // namespace okstra::app
