#include "stage/flakes.hpp"

#include "checks/commit_checks.hpp"
#include "git/merge.hpp"
#include "ledger/row_fields.hpp"
#include "text/stored_fields.hpp"
#include "util/regex.hpp"

namespace okstra::stage {
namespace {

/// 124 is how timeout(1) ends; the others are the shell's for a program that it cannot start.
constexpr std::array codes_of_no_verdict{124, 126, 127};

std::string flaky_subject(const ledger::Flaked& flake) {
  return flake.stage.empty() ? "the suite" : "a check of stage " + flake.stage;
}

std::string flake_warning(const ledger::Flaked& flake) {
  return fmt::format("{} is flaky: it failed once, and then passed on the same tree: {}",
                     flaky_subject(flake), flake.command);
}

Path failed_suite_note(const Task& task) {
  return task.state_dir() / "failed-suite.json";
}

}  // namespace

bool has_irreversible_commands(const TaskState& state, const std::string& stage) {
  const auto& own = state.stage(stage);
  const bool is_fix = state.progress(stage).fix || state.progress(stage).is_task_fix();
  return own.irreversible ||
         (is_fix && std::ranges::any_of(state.plan.stages, [&](const Stage& other) {
            return other.irreversible &&
                   std::ranges::find_first_of(own.post, other.post) != own.post.end();
          }));
}

std::optional<ledger::Flaked> possible_flake(const TaskState& state, const std::string& stage,
                                             const Oid& tree, const Error& failure) {
  static const Regex verdict(R"((?s)^the (?:post command|suite) exited with (\d+): (.*)$)");
  const auto found = verdict.find(failure.message);
  if (!found || (!stage.empty() && has_irreversible_commands(state, stage))) {
    return std::nullopt;
  }
  const auto exit_code = static_cast<int>(parse_integer(found->at(1)).value_or(0));
  if (contains(codes_of_no_verdict, exit_code)) {
    return std::nullopt;
  }
  return ledger::Flaked{stage, found->at(2), tree, exit_code};
}

void announce_second_run(Session& session, const ledger::Flaked& flake) {
  session.user->tell(flaky_subject(flake) + " has failed, and runs once more in a fresh checkout");
}

std::optional<std::vector<ledger::CommandRun>> run_stage_again(Session& session,
                                                               const TaskState& state,
                                                               const ledger::Flaked& flake) {
  announce_second_run(session, flake);
  const auto& stage = state.stage(flake.stage);
  std::vector<ledger::CommandRun> runs;
  try {
    const auto head = session.workspace.branch_tip(state.progress(stage.id).start.branch);
    const auto commit = git::commit_tree(session.workspace.git(), flake.tree, {head},
                                         "Run the checks again", git::Authorship::scratch);
    checks::CommitChecks checks(session.workspace, session.task, state.plan, "again-" + stage.id,
                                commit, session.author);
    session.documents.context(session.task, state, stage, checks.checkout().path());
    checks.run_setup();
    runs = checks.run_stage(stage);
  } catch (const Error&) {
    return std::nullopt;  // The first failure stands.
  }
  session.record(flake);
  session.user->warn(flake_warning(flake));
  return runs;
}

void note_failed_suite(const Task& task, const ledger::Flaked& flake) {
  write_file(failed_suite_note(task), text::to_stored(flake));
}

std::optional<ledger::Flaked> take_failed_suite(const Task& task, const Oid& tree) {
  const auto file = failed_suite_note(task);
  const auto note = read_if_present(file);
  if (!note) {
    return std::nullopt;
  }
  fs::remove(file);
  auto flake = text::from_stored<ledger::Flaked>(*note, file.native());
  return flake.tree == tree ? std::optional(std::move(flake)) : std::nullopt;
}

Strings flake_warnings(const TaskState& state, const Strings& stages) {
  Strings warnings;
  for (const auto* flake : state.all<ledger::Flaked>(state.abandoned_at)) {
    if (flake->stage.empty() ||
        (state.find(flake->stage) != nullptr && contains(stages, state.root_of(flake->stage)))) {
      append_new(warnings, {flake_warning(*flake)});
    }
  }
  return warnings;
}

}  // namespace okstra::stage
