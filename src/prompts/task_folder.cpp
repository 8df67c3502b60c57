#include "prompts/task_folder.hpp"

#include <fmt/format.h>

#include "contracts/contract.hpp"
#include "contracts/report.hpp"
#include "git/status.hpp"
#include "prompts/template_engine.hpp"
#include "text/decode.hpp"
#include "text/json.hpp"
#include "util/assets.hpp"
#include "util/files.hpp"
#include "util/hash.hpp"
#include "util/path_names.hpp"
#include "util/text.hpp"

namespace okstra::prompts {
namespace {

std::int64_t sequence_of(const Path& run) {
  return parse_integer(run.filename().native()).value_or(0);
}

/// A report finds a brief that is not in its usual place only through the manifest.
bool reports_need_manifest(const Path& task_dir) try {
  const auto brief = read_manifest(task_dir)["brief"].text();
  return !brief.empty() && !brief.ends_with(fmt::format("/briefs/{}/{}.md",
                                                        task_dir.parent_path().filename().native(),
                                                        task_dir.filename().native()));
} catch (const Error&) {
  return true;  // Whatever needs the manifest says what is wrong with it.
}

/// Whether okstra wrote these rules, in this release or an earlier one, and nobody has edited them.
bool are_own_rules(std::string_view found, std::string_view rules, std::string_view manifest_rule) {
  constexpr std::array earlier_digests{
      "7e9dd4c36b5f5525a176c39af672ec960d033ddf532e04a1d03f218c63e722bb"};
  if (found.ends_with(manifest_rule)) {
    found.remove_suffix(manifest_rule.size());
  }
  return found == rules || contains(earlier_digests, sha256(found));
}

}  // namespace

bool follows_a_plan(std::string_view type) {
  const auto& contracts = contracts::built_in_contracts();
  return !scans_the_codebase(type) &&
         contracts.task(type).order >= contracts.task(implementation_type).order;
}

bool scans_the_codebase(std::string_view type) {
  return type == "improvement-discovery";
}

std::vector<Path> run_directories(const Path& task_dir, std::string_view type) {
  auto runs = list_directory(task_dir / "runs" / type);
  std::erase_if(runs, [](const Path& run) { return sequence_of(run) <= 0; });
  std::ranges::sort(runs, {}, sequence_of);
  return runs;
}

Path next_run_directory(const Path& task_dir, std::string_view type) {
  const auto runs = run_directories(task_dir, type);
  return task_dir / "runs" / type /
         fmt::format("{:03}", runs.empty() ? 1 : sequence_of(runs.back()) + 1);
}

std::optional<Path> last_report(const Path& task_dir, std::string_view type) {
  auto runs = run_directories(task_dir, type);
  std::erase_if(runs, [](const Path& run) { return !fs::is_regular_file(run / report_name); });
  return runs.empty() ? std::nullopt : std::optional(runs.back() / report_name);
}

std::vector<Path> last_reports(const Path& task_dir) {
  std::vector<Path> reports;
  for (const auto& type : contracts::built_in_contracts().task_types()) {
    if (auto report = last_report(task_dir, type)) {
      reports.push_back(std::move(*report));
    }
  }
  return reports;
}

Value read_manifest(const Path& task_dir) {
  const auto path = task_dir / contracts::task_manifest_name;
  const auto bytes = read_if_present(path, text::max_document_bytes);
  return bytes ? text::parse_versioned(decoded_file(*bytes, path), path.native()) : Value::object();
}

void update_manifest(const Task& task, const Path& task_dir, const Value::Map& changes) {
  const auto lock = Lock::acquire(task.lock_path("manifest"));
  const auto earlier = read_manifest(task_dir);
  auto manifest = text::versioned({});
  for (const auto* members : {&earlier.members(), &changes}) {
    for (const auto& [key, value] : *members) {
      manifest.set(key, value);
    }
  }
  write_file(task_dir / contracts::task_manifest_name, text::to_pretty_json(manifest));
  hide_generated_files(task_dir);
}

Path write_report(const Path& task_dir, std::string_view type, const std::string& text) {
  const auto runs = run_directories(task_dir, type);
  if (!runs.empty() && read_if_present(runs.back() / report_name) == text) {
    return runs.back() / report_name;
  }
  auto path = next_run_directory(task_dir, type) / report_name;
  write_file(path, text);
  return path;
}

void hide_generated_files(const Path& task_dir) {
  const std::string rules(asset("templates/project/task-gitignore"));
  const auto manifest_rule = fmt::format("/{}\n", contracts::task_manifest_name);
  const auto path = task_dir / ".gitignore";
  if (const auto found = read_if_present(path);
      !found || are_own_rules(*found, rules, manifest_rule)) {
    write_if_changed(path, reports_need_manifest(task_dir) ? rules : rules + manifest_rule,
                     FileKind::derived);
  }
}

void hide_files_of_all_tasks(const Path& common_dir) {
  for (const auto& task : ledger::all_tasks(common_dir)) {
    try {
      std::error_code missing;
      if (const auto folder = task.task_dir(task.load()); fs::is_directory(folder, missing)) {
        hide_generated_files(folder);
      }
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
      // A command for that task says what is wrong with it, and it must not hold up another's.
    }
  }
}

void remove_generated_files(const Git& origin, const Path& task_dir) {
  const auto tracked = git::tracked_paths(origin);
  const auto folder = task_dir.lexically_relative(origin.location().top);
  for (const auto& rule : split(asset("templates/project/task-gitignore"), '\n')) {
    // The rules themselves stay, to hide the manifest, and a run stays whole.
    if (!rule.starts_with('/') || rule == "/.gitignore" || rule.starts_with("/runs/")) {
      continue;
    }
    const auto name = rule.substr(1, rule.find_last_not_of('/'));
    if (std::ranges::none_of(tracked, [&](auto& path) { return is_within(path, folder / name); })) {
      fs::remove_all(task_dir / name);
    }
  }
}

Strings uncommitted_runs(const Git& origin, const Path& task_dir) {
  const auto& top = origin.location().top;
  const auto untracked = git::untracked_paths(origin);
  const auto tracked = git::tracked_paths(origin);
  Strings folders;
  for (const auto& type : contracts::built_in_contracts().task_types()) {
    for (const auto& run : run_directories(task_dir, type)) {
      const auto folder = run.lexically_relative(top);
      const auto is_inside = [&](const std::string& path) { return is_within(path, folder); };
      if (std::ranges::any_of(untracked, is_inside) && std::ranges::none_of(tracked, is_inside) &&
          !is_present(run / ".gitignore")) {
        folders.push_back(folder);
      }
    }
  }
  return folders;
}

void hide_run(const Path& folder) {
  write_file(folder / ".gitignore", "*\n", FileKind::derived);
}

}  // namespace okstra::prompts
