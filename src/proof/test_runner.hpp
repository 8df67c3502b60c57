#pragma once

#include "checks/command_env.hpp"
#include "proof/change.hpp"
#include "proof/test_report.hpp"

namespace okstra::proof {

struct CommandResult {
  std::string command;
  ProcessResult process;  ///< Its output has no control codes, and no path of the checkout.
  TestReport report;

  [[nodiscard]] bool passed() const { return process.ok() && !report.has_failure; }
};

/// One run of all the commands.
struct TestRun {
  std::vector<CommandResult> results;

  [[nodiscard]] bool passed() const;
  /// The first that was stopped, for its time or its output.
  [[nodiscard]] const CommandResult* stopped() const;
  [[nodiscard]] TestReport report() const;
  [[nodiscard]] std::string output() const;
  [[nodiscard]] std::chrono::milliseconds duration() const;
};

/// Runs commands on variants of a change, all in one checkout of its head. A run meets nothing
/// of the one before, but the folders of build tools that know when a file has changed.
class TestRunner {
 public:
  /// The checkout and the change have to outlive it.
  TestRunner(const Git& checkout, checks::CommandEnv env, const Change& change);

  /// Comes before the first run. What it makes stays for all of them.
  ProcessResult set_up(const std::string& command, const Variant& variant = {});

  TestRun run(const Variant& variant, const Strings& commands,
              std::optional<std::chrono::milliseconds> limit = {});

  /// Puts the head's files back.
  void restore() { put({}); }

  [[nodiscard]] int runs() const { return runs_; }

 private:
  ProcessResult execute(const std::string& command, std::chrono::milliseconds limit,
                        sandbox::Purpose purpose = sandbox::Purpose::check);
  /// Each file or whole folder that git does not track, and that is no part of the change.
  [[nodiscard]] Strings find_new_files() const;
  [[nodiscard]] bool is_changed(const std::string& path) const;
  [[nodiscard]] std::vector<fs::file_time_type> times_of_other_files() const;
  [[nodiscard]] std::optional<TestReport> junit_reports(const CommandResult& result,
                                                        fs::file_time_type started) const;
  void put(const Variant& variant);

  const Git& checkout_;
  checks::CommandEnv env_;
  const Change& change_;
  Oid head_;
  Strings made_by_setup_;
  Strings made_by_run_;
  std::vector<Path> other_files_;          ///< The tracked ones outside the change.
  std::vector<fs::file_time_type> times_;  ///< Theirs, as the head has them.
  bool has_run_ = false;                   ///< Since those were last looked at.
  int runs_ = 0;
};

}  // namespace okstra::proof
