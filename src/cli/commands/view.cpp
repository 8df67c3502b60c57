#include "cli/commands.hpp"

#include "view/html/page.hpp"

namespace okstra::cli {

Command view_command() {
  const auto request = std::make_shared<app::PageRequest>();
  return {.summary = "Write one HTML page that shows a task or a report",
          .example = "git okstra view api/limit -o limit.html",
          .parameters = {{"SUBJECT", "A task's GROUP/ID or a report file; by default, the task",
                          request->subject},
                         task_option(request->task),
                         {"-o,--output", "Write the page here; - is standard output",
                          request->output, "FILE"}},
          .run = [request](const Call& call) {
            return view::print(call.out, app::choose_page(call.context, *request));
          }};
}

}  // namespace okstra::cli
