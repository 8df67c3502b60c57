#include "app/review_commands.hpp"

#include "app/by_hand.hpp"
#include "app/run_choices.hpp"
#include "app/run_task.hpp"
#include "review/audit.hpp"
#include "review/record.hpp"
#include "review/store.hpp"
#include "run/other_clones.hpp"
#include "run/run.hpp"
#include "text/encoding.hpp"
#include "text/json.hpp"
#include "util/unicode.hpp"

namespace okstra::app {
namespace {

Session session_of_review(Context& context, const std::string& key, std::string_view review) {
  auto tasks = ledger::all_tasks(context.git().location().common_dir);
  stage::forbid_to_workers(context.host(), "save a review");
  const auto fid = review::first_review_fid(review);
  std::erase_if(tasks, [&](const Task& task) { return task.key().id() != fid; });
  return context.session(key.empty() && tasks.size() == 1 ? tasks.front() : context.task(key));
}

std::vector<review::ReviewBlock> blocks_in(std::string_view review, const Task& task,
                                           const TaskState& state) {
  return review::parse_review_blocks(review,
                                     {.fid = task.key().id(), .stages = state.planned_ids()});
}

Value read_stop_event(std::string_view bytes) {
  constexpr auto source = "the hook's input";
  Diagnostics faults;
  const auto json = text::decode_verbatim(bytes, Reporter(source, faults));
  if (!json) {
    throw refusal("cannot read {}", source).with_details(text::format_diagnostics(faults));
  }
  auto stop = text::parse_json(*json, source);
  if (!stop.is_map()) {
    throw refusal("the hook's input is not the JSON object of a SubagentStop event");
  }
  return stop;
}

}  // namespace

ReviewsDone run_reviews(Context& context, const ReviewRequest& request) {
  auto session = context.session_of(request.task);
  context.ensure_gates();
  auto options = request.options;
  recall_choices(session, options);
  bool passed = false;
  drive(context, [&] { passed = run::review_plan(session, {options}); });
  return {passed, session.task.task_dir(session.task.load()) / "reviews",
          passed ? step_by_hand(session) : NextStep{Action::run, session.task.key().text()}};
}

Audited audit_reviews(Context& context, const AuditRequest& request) {
  const auto& folder = request.folder;
  if (folder.empty()) {
    auto session = context.session_of(request.task);
    run::fetch_reviews(session);
    if (request.restore) {
      review::restore_record(session);
    }
    return {review::audit_reviews(session, session.task.load())};
  }
  if (!request.task.empty() || request.restore) {
    throw misuse("'{}' needs a ledger, and a folder is audited without one",
                 request.task.empty() ? "--restore" : "--task")
        .hint("leave out '{}'", folder);
  }
  if (!fs::is_directory(folder)) {
    throw misuse("'{}' is not a folder", folder).hint("name a task folder, such as .specops/<FID>");
  }
  return {review::audit_folder(folder)};
}

SavedReview save_review(Context& context, const TaskRequest& request, const std::string& text) {
  auto session = session_of_review(context, request.task, text);
  session.share();
  const auto state = session.task.load();
  const auto blocks = blocks_in(text, session.task, state);
  return {session.task.key().text(), blocks,
          review::save_review(session, state, blocks,
                              {.reviewer = session.workspace.identity(),
                               .parallel = review::claims_parallel(blocks)})};
}

AgentStop save_review_from_hook(Context& context, const TaskRequest& request,
                                std::string_view event) {
  const auto stop = read_stop_event(event);
  const auto review = stop["last_assistant_message"].text();
  // An answer that is no review passes in silence, even if it is not text.
  if (!review::first_review_fid(printable(review))) {
    return AgentStop::allow;
  }
  const bool was_sent_back = stop["stop_hook_active"].flag();
  Context agents_context(context.host(), context.user(), stop["cwd"].text());
  auto session = session_of_review(agents_context, request.task, review);
  const auto state = session.task.load();
  std::vector<review::ReviewBlock> blocks;
  try {
    blocks = blocks_in(review, session.task, state);
  } catch (const Error& error) {
    context.user().emit(events::Failure{error});
    return was_sent_back ? AgentStop::fail : AgentStop::send_back;
  }
  if (was_sent_back && review::is_already_saved(session.task, state, blocks)) {
    return AgentStop::allow;
  }
  const auto paths = review::save_review(
      session, state, blocks,
      {.reviewer = stop["agent_type"].text(), .parallel = review::claims_parallel(blocks)});
  if (was_sent_back) {
    return AgentStop::allow;
  }
  context.user().tell(
      fmt::format("{} {}", session.task.is_specops(state) ? "저장:" : "saved:", join(paths, " ")));
  context.user().tell(
      "hint: end with a short summary and these paths, and do not repeat the blocks");
  return AgentStop::send_back;
}

}  // namespace okstra::app
