#include "stage/verify.hpp"
#include "cli/commands.hpp"
#include "cli/outcome.hpp"
#include "cli/session.hpp"
#include "run/audit.hpp"
#include "run/record.hpp"

namespace okstra::cli {
namespace {

Exit verify(const Arguments& arguments) {
  auto session = open_session(arguments);
  session.share();
  if (session.is_shared()) {
    write_record(session.task);  // The audit reads the task folder, which lacks others' reviews.
  }
  return announce_verification(session, verify_result(session, audit_reviews), arguments);
}

}  // namespace

Command verify_command() {
  return {.name = "verify",
          .summary = "Run every check on the result, and audit its reviews",
          .example = "git okstra verify",
          .parameters = {task_option(), json_flag()},
          .run = verify};
}

}  // namespace okstra::cli
