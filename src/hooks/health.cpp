#include "hooks/health.hpp"

#include "git/config_files.hpp"
#include "git/worktree_registry.hpp"
#include "hooks/folder.hpp"
#include "hooks/redirect.hpp"
#include "ledger/retired_copies.hpp"

namespace okstra::hooks {
namespace {

std::optional<Path> binary_of(const Host& host, const Shim& shim) {
  return is_executable(shim.binary) ? shim.binary : host.find_program("git-okstra");
}

bool has_shims(const Path& folder) {
  return HookFolder(folder).any_shim().has_value();
}

bool was_installed(const Location& location) {
  return has_shims(location.common_dir / "hooks") || has_shims(redirect_folder(location));
}

std::optional<std::string> fault_of(const Host& host, const Path& file) {
  const auto shim = read_shim(file);
  if (!shim) {
    return fs::exists(file) ? "was replaced by another tool's" : "is missing";
  }
  if (!is_intact_shim(file)) {
    return "was edited, or comes from another version";
  }
  if (!is_executable(file)) {
    return "is not executable";
  }
  if (!binary_of(host, *shim)) {
    return fmt::format("cannot find '{}'", shim->binary.native());
  }
  return std::nullopt;
}

std::optional<std::string> trouble_in(const Git& git, const Path& folder) {
  if (!has_shims(folder)) {
    if (was_installed(git.location())) {
      return fmt::format(
          "core.hooksPath sends git to '{}', so okstra's gates do not run; "
          "repair that with: git okstra init",
          folder.native());
    }
    return "okstra's hooks are not installed, so its gates do not run; install them with: "
           "git okstra init";
  }
  for (const auto& hook : own_hook_names()) {
    if (const auto fault = fault_of(git.host(), folder / hook)) {
      return fmt::format("okstra's hook '{}' {}; repair it with: git okstra init",
                         (folder / hook).native(), *fault);
    }
  }
  return std::nullopt;
}

/// `other` is the folder that a redirect hides from git, if there is one.
std::vector<Path> programs_behind(const Host& host, const Path& file,
                                  const std::optional<Path>& other) {
  const auto shim = read_shim(file);
  if (!shim) {
    return {file};
  }
  std::vector<Path> programs;
  if (other) {
    programs.push_back(*other / shim->hook);
  }
  programs.push_back(HookFolder(file.parent_path()).kept() / shim->hook);
  if (const auto binary = binary_of(host, *shim);
      binary && contains(own_hook_names(), shim->hook)) {
    programs.push_back(*binary);
  }
  return filtered(programs, is_executable);
}

/// git-lfs does not install its hook over ours, and pushes then leave the large files behind.
bool lacks_lfs_upload(const Location& location, const std::vector<HookChain>& chains) {
  const auto is_someone_elses_push_hook = [](const Path& program) {
    return program.filename() == "pre-push";
  };
  return !list_directory(location.common_dir / "lfs/objects").empty() &&
         std::ranges::none_of(chains, [&](const HookChain& chain) {
           return std::ranges::any_of(chain.programs, is_someone_elses_push_hook);
         });
}

/// `git lfs install --force` overwrites these. Returns what to add to the hint.
std::string keep_hooks_from_lfs(const Git& git, const Path& folder) {
  git::FileCopies hooks;
  for (const auto* name : {"post-checkout", "post-commit", "post-merge", "pre-push"}) {
    if (fs::is_regular_file(folder / name) && !is_intact_shim(folder / name)) {
      hooks[name] = {git::FileMode::executable, read_file(folder / name)};
    }
  }
  return hooks.empty()
             ? ""
             : "; a copy of the hooks which that replaces is " + ledger::retire_files(git, hooks);
}

/// git itself says which of them it runs, and an older git knows of none.
std::vector<ConfiguredHook> configured_hooks(const Git& git) {
  const Config config(git);
  Strings events;
  for (const auto& name : config.subsections("hook")) {
    append(events, config.all(fmt::format("hook.{}.event", name)));
  }
  std::vector<ConfiguredHook> hooks;
  for (const auto& hook : all_hook_names()) {
    if (!contains(events, hook)) {
      continue;
    }
    for (const auto& name : git::configured_hook_names(git, hook)) {
      if (const auto command = config.get(fmt::format("hook.{}.command", name))) {
        hooks.push_back({hook, name, *command});
      }
    }
  }
  return hooks;
}

HookReport report_on(const Git& git) {
  const auto& location = git.location();
  HookReport report{.worktree = location.top.empty() ? location.git_dir : location.top,
                    .folder = git::hooks_folder(git),
                    .configured = configured_hooks(git)};
  report.trouble = trouble_in(git, report.folder);
  std::optional<Path> other;
  if (report.folder == redirect_folder(location)) {
    const auto shim = read_shim(report.folder / "pre-commit");
    other = other_hooks_folder(git, shim ? shim->main_worktree : Path());
  }
  for (const auto& hook : all_hook_names()) {
    const auto file = report.folder / hook;
    if (auto programs = programs_behind(git.host(), file, other);
        is_executable(file) && !programs.empty()) {
      report.chains.push_back({hook, std::move(programs)});
    }
    if (other && is_executable(*other / hook) && !(read_shim(file) && is_executable(file))) {
      report.warnings.push_back(fmt::format("'{}' does not run; forward it with: git okstra init",
                                            (*other / hook).native()));
    }
  }
  if (lacks_lfs_upload(location, report.chains)) {
    report.warnings.emplace_back(
        "no pre-push hook uploads the LFS objects; add it with: "
        "git lfs install --force && git okstra init" +
        keep_hooks_from_lfs(git, report.folder));
  }
  return report;
}

HookReport report_on_unusable(const git::Worktree& worktree) {
  const auto* warning = fs::exists(worktree.path)
                            ? "git cannot work in this folder; repair it with: git worktree repair"
                            : "this folder is gone";
  return {.worktree = worktree.path, .warnings = {warning}};
}

}  // namespace

std::optional<std::string> hook_trouble(const Git& worktree) {
  return trouble_in(worktree, git::hooks_folder(worktree));
}

std::optional<std::string> hook_lapse(const Git& worktree) {
  if (!was_installed(worktree.location())) {
    return std::nullopt;
  }
  if (is_redirect_stale(worktree.location())) {
    return "the repository has moved, so its linked worktrees run no hooks; "
           "repair that with: git okstra init";
  }
  return hook_trouble(worktree);
}

bool has_only_gates(const Location& location, const Config& config) {
  const HookFolder folder(location.common_dir / "hooks");
  const auto is_someone_elses = [&](const std::string& hook) {
    const auto file = folder.path() / hook;
    return is_executable(folder.kept() / hook) || (is_executable(file) && !is_intact_shim(file));
  };
  return !config.get("core.hooksPath") && config.subsections("hook").empty() &&
         std::ranges::none_of(all_hook_names(), is_someone_elses);
}

std::vector<HookReport> report_hooks(const Git& git) {
  const auto reports = mapped(git::registered_worktrees(git), [&](const git::Worktree& worktree) {
    return git::is_usable(worktree) ? report_on(git.at(worktree.path))
                                    : report_on_unusable(worktree);
  });
  return reports.empty() ? std::vector{report_on(git)} : reports;
}

}  // namespace okstra::hooks
