#include "agents/worker_choice.hpp"
#include "app/run_task.hpp"
#include "contracts/rules.hpp"
#include "git/settings.hpp"
#include "prompts/brief_file.hpp"
#include "prompts/project_home.hpp"
#include "prompts/task_folder.hpp"
#include "stage/reserve.hpp"

namespace okstra::app {
namespace {

constexpr std::string_view every_stage = "all";

class Wizard {
 public:
  Wizard(Context& context, RunRequest& request) : context_(context), request_(request) {}

  void complete() {
    const bool is_implementation = !request_.approval.file.empty() ||
                                   !request_.options.stage.empty() ||
                                   (request_.instructions.brief.empty() && has_approved_task());
    const bool lacks_type = request_.instructions.type.empty() && !is_implementation;
    if (lacks_type) {
      ask_for_type();
    }
    const auto type = request_.task_type();
    if (!prompts::follows_a_plan(type) && request_.instructions.brief.empty() &&
        request_.approval.key.empty()) {
      ask_for_brief(type);
    }
    if (type == prompts::implementation_type && request_.approval.file.empty() &&
        !has_approved_task()) {
      request_.approval.file = ask_for_file("The approved plan:", newest(plans()));
      ask_for_stage();
      ask_for_executor();
    }
  }

  void ask_for_executor() {
    if (!request_.options.executor.empty() || request_.render_only) {
      return;
    }
    const auto worker_list = agents::list_workers(workspace_.config());
    const auto usable =
        mapped(filtered(worker_list.workers, [](const auto& worker) { return !worker.problem; }),
               &agents::ListedWorker::name);
    // With nobody to choose from, the run itself says how to get a worker.
    if (!usable.empty()) {
      const auto& usual = worker_list.roles.front().choice.worker;
      request_.options.executor = choose(fmt::format("The executor ({}):", join(usable, ", ")),
                                         usable, usual.empty() ? usable.front() : usual);
    }
  }

 private:
  std::string reply_to(std::string_view question, std::string_view recommended) {
    auto reply = user_.ask(question, recommended);
    if (!reply) {
      throw refusal("the questions were left unanswered, and nothing was started");
    }
    return std::move(*reply);
  }

  /// By its name, or if `is_numbered` by its place in the list.
  std::string choose(std::string_view question, const Strings& choices, std::string recommended,
                     bool is_numbered = false) {
    while (true) {
      auto reply = reply_to(question, recommended);
      if (const auto number = parse_integer(reply).value_or(0);
          is_numbered && number >= 1 && number <= std::ssize(choices)) {
        return choices.at(static_cast<std::size_t>(number - 1));
      }
      if (contains(choices, reply)) {
        return reply;
      }
      user_.tell(contracts::not_one_of(reply, choices));
      if (auto meant = nearest(reply, choices); !meant.empty()) {
        recommended = std::move(meant);
      }
    }
  }

  Path ask_for_file(std::string_view question, const Path& recommended) {
    while (true) {
      Path file = reply_to(question, recommended.native());
      if (std::error_code no_file; fs::is_regular_file(context_.locate(file), no_file)) {
        return file;
      }
      user_.tell("There is no such file. Ctrl-D gives up.");
    }
  }

  [[nodiscard]] bool has_approved_task() const {
    const auto& key = request_.approval.key;
    return std::ranges::any_of(
        ledger::all_tasks(workspace_.location().common_dir), [&](const Task& task) {
          return (key.empty() || key.resolve("plans", task.key().id()) == task.key()) &&
                 task.load().approval;
        });
  }

  [[nodiscard]] std::vector<Path> documents_in(std::string_view folder) const {
    const auto project = prompts::open_project(workspace_.location().top);
    std::vector<Path> files;
    for (const auto& path : files_on_disk(project.root).list(std::string(folder))) {
      if (path.ends_with(".md")) {
        files.push_back(project.root / path);
      }
    }
    return files;
  }

  [[nodiscard]] std::vector<Path> plans() const {
    auto files = filtered(documents_in("tasks"), [](const Path& file) {
      return file.filename() == prompts::report_name &&
             file.parent_path().parent_path().filename() == analysis::planning_type;
    });
    append(files, documents_in("plans"));
    return files;
  }

  static Path newest(const std::vector<Path>& files) {
    const auto age = [](const Path& file) { return fs::last_write_time(file); };
    return files.empty() ? Path() : fs::proximate(std::ranges::max(files, {}, age));
  }

  static bool is_scan(const Path& brief) {
    return prompts::parse_brief(prompts::load_brief(brief)).variant ==
           contracts::BriefVariant::codebase;
  }

  void ask_for_type() {
    const auto& contracts = contracts::built_in_contracts();
    const auto& types = contracts.task_types();
    const auto brief = context_.locate(request_.instructions.brief);
    auto recommended = brief.empty() ? std::string(prompts::implementation_type) : types.front();
    int number = 0;
    for (const auto& type : types) {
      user_.tell(fmt::format("  {}. {:<25}{}", ++number, type, contracts.task(type).purpose));
      if (prompts::scans_the_codebase(type) && !brief.empty() && is_scan(brief)) {
        recommended = type;
      }
    }
    request_.instructions.type = choose("The task type:", types, recommended, true);
  }

  void ask_for_brief(const std::string& type) {
    const auto briefs = filtered(documents_in("briefs"), [&](const Path& brief) {
      return is_scan(brief) == prompts::scans_the_codebase(type);
    });
    if (briefs.empty()) {
      user_.tell("If you have no brief yet, write one first: git okstra brief");
    }
    request_.instructions.brief = ask_for_file("The brief:", newest(briefs));
  }

  void ask_for_stage() {
    if (!request_.options.stage.empty()) {
      return;
    }
    auto approval = request_.approval;
    approval.file = context_.locate(approval.file);
    const auto pending = stage::prepare_approval(workspace_, approval);
    Strings choices{std::string(stage::any_stage)};
    if (!request_.render_only) {
      choices.emplace(choices.begin(), every_stage);
    }
    const auto question = fmt::format("The stage ({}, or its number):", join(choices, ", "));
    for (const auto& stage : pending.snapshot.plan.stages) {
      user_.tell("  " + ledger::label(stage));
      choices.push_back(stage.id);
    }
    const auto stage = choose(question, choices, choices.front());
    request_.options.stage = stage == every_stage ? "" : stage;
  }

  Context& context_;
  RunRequest& request_;
  Workspace& workspace_ = context_.workspace();
  User& user_ = context_.user();
};

}  // namespace

void complete_request(Context& context, RunRequest& request) {
  if (context.user().can_answer() && !request.approval.yes) {
    Wizard(context, request).complete();
  }
}

void complete_executor(Context& context, RunRequest& request) {
  if (context.user().can_answer() && !request.approval.yes &&
      !git::is_set(context.settings(), Setting::role_worker, "implementer")) {
    Wizard(context, request).ask_for_executor();
  }
}

}  // namespace okstra::app
