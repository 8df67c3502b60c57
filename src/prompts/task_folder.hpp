#pragma once

#include <string_view>
#include <vector>

#include "ledger/task.hpp"
#include "text/value.hpp"
#include "util/descriptor.hpp"

namespace okstra::prompts {

inline constexpr std::string_view implementation_type = "implementation";
inline constexpr std::string_view report_name = "final-report.md";

/// Whether a task type works on an approved plan, so that its brief may be any file, or none.
bool follows_a_plan(std::string_view type);

/// Whether a task type takes nothing but a brief with `scope: codebase`.
bool scans_the_codebase(std::string_view type);

/// The folders `runs/<type>/<seq>` of a task folder, oldest first.
std::vector<Path> run_directories(const Path& task_dir, std::string_view type);

/// Where the next run goes. It is not made.
Path next_run_directory(const Path& task_dir, std::string_view type);

/// The report of the last run of the type that has one.
std::optional<Path> last_report(const Path& task_dir, std::string_view type);

/// The last report of each task type that has one, in the order of the lifecycle.
std::vector<Path> last_reports(const Path& task_dir);

/// A task folder's `task-manifest.json`; empty if there is none, and an error if it is malformed.
Value read_manifest(const Path& task_dir);

/// Sets these keys, and keeps all others.
void update_manifest(const Task& task, const Path& task_dir, const Value::Map& changes);

/// Writes the report of a new run, unless the latest says the same, and returns its path.
Path write_report(const Path& task_dir, std::string_view type, const std::string& text);

// What okstra writes to a task folder stays out of `git status`. Whatever was committed, git
// goes on tracking.

/// Hides all but the reports and what they are checked against. A `.gitignore` that a person has
/// put there is left alone.
void hide_generated_files(const Path& task_dir);

/// The same for each task that has a folder, so that finished tasks get today's rules too. A task
/// that cannot be read is passed over.
void hide_files_of_all_tasks(const Path& common_dir);

/// Deletes those that hide_generated_files() hides outside `runs/`, other than any that git tracks.
void remove_generated_files(const Git& origin, const Path& task_dir);

/// The folders of the runs whose files nobody has committed or staged, from the top of `origin`.
Strings uncommitted_runs(const Git& origin, const Path& task_dir);

void hide_run(const Path& folder);

}  // namespace okstra::prompts
