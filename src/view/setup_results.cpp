#include "util/unicode.hpp"
#include "view/results.hpp"

namespace okstra::view {
namespace {

/// One topic of the examination, in both forms of the answer.
struct Topic {
  std::string key;
  Value json;
  Strings lines;
  bool ok = true;
};

Value as_json(const hooks::HookReport& report) {
  auto hooks = Value::object();
  for (const auto& [hook, programs] : report.chains) {
    hooks.set(hook, Strings(programs.begin(), programs.end()));
  }
  const auto configured = Value::list(report.configured, [](const hooks::ConfiguredHook& entry) {
    return Value::object({{"hook", entry.hook}, {"name", entry.name}, {"command", entry.command}});
  });
  return Value::object({{"path", report.worktree.native()},
                        {"hooks_dir", report.folder.empty() ? Value() : report.folder.native()},
                        {"hooks", hooks},
                        {"configured_hooks", configured},
                        {"warnings", report.warnings},
                        {"trouble", report.trouble}});
}

Strings as_text(const hooks::HookReport& report) {
  Strings lines{fmt::format("worktree {}", report.worktree.native())};
  for (const auto& [hook, name, command] : report.configured) {
    lines.push_back(
        fmt::format("  {:<19} first {} (hook.{}.command)", hook, single_line(command), name));
  }
  for (const auto& [hook, programs] : report.chains) {
    lines.push_back(
        fmt::format("  {:<19} {}", hook, join({programs.begin(), programs.end()}, ", then ")));
  }
  for (const auto& warning : report.warnings) {
    lines.push_back("  warning: " + warning);
  }
  if (!report.folder.empty()) {
    lines.push_back(report.trouble ? "  error: " + *report.trouble : "  ok: the gates run here");
  }
  return lines;
}

Topic examine_hooks(const std::vector<hooks::HookReport>& reports) {
  Topic topic{.key = "worktrees", .json = Value::list(reports, as_json)};
  for (const auto& report : reports) {
    append(topic.lines, as_text(report));
    topic.ok = topic.ok && !report.trouble;
  }
  return topic;
}

// Neither of the next two can fail the examination: okstra is as useful without an agent.

Topic examine_workers(const std::vector<agents::ListedWorker>& workers) {
  Strings lines{"workers (logins are not checked)"};
  Value::List rows;
  for (const auto& [name, runs, problem] : workers) {
    rows.push_back(Value::object({{"name", name},
                                  {"usable", !problem},
                                  {"runs", text_or_null(runs)},
                                  {"trouble", problem ? problem->message : Value()}}));
    lines.push_back(fmt::format("  {:<19} {}", name,
                                problem ? "not usable: " + problem->message : single_line(runs)));
    if (problem && !problem->hints.empty()) {
      lines.push_back(fmt::format("  {:<19} hint: {}", "", problem->hints.front()));
    }
  }
  return {.key = "workers", .json = std::move(rows), .lines = std::move(lines)};
}

Topic examine_roles(const std::vector<agents::ListedRole>& role_choices) {
  Strings lines{"roles"};
  Value::List rows;
  for (const auto& [choice, problem] : role_choices) {
    auto row = Value::object(
        {{"role", agents::role_names[choice.role]}, {"worker", text_or_null(choice.worker)}});
    auto line = fmt::format("  {:<19} {}", agents::role_names[choice.role],
                            problem ? problem->message : choice.worker);
    for (const auto& [name, value] : {std::pair{"model", choice.model},
                                      {"effort", choice.effort},
                                      {"upgrade", choice.upgrade},
                                      {"fallback", choice.fallback}}) {
      row.set(name, text_or_null(value));
      line += value.empty() ? "" : fmt::format(", {} {}", name, value);
    }
    const auto others = mapped(choice.fallback_workers, &agents::WorkerChoice::worker);
    line += others.empty() ? "" : ", then " + join(others, ", ");
    row.set("fallback_workers", others);
    rows.push_back(row.set("trouble", problem ? problem->message : Value()));
    lines.push_back(std::move(line));
  }
  return {.key = "roles", .json = std::move(rows), .lines = std::move(lines)};
}

Topic examine_sandbox(const sandbox::Choice& choice) {
  const auto& [wanted, is_asked_for, problem] = choice;
  const bool ok = !problem || !is_asked_for;
  const auto level = sandbox::level_names[problem ? sandbox::Level::off : wanted];
  Strings lines{"sandbox"};
  if (problem) {
    lines.push_back(ok ? "  warning: agents run without one: " + problem->message
                       : fmt::format("  error: okstra.sandbox is '{}', but {}",
                                     sandbox::level_names[wanted], problem->message));
    append(lines, mapped(problem->hints, [](const auto& hint) { return "  hint: " + hint; }));
  } else {
    lines.push_back(fmt::format(
        "  {:<19} {}", level,
        is_asked_for ? "for all work, as okstra.sandbox says"
                     : "for agents, by default; command workers and work by hand have none"));
  }
  return {.key = "sandbox",
          .json = Value::object({{"level", ok ? Value(level) : Value()},
                                 {"wanted", sandbox::level_names[wanted]},
                                 {"is_default", !is_asked_for},
                                 {"trouble", problem ? problem->message : Value()}}),
          .lines = std::move(lines),
          .ok = ok};
}

}  // namespace

Exit print(Printer& out, const app::Installed& result) {
  if (out.is_json()) {
    return out.answer_json(
        {{"hooks", result.hooks.native()}, {"created", result.created}, {"notes", result.notes}});
  }
  for (const auto& path : result.created) {
    out.tell(fmt::format("created '{}'", path));
  }
  out.tell(join(result.notes, "\n"));
  return out.answer(fmt::format("okstra's hooks are installed in '{}'", result.hooks.native()));
}

Exit print(Printer& out, const app::Uninstalled& result) {
  if (out.is_json()) {
    return out.answer_json({{"notes", result.notes}});
  }
  out.tell(join(result.notes, "\n"));
  return out.answer(
      "okstra's hooks are removed; documents, tasks, branches and worktrees are kept");
}

Exit print(Printer& out, const app::Diagnosis& result) {
  std::vector topics{examine_hooks(result.worktrees), examine_workers(result.workers.workers),
                     examine_roles(result.workers.roles)};
  if (result.sandbox) {
    topics.push_back(examine_sandbox(*result.sandbox));
  }
  auto& settings = topics.emplace_back(Topic{.key = "settings", .json = result.setting_problems});
  for (const auto& problem : result.setting_problems) {
    settings.lines.push_back("warning: " + problem);
  }
  const bool ok = std::ranges::all_of(topics, &Topic::ok);
  Value::Map json{{"ok", ok}};
  Strings paragraphs;
  for (const auto& topic : topics) {
    json.emplace_back(topic.key, topic.json);
    paragraphs.push_back(join(topic.lines, "\n"));
  }
  std::erase(paragraphs, "");
  return out.answer_either(json, join(paragraphs, "\n\n"), done_if(ok));
}

}  // namespace okstra::view
