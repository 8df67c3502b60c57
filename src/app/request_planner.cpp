#include "app/request_planner.hpp"

#include "analysis/written_plans.hpp"
#include "app/stage_commands.hpp"
#include "contracts/contract.hpp"
#include "git/settings.hpp"
#include "ledger/retired_copies.hpp"
#include "plan/post_option.hpp"
#include "plan/read.hpp"
#include "prompts/brief_file.hpp"
#include "prompts/project_home.hpp"
#include "prompts/task_folder.hpp"
#include "proof/project_commands.hpp"
#include "text/json.hpp"
#include "text/markdown_write.hpp"
#include "util/unicode.hpp"

namespace okstra::app {
namespace {

/// The implementer plans too, in every role that nothing else fills. A single analyser has nobody
/// to differ from, so it plans by itself.
analysis::AnalysisOptions planners(Context& context, const DoRequest& request) {
  const auto& config = context.settings();
  auto options = request.run.analysis_options(context);
  options.default_worker =
      run::Run{request.run.options}.worker_for(config, agents::Role::implementer).worker;
  if (options.workers.empty()) {
    const auto analyser = git::setting_text(config, Setting::role_worker, "analyser");
    options.workers = {analyser.empty() ? options.default_worker : analyser};
  }
  options.lead_alone = !request.thorough && options.workers.size() == 1;
  if (options.lead_alone) {
    options.default_worker = options.workers.front();
  }
  return options;
}

std::optional<analysis::LatestReport> finished_planning(const Task& task) {
  const auto folder = task.task_dir(task.load());
  return task.exists() && !analysis::awaits_report(folder, analysis::planning_type)
             ? analysis::latest_report(folder, analysis::planning_type)
             : std::nullopt;
}

bool is_held_up(const analysis::LatestReport& plan) {
  return plan.verdict == contracts::blocked_token || !plan.blocking_items().empty();
}

Error questions_of(const analysis::LatestReport& plan) {
  const auto questions = mapped(plan.blocking_items(), [](const auto& item) {
    return fmt::format("{}: {}", item.id, single_line(item.statement));
  });
  return decision("the planning needs your answers: see '{}'", plan.path.native())
      .with_details(questions)
      .hint("repeat this on a terminal, or with --clarification-response FILE");
}

Strings quick_checks(Context& context, const ApproveRequest& approval) {
  Strings checks;
  for (const auto& [stage, commands] :
       plan::commands_by_stage(approval.added_commands.post, {.stages = {{.id = "1"}}})) {
    append_new(checks, commands);
  }
  if (checks.empty()) {
    auto& workspace = context.workspace();
    const auto base = workspace.commit(approval.base_ref.empty() ? "HEAD" : approval.base_ref);
    checks = {proof::propose_test_command(context.host(),
                                          git::files_in_tree(workspace.repository(), base.tree))};
  }
  if (checks.front().empty()) {
    throw misuse("--quick needs a test command, and the committed files suggest none")
        .hint("name it with --post CMD, or leave out --quick and a planner finds one");
  }
  return checks;
}

Stage first_stage_of(const Path& file, std::string_view text) {
  const auto stages = plan::read_plan(file.native(), text).plan.stages;
  return stages.empty() ? Stage() : stages.front();
}

Path order_file(const Task& task) {
  return task.state_dir() / "planning-order.json";
}

Value kept_order(const Task& task) {
  const auto kept = read_if_present(order_file(task));
  return kept ? text::parse_versioned(*kept, order_file(task).native()) : Value();
}

}  // namespace

RequestPlanner::RequestPlanner(Context& context, Session& session, const DoRequest& request,
                               RequestText asked)
    : context_(context),
      session_(session),
      request_(request),
      asked_(std::move(asked)),
      state_(session.task.load()),
      options_(planners(context, request)) {
  // An approved task has its branches, and its first run has tried the rest.
  if (!state_.approval) {
    run::preflight_before_planning(session);
  }
}

Path RequestPlanner::plan() {
  if (request_.quick) {
    return quick_plan();
  }
  const auto order = current_order();
  const bool is_revised = !order.revisions.empty() && order.revisions.back() == request_.revise;
  return request_.revise.empty() || is_revised ? planned(order) : revised(request_.revise);
}

Path RequestPlanner::revised(const std::string& change) {
  auto order = current_order();
  order.revisions.push_back(change);
  order.stale_report = latest_report_name();
  return planned(order);
}

Path RequestPlanner::quick_plan() {
  auto& workspace = session_.workspace;
  const auto level = git::setting_text(workspace.config(), Setting::proof);
  auto file = written_plan_file(workspace, asked_.key, 0);
  const auto& given = request_.run.approval.added_commands;
  // The flags of last time need no repeating.
  const auto waiting = state_.approval ? std::nullopt : read_if_present(file);
  if (waiting && given.post.empty() && request_.files.empty()) {
    prompts::write_request_brief(workspace, asked_.key, asked_.brief);
    return file;
  }
  const auto earlier = waiting ? first_stage_of(file, *waiting) : Stage();
  const auto files =
      mapped(request_.files, [&](auto& one) { return path_from_top(context_, one); });
  const auto text = analysis::quick_plan_text(
      prompts::TemplateEngine(prompts::open_project(workspace.location().top).root),
      {.title = title_of_request(asked_.text()),
       .request = asked_.text(),
       .files = files.empty() ? earlier.files.value_or(Strings()) : files,
       .post = given.post.empty() && !earlier.post.empty()
                   ? earlier.post
                   : quick_checks(context_, request_.run.approval),
       .proof = level.empty() ? "guard" : level});
  if (state_.approval) {
    return continued_with(text);
  }
  prompts::write_request_brief(workspace, asked_.key, asked_.brief);
  write_plan(file, text);
  return file;
}

Path RequestPlanner::planned(const Order& order) {
  if (!state_.approval) {
    const auto brief = prompts::write_request_brief(session_.workspace, asked_.key, asked_.brief);
    context_.user().tell(
        fmt::format("task {}, from the brief {}", asked_.key.text(), brief.native()));
  }
  if (!order.follow_up.empty() || !order.revisions.empty()) {
    write_file(order_file(session_.task),
               text::to_pretty_json(text::versioned({{"follow_up", order.follow_up},
                                                     {"revisions", order.revisions},
                                                     {"stale_report", order.stale_report}})));
  }
  auto plan = finished_planning(session_.task);
  const bool is_too_shallow = !options_.lead_alone && !was_analysed(session_.task.load());
  // Answers come in a file, or are written into the report itself.
  if (!plan || is_too_shallow || latest_report_name() == order.stale_report ||
      (is_held_up(*plan) && (options_.clarification_response || plan->blocking_items().empty()))) {
    plan = run_planning(order);
  }
  options_.clarification_response.reset();
  while (is_held_up(*plan)) {
    if (!context_.user().confirm("The planning has questions. Answer them now?")) {
      throw questions_of(*plan);
    }
    options_.resume_clarification = true;
    plan = run_planning(order);
    options_.resume_clarification = false;
  }
  return state_.approval ? continued_with(read_file(plan->path)) : plan->path;
}

Path RequestPlanner::continued_with(const std::string& addition) {
  const auto& task = session_.task;
  const auto& approval = state_.approved();
  auto file = written_plan_file(session_.workspace, asked_.key,
                                ledger::approved_plan(task, approval).stages.size());
  const auto text = analysis::continued_plan_text(
      ledger::approved_bytes(task, approval, ledger::snapshot_name::plan),
      state_.ids_with(ledger::Status::dropped), addition, asked_.text());
  write_plan(file, text);
  return file;
}

void RequestPlanner::write_plan(const Path& file, const std::string& text) const {
  const auto last_written = session_.task.state_dir() / "written-plan.md";
  if (!fs::exists(file) || read_if_present(last_written) != text) {
    ledger::write_generated(session_.workspace.git(), session_.task, file, text, context_.user());
    write_file(last_written, text);
  }
}

analysis::LatestReport RequestPlanner::run_planning(const Order& order) {
  auto planning = request_.run.instruction_request(context_);
  planning.type = analysis::planning_type;
  planning.brief = prompts::brief_file(session_.workspace, asked_.key);
  planning.directive = options_.directive = directive_for(order);
  if (state_.approval && planning.base_ref.empty()) {
    const auto result = session_.workspace.branch_tip(session_.task.branches().result());
    planning.base_ref = result.empty() ? state_.approved().base : result;
  }
  drive(context_, [&] { analysis::run_analysis(session_, planning, options_); });
  if (auto report = finished_planning(session_.task)) {
    return std::move(*report);
  }
  throw refusal("the planning's report has gone").hint("repeat this command");
}

RequestPlanner::Order RequestPlanner::current_order() const {
  const auto follow_up = state_.approval ? asked_.text() : "";
  const auto order = kept_order(session_.task);
  if (order["follow_up"].text() != follow_up) {
    return {.follow_up = follow_up, .stale_report = latest_report_name()};
  }
  return {follow_up, order["revisions"].texts(), order["stale_report"].text()};
}

std::string RequestPlanner::latest_report_name() const {
  const auto& task = session_.task;
  const auto report =
      task.exists() ? prompts::last_report(task.task_dir(task.load()), analysis::planning_type)
                    : std::nullopt;
  return report ? report->parent_path().filename().native() : "";
}

std::string RequestPlanner::directive_for(const Order& order) const {
  const auto stages = mapped(state_.planned_ids(), [&](const auto& id) {
    return single_line(ledger::label(state_.stage(id))) +
           (state_.is(ledger::Status::done, id) ? ", which is done" : ", which is still to do");
  });
  const prompts::TemplateEngine templates(
      prompts::open_project(session_.workspace.location().top).root);
  return std::string(trim(templates.render(
      "prompts/parts/replanning.md",
      {{"FOLLOW_UP", order.follow_up.empty() ? "" : prompts::word_for_word(order.follow_up)},
       {"STAGES", text::bullets(stages)},
       {"REVISIONS", join(mapped(order.revisions, prompts::word_for_word), "\n\n")},
       {"DIRECTIVE", request_.run.options.directive}})));
}

bool was_revised_with(const Task& task, const std::string& change) {
  const auto revisions = kept_order(task)["revisions"].texts();
  return !revisions.empty() && revisions.back() == change;
}

Path written_plan_file(const Workspace& workspace, const TaskKey& key, std::size_t stages_before) {
  return prompts::open_project(workspace.location().top).root / "plans" /
         fmt::format("{}{}.md", key.text(),
                     stages_before == 0 ? "" : fmt::format("+{}", stages_before + 1));
}

bool is_plan_of_request(const Path& file, const TaskKey& key) {
  const auto name = file.stem().native();
  return file.filename() == prompts::report_name ||
         (name.substr(0, name.find('+')) == key.id() &&
          file.parent_path().native().ends_with("/plans/" + key.group()));
}

}  // namespace okstra::app
