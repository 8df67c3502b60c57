#include "cli/commands.hpp"

#include "cli/page_watch.hpp"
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
                          request->output, "FILE"},
                         {"--watch", "Keep the page current, until Ctrl-C"}},
          .run = [request](const Call& call) {
            return call.given.contains("--watch")
                       ? watch_page(call, *request)
                       : view::print(call.out, app::choose_page(call.context, *request));
          }};
}

}  // namespace okstra::cli
