#pragma once

#include "app/choose_page.hpp"
#include "text/markdown.hpp"
#include "text/value.hpp"
#include "util/descriptor.hpp"
#include "util/user.hpp"
#include "view/printer.hpp"
#include "view/status.hpp"

namespace okstra::view {

Exit print(Printer& out, const app::PageSubject& result);

/// All that it takes to write a page, with no further look at the task.
struct GatheredPage {
  Value data;
  Path okstra_root;
  Path file;  ///< Absolute.
};

GatheredPage gather_page(const app::PageSubject& subject, EventSink& user);

/// A watched page reloads itself.
enum class Watched { no, yes };

/// Refuses to replace anything but a page that it wrote.
void write_page(const GatheredPage& page, Watched watched);

// templates/view/script/types.js describes what these return.

/// All that the page of a report shows. An error if the file is no report.
Value report_page_data(const Path& file);

Value report_entry(const Document& report, const std::string& name);

/// Null unless the report has some.
Value candidates_data(const Document& report);

/// The open items, and the run that takes their answers. `type` and `task` may be empty.
Value questions_data(const Document& report, const std::string& type, const std::string& task);

/// All that the page of a task shows.
Value task_page_data(const app::PageSubject& subject, EventSink& user);

/// Each stage with its files, receipts, carry and reviews.
/// The user is warned of a file that cannot be read, and a carry or a review says so itself.
Value stages_data(const app::TaskStatus& status, EventSink& user);

/// The lines of a file that is too large for a page are left out.
Value changes_data(const Task& task, const std::vector<app::PageChange>& changes);

}  // namespace okstra::view
