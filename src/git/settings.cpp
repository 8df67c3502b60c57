#include "git/settings.hpp"

#include <algorithm>

#include "git/ref_names.hpp"
#include "util/shell_words.hpp"

namespace okstra::git {
namespace {

constexpr auto setting_rows = [] {
  using enum SettingType;
  return std::to_array<SettingRow>({
      {Setting::backend, "okstra.backend", backend, "libgit2", "What reads the repository"},
      {Setting::branch_prefix, "okstra.branchPrefix", branch_prefix, "okstra",
       "What the branches of a new task start with"},
      {Setting::command_timeout, "okstra.commandTimeout", seconds, "1800",
       "How long one command of a plan may take"},
      {Setting::history, "okstra.history", history, "merge", "The commits of a pull request"},
      {Setting::idle_timeout, "okstra.idleTimeout", seconds, "1800",
       "How long a worker may print nothing"},
      {Setting::notify, "okstra.notify", text, "",
       "A command that is told when a run ends or needs a person"},
      {Setting::proof, "okstra.proof", proof_level, "",
       "The level of proof for a plan that names none"},
      {Setting::remote, "okstra.remote", text, "", "The remote to share tasks with and publish to"},
      {Setting::remote_timeout, "okstra.remoteTimeout", seconds, "120",
       "How long one fetch or push of the tasks' state may take"},
      {Setting::reuse_worktrees, "okstra.reuseWorktrees", flag, "true",
       "Whether a run's stages, reviews and proofs share warm worktrees"},
      {Setting::role_effort, "okstra.role.<role>.effort", text, "", "A role's effort"},
      {Setting::role_fallback, "okstra.role.<role>.fallback", text, "",
       "The workers that take over from a role's own, and a model for when its own is unavailable"},
      {Setting::role_model, "okstra.role.<role>.model", text, "", "A role's model"},
      {Setting::role_upgrade, "okstra.role.<role>.upgrade", text, "",
       "The model for a second attempt or a fix"},
      {Setting::role_worker, "okstra.role.<role>.worker", text, "", "The worker for a role"},
      {Setting::sandbox, "okstra.sandbox", sandbox_level, "",
       "How much workers and the plan's commands are held in"},
      {Setting::sandbox_read, "okstra.sandboxRead", text, "", "A path that the sandbox may read"},
      {Setting::sandbox_write, "okstra.sandboxWrite", text, "",
       "A path that the sandbox may write to"},
      {Setting::signoff, "okstra.signoff", flag, "false",
       "Whether okstra signs off its commits and merges"},
      {Setting::test_command, "okstra.testCommand", text, "",
       "The command that runs the project's tests"},
      {Setting::test_setup, "okstra.testSetup", text, "",
       "The command that prepares a checkout for `prove`"},
      {Setting::trial_commit, "okstra.trialCommit", flag, "true",
       "Whether a run tries the commit hooks without a worker's work"},
      {Setting::wait_limit, "okstra.waitLimit", seconds, "7200",
       "How long a run waits for other clones while none of them writes a row"},
      {Setting::worker_acp, "okstra.worker.<name>.acp", text, "",
       "A shell command that speaks the Agent Client Protocol"},
      {Setting::worker_args, "okstra.worker.<name>.args", words, "", "More flags for the agent"},
      {Setting::worker_cli, "okstra.worker.<name>.cli", text, "", "The adapter behind a name"},
      {Setting::worker_command, "okstra.worker.<name>.command", text, "",
       "A shell command to run as this worker"},
      {Setting::worker_path, "okstra.worker.<name>.path", text, "", "The agent's program"},
      {Setting::worker_state, "okstra.worker.<name>.state", text, "",
       "A path that only this worker may use when it is confined"},
      {Setting::worker_timeout, "okstra.workerTimeout", seconds, "3600",
       "How long one dispatch may take"},
      {Setting::worktree_root, "okstra.worktreeRoot", text, "", "Where worktrees go"},
  });
}();

const SettingRow& row_of(Setting setting) {
  return *std::ranges::find(setting_rows, setting, &SettingRow::setting);
}

/// The `<role>` or `<name>` of a key: what lies between its second dot and its last.
std::string_view name_in_key(std::string_view key) {
  const auto second = key.find('.', key.find('.') + 1);
  const auto last = key.rfind('.');
  return second < last ? key.substr(second + 1, last - second - 1) : "";
}

void check_value(const Config& config, const SettingRow& row, std::string_view name) {
  if (row.type == SettingType::seconds) {
    setting_seconds(config, row.setting);
  } else if (row.type == SettingType::flag) {
    setting_flag(config, row.setting);
  } else if (row.type == SettingType::words) {
    setting_words(config, row.setting, name);
  } else {
    setting_text(config, row.setting, name);
  }
}

/// A worker that is a command has no adapter, which is what reads its other keys.
void check_worker_key(const Config& config, Setting setting, std::string_view name) {
  if (!contains(std::array{Setting::worker_acp, Setting::worker_args, Setting::worker_cli,
                           Setting::worker_path},
                setting)) {
    return;
  }
  for (const auto command : {Setting::worker_command, Setting::worker_acp}) {
    if (command != setting && !trim(setting_text(config, command, name)).empty()) {
      throw misuse("'{}' is not read, since '{}' is set", setting_key(setting, name),
                   setting_key(command, name));
    }
  }
}

/// What was meant by a key that is no setting: "; did you mean ...?", or nothing.
std::string advice_on_setting(const std::string& key, const Strings& known) {
  const auto last_word = [](std::string_view one) {
    return ascii_lower(one.substr(one.rfind('.') + 1));
  };
  if (contains(Strings{"setup", "suite", "shell", "allow", "generated", "gate", "risk", "mode",
                       "reviewmode", "review-mode", "copy-ignored"},
               key)) {
    return "; it belongs in a plan's front matter";
  }
  // The right last word in the wrong section is nearer than its letters say.
  const auto namesakes =
      filtered(known, [&](const auto& one) { return last_word(one) == last_word(key); });
  auto meant = nearest(key, namesakes.empty() ? known : namesakes);
  if (last_word(key) == "timeout" && key.starts_with("worker.")) {
    meant = "workerTimeout";
  } else if (meant.empty() && !namesakes.empty()) {
    meant = namesakes.front();
  }
  return meant.empty() ? "" : fmt::format("; did you mean 'okstra.{}'?", meant);
}

void check_key(const Config& config, const std::string& key) {
  constexpr auto skipped = std::string_view("okstra.").size();  // It makes any two keys look alike.
  Strings known;
  for (const auto& row : setting_rows) {
    const bool takes_role = row.key.find("<role>") != std::string_view::npos;
    const std::string name(name_in_key(key));
    for (const auto& each : takes_role ? Strings(role_words.begin(), role_words.end())
                                       : Strings{name.empty() ? "<name>" : name}) {
      const auto candidate = setting_key(row.setting, each);
      if (canonical_key(candidate) == key) {
        check_value(config, row, each);
        check_worker_key(config, row.setting, each);
        return;
      }
      known.push_back(candidate.substr(skipped));
    }
  }
  throw misuse("'{}' is not a setting{}", key,
               advice_on_setting(key.substr(key.find('.') + 1), known));
}

}  // namespace

std::span<const SettingRow> settings_table() {
  return setting_rows;
}

std::string setting_key(Setting setting, std::string_view name) {
  const auto key = row_of(setting).key;
  const auto placeholder = name_in_key(key);
  return placeholder.empty() ? std::string(key) : replace_all(key, placeholder, name);
}

bool is_set(const Config& config, Setting setting, std::string_view name) {
  return config.get(setting_key(setting, name)).has_value();
}

std::string setting_text(const Config& config, Setting setting, std::string_view name) {
  const auto& row = row_of(setting);
  auto value = config.get(setting_key(setting, name)).value_or(std::string(row.default_value));
  if (row.type == SettingType::backend && !contains(Strings{"", "libgit2", "git"}, value)) {
    throw misuse("'{}' is '{}', and must be 'libgit2' or 'git'", row.key, value)
        .hint("let okstra choose with: git config --unset {}", row.key);
  }
  if (row.type == SettingType::history && !contains(Strings{"merge", "linear", "squash"}, value)) {
    throw misuse("'{}' is '{}', and must be 'merge', 'linear' or 'squash'", row.key, value)
        .hint("correct it, as in: git config {} linear", row.key);
  }
  if (row.type == SettingType::proof_level &&
      !contains(Strings{"", "off", "report", "guard", "require"}, value)) {
    throw misuse("'{}' is '{}', and must be 'off', 'report', 'guard' or 'require'", row.key, value);
  }
  if (row.type == SettingType::sandbox_level &&
      !contains(Strings{"", "off", "protect", "confine"}, value)) {
    throw misuse("'{}' is '{}', and must be 'off', 'protect' or 'confine'", row.key, value);
  }
  if (row.type == SettingType::branch_prefix) {
    value.erase(value.find_last_not_of('/') + 1);
    if (!is_branch_prefix(value)) {
      throw misuse("'{}' is '{}', which cannot start the name of a branch", row.key, value)
          .hint("use words with '/' between them, as in: git config {} u/ann/okstra", row.key);
    }
  }
  return value;
}

bool setting_flag(const Config& config, Setting setting) {
  const auto& row = row_of(setting);
  return config.flag(row.key, row.default_value == "true");
}

std::chrono::seconds setting_seconds(const Config& config, Setting setting) {
  const auto& row = row_of(setting);
  return std::chrono::seconds(
      config.positive(row.key, parse_integer(row.default_value).value_or(0)));
}

Strings setting_words(const Config& config, Setting setting, std::string_view name) {
  const auto key = setting_key(setting, name);
  Strings all;
  for (const auto& value : config.all(key)) {
    const auto words = shell_words(value);
    if (!words) {
      throw misuse("'{}' has a quote that is not closed: {}", key, value)
          .hint("correct it with: git config --edit");
    }
    append(all, *words);
  }
  return all;
}

Strings setting_values(const Config& config, Setting setting, std::string_view name) {
  return config.all(setting_key(setting, name));
}

Strings configured_workers(const Config& config) {
  return config.subsections("okstra.worker");
}

Strings setting_problems(const Config& config) {
  Strings problems;
  for (const auto& key : config.keys_under("o")) {
    // A section such as `okstar` is ours too.
    if (const auto section = key.substr(0, key.find('.'));
        section.size() < 5 || nearest(section, {"okstra"}).empty() || !contains(section, 'k')) {
      continue;
    }
    try {
      check_key(config, key);
    } catch (const Error& error) {
      problems.push_back(fmt::format("{}: {}", config.origin(key), error.message));
    }
  }
  return problems;
}

}  // namespace okstra::git
