#include "gate/hook_folder.hpp"

#include <utility>

#include "util/error.hpp"

namespace okstra {
namespace {

bool is_present(const Path& file) {
  return fs::exists(fs::symlink_status(file));
}

bool are_alike(const Path& one, const Path& other) {
  if (fs::is_symlink(one) || fs::is_symlink(other)) {
    return fs::is_symlink(one) && fs::is_symlink(other) &&
           fs::read_symlink(one) == fs::read_symlink(other);
  }
  return read_file(one) == read_file(other);
}

/// Copies a file with its mode, or a link as a link, in one step.
void duplicate(const Path& from, const Path& to) {
  const auto partial = to.parent_path() / ".partial";
  make_directories(to.parent_path());
  fs::remove(partial);
  if (fs::is_symlink(from)) {
    fs::copy_symlink(from, partial);
  } else {
    write_file(partial, read_file(from));
    fs::permissions(partial, fs::status(from).permissions());
  }
  fs::rename(partial, to);
  sync_directory(to.parent_path());
}

/// The shims link each neighbour of the hooks into the kept folder.
bool is_link_to_neighbour(const Path& file) {
  return fs::is_symlink(file) && fs::read_symlink(file) == "../hooks" / file.filename();
}

}  // namespace

HookFolder::HookFolder(Path path) : path_(std::move(path)), kept_(path_.native() + ".okstra") {}

bool HookFolder::is_self_contained() const {
  if (fs::is_symlink(path_)) {
    return false;
  }
  return std::ranges::none_of(list_directory(path_), [&](const Path& file) {
    return fs::is_symlink(file) &&
           (path_ / fs::read_symlink(file)).lexically_normal().parent_path() == path_;
  });
}

void HookFolder::install(const Shim& shim, Strings& notes) const {
  const auto file = path_ / shim.hook;
  const auto script = shim_script(shim);
  if (!read_shim(file)) {
    undo_displacement(shim.hook);
    adopt(shim.hook, notes);
  } else if (!is_intact_shim(file)) {
    save_copy(file, notes);
  } else if (read_file(file) == script && is_runnable(file)) {
    return;
  }
  write_file(file, script, FileKind::executable);
}

void HookFolder::uninstall(Strings& notes) const {
  if (fs::is_symlink(path_)) {
    return;
  }
  for (const auto& hook : all_hook_names()) {
    const auto file = path_ / hook;
    if (fs::is_symlink(file) || !read_shim(file)) {
      undo_displacement(hook);
      continue;
    }
    if (!is_intact_shim(file)) {
      save_copy(file, notes);
    }
    give_back(hook, file);
  }
  remove_kept_folder(notes);
}

void HookFolder::adopt(const std::string& hook, Strings& notes) const {
  const auto file = path_ / hook;
  const auto place = kept_ / hook;
  if (!is_present(file)) {
    return;
  }
  if (fs::is_directory(file)) {
    throw misuse("'{}' is a folder, where git expects a hook", file.native())
        .hint("rename it, and then run: git okstra init");
  }
  if (is_present(place) && !are_alike(file, place)) {
    save_copy(place, notes);
  }
  duplicate(file, place);
  notes.push_back(
      fmt::format("the {} hook that was there runs first, from '{}'", hook, place.native()));
}

/// pre-commit and lefthook rename the hook that they find. Where that was our shim, they get the
/// hook that they would have found without us.
void HookFolder::undo_displacement(const std::string& hook) const {
  for (const char* suffix : {".legacy", ".old"}) {
    if (const auto displaced = path_ / (hook + suffix); read_shim(displaced)) {
      give_back(hook, displaced);
    }
  }
}

void HookFolder::give_back(const std::string& hook, const Path& place) const {
  if (is_present(kept_ / hook)) {
    fs::rename(kept_ / hook, place);
  } else {
    fs::remove(place);
  }
}

void HookFolder::save_copy(const Path& file, Strings& notes) const {
  Path copy;
  for (int number = 1; copy.empty() || (is_present(copy) && !are_alike(file, copy)); ++number) {
    copy = kept_ / fmt::format("{}.replaced-{}", file.filename().native(), number);
  }
  duplicate(file, copy);
  notes.push_back(fmt::format("an earlier {} hook no longer runs, and is saved as '{}'",
                              file.filename().native(), copy.native()));
}

void HookFolder::remove_kept_folder(Strings& notes) const {
  Strings left;
  for (const auto& file : list_directory(kept_)) {
    const auto original = path_ / file.filename();
    const bool is_spare_copy = contains(own_hook_names(), file.filename().native()) &&
                               is_present(original) && are_alike(file, original);
    if (is_link_to_neighbour(file) || is_spare_copy) {
      fs::remove(file);
    } else {
      left.push_back(file.filename());
    }
  }
  if (left.empty()) {
    fs::remove(kept_);
  } else {
    notes.push_back(fmt::format("left {} in '{}'", quoted_list(left), kept_.native()));
  }
}

}  // namespace okstra
