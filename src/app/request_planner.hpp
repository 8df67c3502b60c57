#pragma once

#include "app/request_text.hpp"

namespace okstra::app {

/// Makes the plan that `do` puts before the user. What the task has already is not asked for again,
/// so that the same command resumes.
class RequestPlanner {
 public:
  /// Refuses if nobody could do the work. A task with an approved plan is continued.
  RequestPlanner(Context& context, Session& session, const DoRequest& request, RequestText asked);

  /// The file to approve.
  Path plan();
  /// The same, after planning again with what the user wants changed.
  Path revised(const std::string& change);

 private:
  /// What a planning was asked besides the brief. It is kept in the state directory.
  struct Order {
    std::string follow_up;
    Strings revisions;
    std::string stale_report;  ///< The latest one from before this was asked.
  };

  Path quick_plan();
  Path planned(const Order& order);
  Path continued_with(const std::string& addition);
  /// What the user has edited there stays, for as long as the text to write is the same.
  void write_plan(const Path& file, const std::string& text) const;
  analysis::LatestReport run_planning(const Order& order);

  [[nodiscard]] Order current_order() const;
  [[nodiscard]] std::string latest_report_name() const;
  [[nodiscard]] std::string directive_for(const Order& order) const;

  Context& context_;
  Session& session_;
  const DoRequest& request_;
  RequestText asked_;
  TaskState state_;
  analysis::AnalysisOptions options_;
};

/// Whether that is the last change that the task's planner was asked for.
bool was_revised_with(const Task& task, const std::string& change);

/// Where code writes the task's plan. One that continues a plan of N stages has N + 1 in its name.
Path written_plan_file(const Workspace& workspace, const TaskKey& key, std::size_t stages_before);

/// Whether the file is a planning's report, or one of those.
bool is_plan_of_request(const Path& file, const TaskKey& key);

}  // namespace okstra::app
