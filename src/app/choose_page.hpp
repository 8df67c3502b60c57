#pragma once

#include "app/page_changes.hpp"
#include "app/status.hpp"

namespace okstra::app {

struct PageRequest {
  std::string subject;  ///< A task's key or a report's file.
  std::string task;
  Path output;
};

/// What a page is to show, and where it goes.
struct PageSubject {
  std::optional<TaskStatus> task;      ///< Or else it is the report.
  std::optional<ledger::Proof> proof;  ///< Of the task's result.
  std::vector<PageChange> changes;
  Path report;
  Path output;       ///< "-" for the answer itself.
  Path okstra_root;  ///< With the project's templates; empty outside a repository.
};

PageSubject choose_page(Context& context, const PageRequest& request);

}  // namespace okstra::app
