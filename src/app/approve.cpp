#include "app/approve.hpp"

#include "plan/read.hpp"
#include "prompts/plan_references.hpp"
#include "stage/discard.hpp"
#include "stage/try_plan.hpp"
#include "stage/widen.hpp"
#include "util/unicode.hpp"

namespace okstra::app {
namespace {

/// What is shown has to be what runs, so nothing that a terminal would hide may be in it.
std::string command_entry(std::string_view kind, const std::string& command) {
  if (printable(command) != command) {
    throw refusal("a {} command holds control codes: {}", kind, command)
        .hint("write them as escapes, for printf");
  }
  return fmt::format("    {:<7}{}\n", fmt::format("{}:", kind),
                     replace_all(command, "\n", "\n           "));
}

/// A model wrote these, so each is cut to what a person will read at a prompt.
std::string files_and_steps(const Stage& stage) {
  constexpr std::size_t most_lines = 30;
  constexpr std::size_t widest_line = 400;
  auto steps = mapped(plan::steps_of(stage),
                      [](const auto& step) { return clipped(single_line(step), widest_line); });
  if (steps.size() > most_lines) {
    const auto rest = counted(steps.size() - most_lines, "more line");
    steps.resize(most_lines);
    steps.push_back(fmt::format("(and {} in the plan)", rest));
  }
  const auto files = stage.files ? single_line(join(*stage.files, ", ")) : "(any)";
  return command_entry("files", files.empty() ? "(none)" : files) +
         (steps.empty() ? "" : command_entry("steps", join(steps, "\n")));
}

std::string command_list(const Plan& plan, const Strings& described) {
  std::string text;
  const auto add = [&](std::string_view kind, const Strings& commands) {
    for (const auto& command : commands) {
      text += command.empty() ? "" : command_entry(kind, command);
    }
  };
  add("shell", {plan.shell == plan::Shell::bash ? "bash, with pipefail" : ""});
  add("setup", {plan.setup});
  add("suite", {plan.suite});
  add("allow", plan.allow);
  if (!text.empty()) {
    text.insert(0, "  the whole plan\n");
  }
  for (const auto& stage : plan.stages) {
    text += fmt::format("  {}{}\n", single_line(ledger::label(stage)),
                        stage.irreversible ? " (irreversible)" : "");
    text += contains(described, stage.id) ? files_and_steps(stage) : "";
    add("pre", stage.pre);
    add("post", stage.post);
    for (const auto& [subject, reason] : stage.changes_tests) {
      text += fmt::format("    may break the test '{}': {}\n", single_line(subject),
                          single_line(reason));
    }
    text += stage.refactor ? "    is a refactoring, which needs no proof\n" : "";
  }
  return text;
}

/// The stages whose work is still to be agreed to.
Strings stages_to_describe(const stage::PendingApproval& pending) {
  const auto state = pending.task.load();
  return filtered(mapped(pending.snapshot.plan.stages, &Stage::id), [&](const auto& id) {
    return !state.is(ledger::Status::done, id) || contains(pending.row.reopened, id);
  });
}

/// Whether the plan that stands is the start of the new one, so that a diff would tell no more.
bool only_adds_stages(const stage::PendingApproval& pending) {
  const auto before = ledger::approved_plan(pending.task, pending.task.load().approved()).stages;
  const auto& after = pending.snapshot.plan.stages;
  return before.size() < after.size() && std::equal(
                                             before.begin(), before.end(), after.begin(),
                                             [](auto& one, auto& other) {
                                               return one.id == other.id &&
                                                      trim(one.text) == trim(other.text);
                                             });
}

void show_approval(User& user, const stage::PendingApproval& pending, Showing showing) {
  const bool shows_stages = showing != Showing::commands;
  user.tell(join(pending.warnings, "\n"));
  if (!pending.difference.empty() && !(shows_stages && only_adds_stages(pending))) {
    user.tell("Since the last approval:\n" + pending.difference);
  }
  user.tell(fmt::format(
      "Task {}, based on {}, will run these commands:\n{}", pending.task.key().text(),
      git::abbreviated(pending.row.base),
      command_list(pending.snapshot.plan, shows_stages ? stages_to_describe(pending) : Strings())));
  if (const auto level = pending.row.proof; level >= plan::ProofLevel::guard) {
    user.tell(
        fmt::format("Proof is at '{}', so the checks also run on the old code and on mutants.",
                    plan::proof_level_names[level]));
  }
  if (pending.snapshot.plan.needs_network) {
    user.tell("The checks may use the network, even where okstra.sandbox is 'confine'.");
  }
  if (const auto copies = stage::copies_to_approve(pending); !copies.empty()) {
    user.tell(fmt::format("Each worktree gets a copy of the ignored {}, which workers can read.",
                          quoted_list(copies, copies.size())));
  }
  for (const auto& proposal : pending.proposals) {
    user.tell("note: " + proposal);
  }
  user.tell(join(contract_change_lines(pending), "\n"));
  if (!pending.changes.empty() && !pending.request.keep_done) {
    user.tell("hint: if the work that is done still answers to the new words, add --keep-done");
  }
}

std::optional<std::string> ask_for_yes(User& user, Showing showing) {
  if (!user.can_answer()) {
    auto error = decision("the plan needs a person's yes, and there is no terminal to ask on")
                     .hint("read the commands above, then repeat this with --yes");
    if (showing == Showing::revisable) {
      error.hints.emplace_back("or say what to change: repeat this with --revise \"...\"");
    }
    throw std::move(error);
  }
  if (showing != Showing::revisable && user.confirm("Approve?")) {
    return std::nullopt;
  }
  while (showing == Showing::revisable) {
    auto reply = user.ask("Approve? [y/N, or say what to change]", "").value_or("");
    switch (classify_reply(reply)) {
      case ApprovalReply::yes:
        return std::nullopt;
      case ApprovalReply::change:
        return reply;
      case ApprovalReply::no:
        throw refusal("the plan was not approved");
      case ApprovalReply::unclear:
        user.tell("answer y or n, or say in a few words what to change");
    }
  }
  throw refusal("the plan was not approved");
}

stage::PendingApproval teams_approval(Workspace& workspace, const ApproveRequest& request) {
  if (request.key.empty()) {
    throw misuse("approve needs the plan's FILE")
        .hint("or, for a plan that a team has approved: git okstra approve --task GROUP/ID");
  }
  for (const auto& [flag, is_given] : {std::pair{"--base-ref", !request.base_ref.empty()},
                                       {"--post", !request.added_commands.post.empty()},
                                       {"--setup", !request.added_commands.setup.empty()},
                                       {"--keep-done", request.keep_done}}) {
    if (is_given) {
      throw misuse("'{}' changes the approval, so it needs the plan's FILE", flag);
    }
  }
  return stage::recorded_approval(workspace,
                                  {workspace.location().common_dir, request.key.resolve("", "")});
}

}  // namespace

Strings contract_change_lines(const stage::PendingApproval& pending) {
  return mapped(pending.changes, [&](const stage::ContractChange& change) {
    return pending.request.keep_done
               ? fmt::format("warning: {} stays done, though {}", change.label, change.reason())
               : fmt::format("{} was done, and opens again: {}", change.label, change.reason());
  });
}

ApprovalReply classify_reply(std::string_view reply) {
  constexpr std::size_t shortest_change = 7;
  const auto word = ascii_lower(trim(reply));
  if (word == "y" || word == "yes") {
    return ApprovalReply::yes;
  }
  if (word.empty() || word == "n" || word == "no") {
    return ApprovalReply::no;
  }
  return display_width(word) < shortest_change ? ApprovalReply::unclear : ApprovalReply::change;
}

std::optional<std::string> seek_consent(Context& context, const stage::PendingApproval& pending,
                                        const ApproveRequest& request, Showing showing) {
  auto& workspace = context.workspace();
  auto& user = context.user();
  auto session = context.session(pending.task);
  for (const auto& id : pending.is_recorded ? Strings() : pending.row.left) {
    stage::check_can_discard(session, id);
  }
  const auto dead_references = prompts::check_references(workspace, pending);
  if (pending.is_recorded && ledger::has_consent(pending.task, pending.row.snapshot)) {
    return std::nullopt;
  }
  show_approval(user, pending, showing);
  user.tell(join(dead_references, "\n"));
  user.warn_of(stage::command_warnings(workspace, pending));
  return request.yes ? std::nullopt : ask_for_yes(user, showing);
}

stage::PendingApproval record_with_consent(Context& context, const stage::PendingApproval& pending,
                                           const ApproveRequest& request) {
  auto& workspace = context.workspace();
  auto& user = context.user();
  auto session = context.session(pending.task);
  if (request.try_first) {
    user.warn_of(stage::try_environment(workspace, pending));
    user.tell("the setup and the suite pass on the base");
  }
  auto recorded = stage::record_approval(workspace, pending);
  ledger::record_consent(pending.task, pending.row.snapshot);
  stage::discard_former_stages(session);
  const auto announced = contract_change_lines(pending);
  for (const auto& line : contract_change_lines(recorded)) {
    if (!contains(announced, line)) {
      user.tell(line);  // It was finished while the question stood.
    }
  }
  return recorded;
}

stage::PendingApproval approve_with_consent(Context& context, const stage::PendingApproval& pending,
                                            const ApproveRequest& request) {
  seek_consent(context, pending, request, Showing::commands);
  return record_with_consent(context, pending, request);
}

stage::PendingApproval approve_plan(Context& context, const ApproveRequest& request) {
  auto& workspace = context.workspace();
  context.warn_of_settings();
  auto recorded =
      approve_with_consent(context,
                           request.file.empty() ? teams_approval(workspace, request)
                                                : stage::prepare_approval(workspace, request),
                           request);
  auto session = context.session(recorded.task);
  stage::refresh_contexts(session);
  return recorded;
}

}  // namespace okstra::app
