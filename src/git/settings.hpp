#pragma once

#include <array>
#include <span>

#include "git/git.hpp"

namespace okstra::git {

/// The `okstra.*` keys of git's configuration. Each has a row in the table in settings.cpp.
enum class Setting {
  backend,
  branch_prefix,
  command_timeout,
  history,
  idle_timeout,
  notify,
  proof,
  remote,
  remote_timeout,
  reuse_worktrees,
  role_effort,
  role_fallback,
  role_model,
  role_upgrade,
  role_worker,
  sandbox,
  sandbox_read,
  sandbox_write,
  signoff,
  test_command,
  test_setup,
  trial_commit,
  wait_limit,
  worker_acp,
  worker_args,
  worker_cli,
  worker_command,
  worker_path,
  worker_state,
  worker_timeout,
  worktree_root,
};

enum class SettingType {
  text,
  seconds,        ///< A whole number above zero.
  backend,        ///< `libgit2` or `git`.
  history,        ///< `merge`, `linear` or `squash`.
  flag,           ///< True or false, in git's words.
  branch_prefix,  ///< What can start a branch's name. A final slash is dropped.
  proof_level,    ///< `off`, `report`, `guard` or `require`.
  sandbox_level,  ///< `off`, `protect` or `confine`.
  words,          ///< Split as the shell would. Every value of the key counts.
};

struct SettingRow {
  Setting setting;
  std::string_view key;  ///< May hold `<role>` or `<name>`, for which the functions take a `name`.
  SettingType type;
  std::string_view default_value;  ///< Empty if there is none, or if it depends on the repository.
  std::string_view description;
};

std::span<const SettingRow> settings_table();

/// What `<role>` may be.
inline constexpr auto role_words =
    std::to_array<std::string_view>({"implementer", "spec-reviewer", "code-reviewer", "debugger",
                                     "lead", "analyser", "report-writer"});

std::string setting_key(Setting setting, std::string_view name = {});

/// Whether the key is there at all, even with an empty value.
bool is_set(const Config& config, Setting setting, std::string_view name = {});

// These give the default if the key is not set, and refuse a bad value with its remedy.
std::string setting_text(const Config& config, Setting setting, std::string_view name = {});
bool setting_flag(const Config& config, Setting setting);
std::chrono::seconds setting_seconds(const Config& config, Setting setting);
Strings setting_words(const Config& config, Setting setting, std::string_view name);

/// Every value of the key, in the order of the files.
Strings setting_values(const Config& config, Setting setting, std::string_view name);

/// Each `<name>` that has a key under `okstra.worker`.
Strings configured_workers(const Config& config);

/// A line for each bad value and each `okstra.*` key that is not read, starting with its file.
Strings setting_problems(const Config& config);

}  // namespace okstra::git

namespace okstra {
using git::Setting;
}  // namespace okstra
