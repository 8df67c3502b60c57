#include "cli/commands.hpp"

namespace okstra::cli {

Command stage_command() {
  return {.summary = "Work on one stage of a plan by hand",
          .example = "git okstra stage done -m \"Add a token bucket\""};
}

Command stage_start_command() {
  const auto request = std::make_shared<app::StageRequest>();
  return {.summary = "Reserve a stage, make its worktree and print its path",
          .example = "cd \"$(git okstra stage start)\"",
          .parameters = {{"STAGE", "The stage, or auto (the default) for the first that is ready",
                          request->stage},
                         task_option(request->task),
                         json_flag()},
          .run = calling(app::start_stage, request)};
}

Command stage_fix_command() {
  const auto request = std::make_shared<app::FixStageRequest>();
  return {
      .summary = "Start a fix stage for a done stage, and print its worktree's path",
      .example = "cd \"$(git okstra stage fix 2)\"",
      .parameters = {stage_argument(request->stage),
                     {"--merge", "Put the conflict between done stages in place, to be resolved",
                      request->merge},
                     {"--reason", "What is to be fixed", request->reason, "TEXT"},
                     task_option(request->task),
                     json_flag()},
      .run = calling(app::fix_stage, request)};
}

Command stage_test_command() {
  const auto request = std::make_shared<app::StageRequest>();
  return {.summary = "Run a stage's post commands, and earn a receipt for its tree",
          .example = "git okstra stage test",
          .parameters = {stage_argument(request->stage), task_option(request->task), json_flag()},
          .run = calling(app::test_stage, request)};
}

Command stage_done_command() {
  const auto request = std::make_shared<app::FinishStageRequest>();
  return {.summary = "Check a stage's commits, write its carry and finish it",
          .example = "cd \"$(git okstra stage done -m \"Add a token bucket\" --next)\"",
          .parameters = {stage_argument(request->stage),
                         {"-m,--message", "Test and commit the work first",
                          paragraphs(request->options.message), "MSG"},
                         {"--identifier", "A name that later stages will use",
                          request->options.identifiers, "NAME"},
                         {"--note", "Something that later stages must know", request->options.notes,
                          "TEXT"},
                         {"--allow-empty", "Finish although nothing changed",
                          request->options.empty_reason, "REASON"},
                         {"--accept-tests", "Finish although old tests break",
                          request->options.proof.accept_tests, "REASON"},
                         {"--next", "Then start the next stage, or verify; print where to go on",
                          request->go_on},
                         {"--verify", "Then integrate, and verify the result", request->verify},
                         task_option(request->task),
                         json_flag()},
          .run = calling(app::finish_stage, request)};
}

Command stage_release_command() {
  const auto request = std::make_shared<app::ReleaseStageRequest>();
  return {.summary = "Give a stage up, and keep its work",
          .example = "git okstra stage release 2",
          .parameters = {stage_argument(request->stage),
                         {"--force", "Release a stage that another clone holds", request->force},
                         task_option(request->task),
                         json_flag()},
          .run = calling(app::release_stage, request)};
}

Command stage_widen_command() {
  const auto request = std::make_shared<app::WidenStageRequest>();
  return {
      .summary = "Add files to a stage's scope",
      .example = "git okstra stage widen 2 src/db/pool.c --reason \"it holds the counter\"",
      .parameters = {{.names = "PATH",
                      .help = "The stage, outside its worktree; then files, directories or globs",
                      .target = request->words,
                      .repeats = true,
                      .required = true},
                     {"--reason", "Why, for the log (required)", request->reason, "TEXT"},
                     task_option(request->task),
                     json_flag()},
      .run = calling(app::widen_stage, request)};
}

Command stage_path_command() {
  const auto request = std::make_shared<app::StageRequest>();
  return {.summary = "Print the path of a stage's worktree",
          .example = "cd \"$(git okstra stage path 2)\"",
          .parameters = {stage_argument(request->stage), task_option(request->task), json_flag()},
          .run = calling(app::find_stage_path, request)};
}

}  // namespace okstra::cli
