#include "sandbox/places.hpp"

#include "git/settings.hpp"
#include "sandbox/git_stand_in.hpp"
#include "util/assets.hpp"
#include "util/error.hpp"
#include "util/path_names.hpp"
#include "util/regex.hpp"

namespace okstra::sandbox {
namespace {

/// Empty if the variable that it starts with is not set.
Path expanded(const Host& host, const std::string& path) {
  const auto head = path.substr(0, path.find('/'));
  if (head != "~" && !head.starts_with('$')) {
    return path;
  }
  const auto value = host.variable(head == "~" ? "HOME" : head.substr(1));
  return value.empty() ? "" : value + path.substr(head.size());
}

/// Empty if nothing is there.
Path real_path(const Path& path) {
  std::error_code missing;
  return fs::canonical(path, missing);
}

/// A setting may name /dev/null in place of a file or a folder.
Paths files_and_folders(const Paths& paths) {
  return filtered(mapped(paths, real_path), [](const Path& path) {
    return fs::is_directory(path) || fs::is_regular_file(path);
  });
}

/// One of the lists in templates/sandbox/.
Paths listed_paths(const Host& host, std::string_view name) {
  return known_paths(host,
                     filtered(split_list(asset(fmt::format("templates/sandbox/{}", name)), "\n"),
                              [](const auto& line) { return !line.starts_with('#'); }));
}

Paths paths_of_setting(const Config& config, const std::string& key, const Path& worktree) {
  Paths paths;
  for (const auto& value : config.all(key)) {
    const auto path = expanded(config.host(), value);
    if (path.empty() || path.native().starts_with('~')) {
      throw misuse("'{}' is '{}', which names no path", key, value);
    }
    // A worker may have put a link there.
    paths.push_back(fs::weakly_canonical(worktree / path));
    if (path.is_relative() && !is_within(paths.back(), worktree)) {
      throw misuse("'{}' is '{}', which leads out of the worktree", key, value)
          .hint("name a place outside it by its whole path");
    }
  }
  return paths;
}

Paths guarded_paths(Workspace& workspace, const Path& worktrees_folder) {
  const auto& config = workspace.config();
  const auto& [top, git_dir, common_dir] = workspace.location();
  Paths paths{common_dir, worktrees_folder, own_executable(), common_dir / "hooks"};
  for (const auto& checkout : workspace.repository().worktrees()) {
    if (!is_within(checkout.path, worktrees_folder)) {
      paths.push_back(checkout.path);
    }
  }
  for (const auto& folder : config.all("core.hooksPath")) {
    paths.push_back(top / expanded(config.host(), folder));
  }
  Strings files;
  for (const auto& key : config.keys_under("")) {
    append_new(files, {config.origin(key)});
  }
  append(paths, mapped(files, [&](const auto& file) { return workspace.location().top / file; }));
  append(paths, listed_paths(config.host(), "git-settings.txt"));
  return files_and_folders(paths);
}

/// They need not exist, since the setup or a worker may yet make them.
Paths hooks_in(const Config& config, const Path& worktree) {
  Paths folders;
  for (const auto& value : config.all("core.hooksPath")) {
    std::error_code unresolved;
    const auto folder = fs::weakly_canonical(worktree / expanded(config.host(), value), unresolved);
    if (!unresolved && is_within(folder, worktree)) {
      folders.push_back(folder.has_filename() ? folder : folder.parent_path());
    }
  }
  return folders;
}

/// npm's settings also say where the registry is, so they are hidden only if they hold a secret.
Paths credentials(const Host& host) {
  auto paths = listed_paths(host, "credentials.txt");
  for (const auto& file : known_paths(host, {"~/.npmrc", "~/.yarnrc.yml"})) {
    static const Regex secret("(?i)_auth|_password|npmAuth");
    if (secret.occurs_in(read_file(file))) {
      paths.push_back(file);
    }
  }
  return paths;
}

void add_confinement(Places& places, const Host& host, const Location& worktree,
                     const Path& caches_folder) {
  places.private_temporary = sandbox_folder(worktree) / "tmp";
  make_directories(places.private_temporary);
  places.needed = known_paths(host, split_list("~:" + host.variable("PATH"), ":"));
  places.credentials = credentials(host);
  for (const auto& cache : listed_paths(host, "caches.txt")) {
    const auto own = caches_folder / replace_all(cache.relative_path().native(), "/", "-");
    make_directories(own);
    places.caches.push_back({cache, Access::writable, own});
  }
}

}  // namespace

Paths known_paths(const Host& host, const Strings& paths) {
  Paths found;
  for (const auto& written : paths) {
    const auto path = expanded(host, written);
    if (std::error_code no_parent; written.ends_with('/') && path.is_absolute()) {
      fs::create_directory(path, no_parent);
    }
    if (const auto real = real_path(path); path.is_absolute() && !real.empty()) {
      found.push_back(real);
    }
  }
  return found;
}

Paths writable_paths(const Config& config, const std::string& key, const Path& worktree) {
  auto paths = paths_of_setting(config, key, worktree);
  for (const auto& path : paths) {
    if (!is_present(path)) {
      make_directories(path);
    }
  }
  return mapped(paths, real_path);
}

Places find_places(Workspace& workspace, Level level, const Location& worktree,
                   const Path& worktrees_folder) {
  const auto& config = workspace.config();
  const auto& top = worktree.top;
  Places places{
      .worktree = top,
      .guarded = guarded_paths(workspace, worktrees_folder),
      .worktree_hooks = hooks_in(config, top),
      .readable = filtered(
          mapped(paths_of_setting(config, git::setting_key(Setting::sandbox_read), top), real_path),
          [](const Path& path) { return !path.empty(); }),
      .writable = writable_paths(config, git::setting_key(Setting::sandbox_write), top)};
  if (level == Level::confine) {
    add_confinement(places, workspace.host(), worktree, worktrees_folder / ".caches");
  }
  return places;
}

}  // namespace okstra::sandbox
