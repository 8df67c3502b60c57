#include "agents/skills.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "agents/registry.hpp"
#include "agents/review_hook.hpp"
#include "agents/server_entry.hpp"
#include "agents/skill_record.hpp"
#include "util/assets.hpp"
#include "util/files.hpp"
#include "util/hash.hpp"
#include "util/lock.hpp"

namespace okstra::agents {
namespace {

constexpr std::string_view skill_templates = "templates/agents/skills/";

Lock lock_agent_files(const Location& location) {
  return Lock::acquire(agent_record_path(location.common_dir).replace_extension("lock"));
}

/// Goes through a symbolic link, and keeps the file's mode. Nobody else can read the new content
/// before it has that mode.
void write_users_file(const Path& path, std::string_view bytes) {
  if (!fs::exists(path)) {
    write_file(path, bytes);
    return;
  }
  const auto target = fs::canonical(path);
  const TemporaryDirectory aside(target.parent_path());
  const auto draft = aside.path() / target.filename();
  write_file(draft, bytes);
  fs::permissions(draft, fs::status(target).permissions());
  fs::rename(draft, target);
  sync_directory(target.parent_path());
}

/// Git may have checked a skill out with other line endings, which is no edit.
std::string skill_digest(std::string_view text) {
  return sha256(replace_all(text, "\r\n", "\n"));
}

/// Decides on every file first, so that a refusal leaves all of them as they were.
class AgentInstaller {
 public:
  explicit AgentInstaller(const Location& location)
      : location_(location), record_(load_agent_record(location.common_dir)) {}

  void add_skill(const std::string& name, std::string_view text) {
    const auto path = location_.top / name;
    const auto present = read(name);
    const auto digest = skill_digest(present.value_or(""));
    if (digest == skill_digest(text) || writes_.contains(path)) {
      return;
    }
    if (!present) {
      result_.created.push_back(name);
    } else if (record_.files.contains(path) && record_.files.at(path).digest == digest) {
      result_.notes.push_back(fmt::format("brought '{}' up to date", name));
    } else {
      append_new(result_.notes,
                 {fmt::format("kept '{}' as it is; to get okstra's, move it away first", name)});
      return;
    }
    plan(path, std::string(text), {skill_digest(text), true, 0, text.size()});
  }

  void add_hook(const std::string& name) try {
    add_entry(name, review_hook_entry());
  } catch (Error& error) {
    throw std::move(error).hint("nothing was changed; correct the file, and repeat this");
  }

  /// An agent may read what okstra cannot, such as JSON with comments, and works without the tools.
  void add_server(const std::string& name) try {
    add_entry(name, server_entry(name));
  } catch (const Error& error) {
    append_new(result_.notes,
               {fmt::format("did not add the MCP server to '{}': {}\nhint: add one by hand, with "
                            "the name 'okstra' and the command 'git okstra mcp'",
                            name, error.message)});
  }

  /// The record comes first, so that a killed command leaves no file that is not in it.
  AgentInstallation write() {
    if (!writes_.empty()) {
      store_agent_record(location_.common_dir, record_);
    }
    for (const auto& [path, bytes] : writes_) {
      write_users_file(path, bytes);
    }
    return std::move(result_);
  }

 private:
  void add_entry(const std::string& name, const SettingsEntry& entry) {
    const auto path = location_.top / name;
    const auto source = fmt::format("'{}'", name);
    const auto present = read(name);
    auto settings = present.value_or("");
    if (writes_.contains(path) || entry.is_in(settings, source)) {
      return;
    }
    const auto [at, text] = entry.insertion(settings, source);
    settings.insert(at, text);
    plan(path, settings, {sha256(settings), !present, at, text.size()});
    if (present) {
      result_.notes.push_back(fmt::format("added {} to {}", entry.noun, source));
    } else {
      result_.created.push_back(name);
    }
  }

  [[nodiscard]] std::optional<std::string> read(const std::string& name) const {
    for (Path part = name; !part.empty(); part = part.parent_path()) {
      const auto path = location_.top / part;
      if (fs::is_symlink(path) && !fs::exists(path)) {
        throw refusal("'{}' is a symbolic link to nothing", part.native())
            .hint("create '{}', or remove the link", fs::read_symlink(path).native());
      }
      if (part != name && fs::exists(path) && !fs::is_directory(path)) {
        throw refusal("'{}' is not a folder", part.native()).hint("move it away, and repeat this");
      }
    }
    return read_if_present(location_.top / name);
  }

