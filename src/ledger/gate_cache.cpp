#include "ledger/gate_cache.hpp"

#include "ledger/log.hpp"
#include "text/stored_fields.hpp"
#include "util/hash.hpp"

namespace okstra::ledger {

void fields(auto& field, StageRules& rules) {
  field.required("stage", rules.stage);
  field.required("label", rules.label);
  field.required("files", rules.scope.patterns);
  field.required("unlimited", rules.scope.unlimited);
  field.required("gate", rules.gate);
  field.required("post", rules.post);
  field("shell", rules.shell);
  field("branch", rules.branch);
}

namespace {

constexpr std::string_view mark_file = "okstra-stage.json";

Path gate_cache_folder(const Task& task) {
  return task.state_dir() / "cards";
}

Path gate_cache_path(const Task& task, std::string_view stage) {
  return gate_cache_folder(task) / fmt::format("stage-{}.json", stage);
}

Path checksums_path(const Task& task) {
  return gate_cache_folder(task) / "seal";
}

/// A line of the checksum file. The digest is short, since the gate reads those of all started
/// stages.
std::string checksum_line(std::string_view stage, std::string_view rules) {
  return fmt::format("{} {}\n", stage, sha256(rules).substr(0, 16));
}

std::optional<std::string> current_gate_cache(const Task& task, std::string_view stage) {
  const auto checksums = read_if_present(checksums_path(task)).value_or("");
  const auto rules = read_if_present(gate_cache_path(task, stage));
  const bool holds = rules && checksums.starts_with(log_fingerprint(task.log_path())) &&
                     checksums.find('\n' + checksum_line(stage, *rules)) != std::string::npos;
  return holds ? rules : std::nullopt;
}

}  // namespace

StageRules rules_of(const TaskState& state, std::string_view stage) {
  const auto& planned = state.stage(stage);
  const auto& progress = state.progress(stage);
  const auto& holder = progress.holder;
  const bool is_lost = progress.status == Status::started && holder.is_elsewhere();
  return {.stage = planned.id,
          .label = label(planned),
          .status = is_lost ? Status::released : progress.status,
          .scope = plan::scope_of(planned, state.plan),
          .gate = state.plan.gate,
          .post = planned.post,
          .shell = state.plan.shell,
          .elsewhere = holder.is_elsewhere() ? holder.describe() : "",
          .branch = progress.start.branch};
}

StageRules read_gate_cache(const Task& task, std::string_view stage) {
  if (const auto text = current_gate_cache(task, stage)) {
    return text::from_stored<StageRules>(*text, gate_cache_path(task, stage).native());
  }
  if (!task.exists()) {
    throw task.lost_log();
  }
  return rules_of(task.load(), stage);
}

bool has_gate_cache(const Task& task, std::string_view stage) {
  return current_gate_cache(task, stage).has_value();
}

void write_gate_caches(const Task& task, const TaskState& state) try {
  auto checksums = log_fingerprint(task.log_path());
  auto outdated = list_directory(gate_cache_folder(task));
  std::erase(outdated, checksums_path(task));
  for (const auto& id : state.ids_with(Status::started)) {
    if (!state.progress(id).holder.is_elsewhere()) {
      const auto rules = text::to_stored(rules_of(state, id));
      write_if_changed(gate_cache_path(task, id), rules, FileKind::derived);
      std::erase(outdated, gate_cache_path(task, id));
      checksums += checksum_line(id, rules);
    }
  }
  for (const auto& path : outdated) {
    fs::remove(path);
  }
  write_file(checksums_path(task), checksums, FileKind::derived);
} catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the row stands; gates read it
}

void mark_worktree(const Path& git_dir, const StageName& name) {
  write_file(
      git_dir / mark_file,
      text::to_pretty_json(text::versioned({{"task", name.task.text()}, {"stage", name.stage}})));
}

void unmark_worktree(const Path& git_dir) {
  fs::remove(git_dir / mark_file);
}

std::optional<StageName> marked_stage(const Path& git_dir) {
  const auto path = git_dir / mark_file;
  const auto text = read_if_present(path);
  if (!text) {
    return std::nullopt;
  }
  const auto mark = text::parse_versioned(*text, path.native());
  return StageName{TaskKey::parse(mark["task"].text()), mark["stage"].text()};
}

}  // namespace okstra::ledger
