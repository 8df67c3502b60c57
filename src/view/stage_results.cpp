#include "proof/description.hpp"
#include "view/events.hpp"
#include "view/results.hpp"

namespace okstra::view {
namespace {

Value changes_as_json(const stage::PendingApproval& pending, const Strings& stages) {
  const auto changes =
      filtered(pending.changes, [&](const auto& one) { return contains(stages, one.stage); });
  return Value::list(changes, [](const stage::ContractChange& change) {
    return Value::object({{"stage", change.stage}, {"changed", change.parts}});
  });
}

Value leftover_as_json(const stage::Leftover& item) {
  return Value::object({{"kind", item.kind},
                        {"name", item.name},
                        {"kept", !item.kept_because.empty()},
                        {"reason", text_or_null(item.kept_because)}});
}

Exit answer_and_name_next(Printer& out, Value::Map members, std::string_view text,
                          const app::NextStep& next, Exit exit = Exit::done) {
  out.answer_either(std::move(members), text);
  if (!out.is_json()) {
    out.tell_next(next);
  }
  return exit;
}

void tell_of_start(Printer& out, const app::StartedStage& started) {
  out.tell(fmt::format("started {}; its contract is in {}", started.label, checks::context_file));
}

Value::Map start_as_json(const app::StartedStage& started) {
  return {{"task", started.task},
          {"stage", started.stage},
          {"branch", started.branch},
          {"worktree", started.worktree.native()}};
}

Value::Map finish_as_json(const app::FinishedStage& finished) {
  const auto& carry = finished.carry;
  return {{"stage", carry.stage},
          {"head", carry.head},
          {"files", carry.files},
          {"carry_path", finished.carry_path.native()},
          {"proof", carry.proof ? Value::object(proof::as_json(*carry.proof)) : Value()}};
}

/// The text is the folder alone, for `cd "$(...)"`.
Exit print_with_destination(Printer& out, const app::FinishedStage& result) {
  const auto& started = result.started;
  if (started) {
    tell_of_start(out, *started);
  }
  Value verification;
  if (result.verification) {
    const auto& outcome = result.verification->outcome;
    tell_findings(out, outcome);
    out.tell(verdict_line(outcome));
    verification = Value::object({{"ok", outcome.passed},
                                  {"commit", outcome.commit},
                                  {"failures", outcome.failures},
                                  {"warnings", outcome.warnings}});
  }
  const bool is_well = !result.verification || result.verification->outcome.passed;
  Value::Map members{{"ok", is_well}};
  append(members, finish_as_json(result));
  append(members, {{"started", started ? Value::object(start_as_json(*started)) : Value()},
                   {"verification", verification},
                   {"directory", result.destination.native()}});
  return answer_and_name_next(out, std::move(members), result.destination.native(), result.next,
                              done_if(is_well));
}

}  // namespace

Exit print(Printer& out, const stage::PendingApproval& result, const app::NextStep& next) {
  const auto key = result.task.key().text();
  if (out.is_json()) {
    return out.answer_json({{"task", key},
                            {"snapshot", result.row.snapshot},
                            {"base", result.row.base},
                            {"reopened", changes_as_json(result, result.row.reopened)},
                            {"kept_done", changes_as_json(result, result.row.kept_done)}});
  }
  out.answer(fmt::format("{} is {}approved: {}", key, result.is_recorded ? "already " : "",
                         counted(result.snapshot.plan.stages.size(), "stage")));
  if (next.action == app::Action::start_stage) {
    out.tell("to have workers do it: " + command_line({app::Action::run, key}));
  }
  out.tell_next(next);
  return Exit::done;
}

Exit print(Printer& out, const app::StartedStage& result) {
  tell_of_start(out, result);
  // The path is alone in the text, for `cd "$(...)"`.
  // Scripts take the last line for the path, also where they have joined the two streams.
  if (!out.is_json()) {
    out.tell_next(result.next);
  }
  return out.answer_either(start_as_json(result), result.worktree.native());
}

Exit print(Printer& out, const app::StageWorktree& result) {
  return out.answer_either({{"stage", result.stage}, {"worktree", result.worktree.native()}},
                           result.worktree.native());
}

Exit print(Printer& out, const app::TestedStage& result) {
  const auto& receipt = result.receipt;
  return answer_and_name_next(
      out, {{"ok", true}, {"stage", receipt.stage}, {"tree", receipt.tree}},
      fmt::format("{} has a receipt for tree {}: {} passed", result.label,
                  git::abbreviated(receipt.tree), counted(receipt.validation.size(), "command")),
      result.next);
}

Exit print(Printer& out, const app::FinishedStage& result) {
  if (!result.destination.empty()) {
    return print_with_destination(out, result);
  }
  auto members = finish_as_json(result);
  if (result.verification) {
    out.add_to_json(std::move(members));
    return print(out, *result.verification);
  }
  members.emplace(members.begin(), "ok", true);
  const auto& carry = result.carry;
  return answer_and_name_next(
      out, std::move(members),
      event_text(events::StageDone{result.label, carry.files.size(), git::abbreviated(carry.head),
                                   proof::verdict_word(carry.proof)}),
      result.next);
}

Exit print(Printer& out, const app::ReleasedStage& result) {
  return answer_and_name_next(
      out, {{"ok", true}, {"stage", result.stage}},
      fmt::format("stage {} is released; the next start offers its work back", result.stage),
      result.next);
}

Exit print(Printer& out, const app::DroppedStages& result) {
  if (out.is_json()) {
    return out.answer_json({{"ok", true},
                            {"task", result.task},
                            {"dropped", result.dropped},
                            {"redone", result.redone},
                            {"next", text_or_null(command_line(result.next))}});
  }
  for (const auto& id : result.dropped) {
    out.answer(fmt::format("stage {} is dropped", id));
  }
  for (const auto& id : result.redone) {
    out.answer(fmt::format("stage {} is to be done anew", id));
  }
  out.tell_next(result.next);
  return Exit::done;
}

Exit print(Printer& out, const app::WidenedStage& result) {
  return answer_and_name_next(out, {{"ok", true}, {"stage", result.stage}, {"moves", result.moves}},
                              result.moves.empty()
                                  ? fmt::format("stage {} may change that already", result.stage)
                                  : join(result.moves, "\n"),
                              result.next);
}

Exit print(Printer& out, const app::Integration& result) {
  if (result.verification) {
    out.add_to_json({{"stages", result.stages}});
    return print(out, *result.verification);
  }
  if (out.is_json()) {
    return out.answer_json(
        {{"result_branch", result.branch}, {"commit", result.commit}, {"stages", result.stages}});
  }
  out.answer(fmt::format("{} is at {}, with {}", result.branch, git::abbreviated(result.commit),
                         counted(result.stages.size(), "done stage")));
  out.tell_next(result.next);
  return Exit::done;
}

Exit print(Printer& out, const app::Cleaned& result) {
  if (out.is_json()) {
    return out.answer_json(
        {{"dry_run", result.dry_run}, {"items", Value::list(result.leftovers, leftover_as_json)}});
  }
  for (const auto& item : result.leftovers) {
    out.answer(item.kept_because.empty()
                   ? fmt::format("{} {} {}", result.dry_run ? "would remove" : "removed", item.kind,
                                 item.name)
                   : fmt::format("kept {} {}: {}", item.kind, item.name, item.kept_because));
  }
  return out.answer(result.leftovers.empty() ? "nothing to clean" : "");
}

Exit print(Printer& out, const app::AbandonedTask& result) {
  if (out.is_json()) {
    const auto as_json = [](const ledger::Remnant& kept) {
      return Value::object(
          {{"what", kept.what}, {"ref", kept.ref()}, {"recover", kept.recovery()}});
    };
    return out.answer_json({{"ok", true},
                            {"task", result.task},
                            {"purged", result.is_purged},
                            {"kept", Value::list(result.kept, as_json)}});
  }
  out.answer(fmt::format("{} is {}{}", result.task, result.is_purged ? "purged" : "abandoned",
                         result.kept.empty() ? "" : "; to get back"));
  for (const auto& kept : result.kept) {
    out.answer(
        fmt::format("  {}{}:\n    {}", kept.what,
                    kept.branch.empty() ? ", over the files of the checkout that you are in" : "",
                    kept.recovery()));
  }
  return Exit::done;
}

Exit print(Printer& out, const app::Diff& result) {
  return out.answer_json({{"task", result.task},
                          {"stage", text_or_null(result.stage)},
                          {"from", result.own.from},
                          {"to", result.own.to},
                          {"running", result.own.running},
                          {"files", result.files},
                          {"patch", result.patch}});
}

}  // namespace okstra::view