  void plan(const Path& path, std::string bytes, AgentFile file) {
    for (auto folder = path.parent_path(); !fs::exists(folder); folder = folder.parent_path()) {
      record_.folders.insert(folder);
    }
    record_.files[path] = std::move(file);
    writes_[path] = std::move(bytes);
  }

  Location location_;
  AgentRecord record_;
  std::map<Path, std::string> writes_;
  AgentInstallation result_;
};

/// What okstra adds to a file that it has recorded; nothing for a skill.
std::optional<SettingsEntry> entry_in(const Path& path) {
  for (const auto* agent : adapters()) {
    if (const auto name = agent->info().server_settings;
        !name.empty() && path.native().ends_with(fmt::format("/{}", name))) {
      return server_entry(path);
    }
  }
  return path.extension() == ".json" ? std::optional(review_hook_entry()) : std::nullopt;
}

// These return why they left something, if they did.

std::optional<std::string> take_skill_out(const Path& path, const AgentFile& file,
                                          const std::string& text) {
  if (fs::is_symlink(path) || skill_digest(text) != file.digest) {
    return fmt::format("kept '{}', which was edited", path.native());
  }
  fs::remove(path);
  return std::nullopt;
}

std::optional<std::string> take_entry_out(const Path& path, const AgentFile& file,
                                          const std::string& text, const SettingsEntry& entry) {
  auto settings = text;
  const auto source = fmt::format("'{}'", path.native());
  if (sha256(settings) == file.digest) {
    settings.erase(file.at, file.length);
  } else if (auto rest = entry.without(settings, source)) {
    settings = std::move(*rest);
  } else if (entry.is_in(settings, source)) {
    return fmt::format("kept {} in {}, since it was edited", entry.noun, source);
  } else {
    return std::nullopt;
  }
  if (file.is_new && !fs::is_symlink(path) && (settings.empty() || trim(settings) == "{}")) {
    fs::remove(path);
  } else {
    write_users_file(path, settings);
  }
  return std::nullopt;
}

std::optional<std::string> take_out(const Path& path, const AgentFile& file) {
  const auto text = read_if_present(path);
  if (!text) {
    return std::nullopt;
  }
  const auto entry = entry_in(path);
  return entry ? take_entry_out(path, file, *text, *entry) : take_skill_out(path, file, *text);
}

}  // namespace

AgentInstallation install_agent_files(const Location& location,
                                      const std::vector<const Adapter*>& agents) {
  const auto lock = lock_agent_files(location);
  AgentInstaller installer(location);
  for (const auto* agent : agents) {
    const Path skills = agent->info().skills_folder;
    for (const auto& skill : all_assets()) {
      if (skill.name.starts_with(skill_templates)) {
        installer.add_skill(skills / skill.name.substr(skill_templates.size()), skill.content);
      }
    }
    if (const auto settings = agent->info().hook_settings; !settings.empty()) {
      installer.add_hook(std::string(settings));
    }
    if (const auto settings = agent->info().server_settings; !settings.empty()) {
      installer.add_server(std::string(settings));
    }
  }
  return installer.write();
}

Strings uninstall_agent_files(const Location& location) {
  if (!fs::exists(agent_record_path(location.common_dir))) {
    return {};
  }
  const auto lock = lock_agent_files(location);
  const auto record = load_agent_record(location.common_dir);
  AgentRecord left{.folders = record.folders};
  Strings notes;
  for (const auto& [path, file] : record.files) {
    try {
      if (auto note = take_out(path, file)) {
        notes.push_back(std::move(*note));
      }
    } catch (const std::exception& failure) {
      // One such file must not keep anyone from removing the git hooks.
      notes.push_back(
          fmt::format("{}; it is left as it is, so correct it and repeat this", failure.what()));
      left.files.emplace(path, file);
    }
  }
  std::ranges::for_each(record.folders.rbegin(), record.folders.rend(), [](const Path& folder) {
    std::error_code not_empty;
    if (fs::is_directory(fs::symlink_status(folder))) {
      fs::remove(folder, not_empty);
    }
  });
  store_agent_record(location.common_dir, left);
  return notes;
}

}  // namespace okstra::agents
