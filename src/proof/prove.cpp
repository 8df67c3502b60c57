#include "proof/prove.hpp"

#include <csignal>

#include "checks/foreign_code.hpp"
#include "checks/no_tests.hpp"
#include "git/refs.hpp"
#include "hooks/install.hpp"
#include "proof/acceptance.hpp"
#include "proof/kept.hpp"
#include "util/regex.hpp"

namespace okstra::proof {
namespace {

using ledger::Answer;
using namespace std::chrono_literals;

constexpr std::size_t lines_shown = 20;
/// Leaves only the limit that every command has.
constexpr auto no_limit = std::chrono::milliseconds::max();

Error cannot_prove(std::string_view kind, const std::string& command, const ProcessResult& result) {
  auto error = misuse("nothing is proved: the {} {}: {}", kind, result.describe(), command)
                   .blaming(ErrorKind::environment)
                   .with_details(last_lines(result.out, lines_shown));
  if (result.ending == Ending::timed_out) {
    error.hints.emplace_back(
        "allow more seconds with --budget, or: git config okstra.commandTimeout N");
  } else if (result.ending == Ending::exited) {
    error.hints.emplace_back(
        "it runs in a fresh checkout: install what it needs in the setup, or list it in "
        ".worktreeinclude");
  }
  return error;
}

bool could_not_start(const CommandResult& result) {
  static const Regex no_runner(
      R"((?m)^\S*python[\d.]*: No module named |^npm (ERR!|error) Missing script)");
  const int code = result.process.exit_code;
  return !result.report.is_known && code != 0 &&
         (code == 126 || code == 127 || code == 128 + SIGKILL ||
          no_runner.occurs_in(result.process.out));
}

ledger::Question judge_green(const TestRun& run) {
  const auto report = run.report();
  if (const auto failed = std::ranges::find(run.results, false, &CommandResult::passed);
      failed != run.results.end()) {
    const auto names = failed->report.names(Outcome::failed);
    const auto what = names.empty() ? "a failure" : quoted_list(names, 3) + " as failed";
    if (failed->process.ok()) {
      return {Answer::no, "the command exits with 0, but reports " + what};
    }
    return {Answer::no, names.empty()
                            ? "the command " + failed->process.describe()
                            : quoted_list(names, 3) + (names.size() == 1 ? " fails" : " fail")};
  }
  if (report.passed == 0 && (report.has_summary || checks::says_no_test_ran(run.output()))) {
    return {Answer::no, "the command passes, but no test ran"};
  }
  return {Answer::yes, report.passed > 0 ? tests_that(static_cast<std::size_t>(report.passed), "",
                                                      "pass", "passes")
                                         : "the command passes"};
}

/// `setup_failure` is that of a guessed setup, which is to blame if the tests fail after it.
void ask_green(Experiment& experiment, EventSink& story,
               const std::optional<Error>& setup_failure) {
  const auto& request = experiment.request;
  auto& run = experiment.green;
  run = experiment.runner.run({}, request.commands);
  for (int attempt = 0; attempt < 2 && !run.passed(); ++attempt) {
    for (const auto& result : run.results) {
      if (result.process.ending != Ending::exited || could_not_start(result)) {
        throw setup_failure.value_or(cannot_prove("test command", result.command, result.process));
      }
    }
    run = attempt == 0 ? experiment.repeat(run, {}, no_limit) : run;
  }
  if (!run.passed() && setup_failure) {
    throw Error(*setup_failure);
  }
  experiment.proof.green = judge_green(run);
  if (experiment.proof.green.answer == Answer::no) {
    story.emit(events::CheckOutput{last_lines(run.output(), lines_shown)});
  }
}

std::optional<Error> set_up(Experiment& experiment) {
  const auto& request = experiment.request;
  const auto result = experiment.runner.set_up(request.is_set_up ? "" : request.setup);
  if (!request.setup.empty()) {
    hooks::restore_hooks(experiment.checkout);
  }
  if (result.ok()) {
    return std::nullopt;
  }
  auto failure = cannot_prove("setup command", request.setup, result);
  failure.hints.assign(request.is_setup_guessed ? 1 : 0,
                       "name another with --setup, or: git config okstra.testSetup COMMAND");
  if (!request.is_setup_guessed) {
    throw std::move(failure);
  }
  return failure;
}

void warn_of_idle_acceptances(const Experiment& experiment) {
  auto& proof = experiment.proof;
  const bool is_weakened = verdict_of(proof) == ledger::ProofVerdict::weakened;
  for (const auto& one : experiment.request.accepted) {
    const bool names_test =
        std::ranges::any_of(proof.broken, [&](auto& test) { return covers(one, test); });
    const bool names_change = std::ranges::any_of(
        experiment.change, [&](auto& file) { return covers_path(one, file.path); });
    if (!names_test && !names_change && (is_weakened || contains(one.subject, '/'))) {
      proof.warnings.push_back(
          fmt::format("'{}' is accepted, but is no changed file and no broken test", one.subject));
    }
  }
}

void ask_after_green(Experiment& experiment) {
  auto& proof = experiment.proof;
  const auto has_time = [&] {
    return experiment.since_start.elapsed() < experiment.request.budget;
  };
  const auto is_settled = [&] {
    return proof.green.answer == Answer::no ||
           verdict_of(proof) == ledger::ProofVerdict::weakened ||
           proof.kept.answer == Answer::unknown;
  };
  KeptQuestion kept(experiment);
  kept.ask();
  const int runs_to_kept = experiment.runner.runs();
  const bool was_settled = is_settled();
  if (!proof.changes_code) {
    proof.red.detail = proof.noticed.detail = "no code changed";
    return;
  }
  if (!is_settled() || has_time()) {
    ask_red(experiment);
    kept.look_for_vanished_tests();
  }
  if (proof.red.answer == Answer::yes && (!is_settled() || has_time())) {
    ask_noticed(experiment);
  }
  proof.runs_to_verdict = was_settled ? runs_to_kept : proof.runs_to_verdict;
}

}  // namespace

std::chrono::milliseconds Experiment::patient_limit() const {
  return green.results.empty() ? no_limit : 10 * green.duration() + 60s;
}

std::chrono::milliseconds Experiment::mutant_limit() const {
  return 3 * green.duration() + 3s;
}

TestRun Experiment::repeat(const TestRun& failed, const Variant& variant,
                           std::chrono::milliseconds limit) {
  auto again = runner.run(variant, mapped(failed.results, &CommandResult::command), limit);
  const auto first = failed.report().names(Outcome::failed);
  const auto second = again.report().names(Outcome::failed);
  if (again.passed() || first != second) {
    has_met_flake = true;
    const auto flaky = filtered(first, [&](const auto& name) { return !contains(second, name); });
    append_new(proof.warnings,
               {fmt::format("{} failed once and then passed, so that failure is no evidence",
                            flaky.empty() ? "the command" : quoted_list(flaky, 3))});
  }
  return again;
}

ledger::Proof prove(Workspace& workspace, EventSink& story, const Git& checkout,
                    checks::CommandEnv env, const ProofRequest& request) {
  const Stopwatch since_start;
  const auto change = read_change(workspace, checkout, request);
  ledger::Proof proof{.base = request.base,
                      .tree = workspace.commit(git::head_commit(checkout)).tree,
                      .commands = request.commands,
                      .changes_code = std::ranges::any_of(change, &ChangedFile::changes_code)};
  const auto variables = env.variables;
  TestRunner runner(checkout, std::move(env), change);
  Experiment experiment{request, checkout, change, runner, proof, since_start};
  ask_green(experiment, story, set_up(experiment));
  const auto foreign_code = [&] {
    return checks::foreign_code_warnings(workspace, checkout, variables, request.commands);
  };
  experiment.may_load_other_code = [&] { return !foreign_code().empty(); };
  experiment.may_see_other_code =
      std::ranges::any_of(change, [](auto& file) { return !file.before && !file.after; });
  if (proof.green.answer == Answer::yes) {
    ask_after_green(experiment);
    warn_of_idle_acceptances(experiment);
  }
  // Tests that notice a mutant have loaded this checkout's code.
  if (proof.noticed.answer != Answer::yes) {
    append(proof.warnings, foreign_code());
  }
  proof.runs = runner.runs();
  proof.runs_to_verdict = proof.runs_to_verdict > 0 ? proof.runs_to_verdict : proof.runs;
  return proof;
}

ledger::Proof prove_kept(Workspace& workspace, const Git& checkout, checks::CommandEnv env,
                         const ProofRequest& request) {
  const auto change = read_change(workspace, checkout, request);
  ledger::Proof proof{.base = request.base, .commands = request.commands};
  TestRunner runner(checkout, std::move(env), change);
  Experiment experiment{request, checkout, change, runner, proof};
  runner.set_up("");
  KeptQuestion(experiment).ask();
  runner.restore();
  return proof;
}

}  // namespace okstra::proof
