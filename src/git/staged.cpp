// What the index says, read without looking at the work tree.

#include "git/staged.hpp"

#include <map>

#include "git/discovery.hpp"
#include "git/index_reader.hpp"
#include "git/paths.hpp"
#include "git/private_index.hpp"

namespace okstra::git {
namespace {

/// A commit records the objects themselves, whatever `git replace` shows in their place.
Git as_stored(const Git& git) {
  return git.with({{"GIT_NO_REPLACE_OBJECTS", "1"}});
}

/// Takes one answer of `git cat-file --batch` off the front of its output.
std::optional<std::string> take_blob(std::string_view& output, const std::string& name) {
  if (const auto missing = name + " missing\n"; output.starts_with(missing)) {
    output.remove_prefix(missing.size());
    return std::nullopt;
  }
  const auto header = first_line(output);
  const auto fields = split(header, ' ');
  output = output.substr(header.size() + 1);
  if (fields.size() != 3) {
    return std::nullopt;  // "<oid> submodule"
  }
  const auto size = static_cast<std::size_t>(parse_integer(fields[2]).value());
  const auto content = output.substr(0, size);
  output = output.substr(size + 1);
  return fields[1] == "blob" ? std::optional<std::string>(content) : std::nullopt;
}

class StagedFiles {
 public:
  explicit StagedFiles(const Git& git) : git_(as_stored(git)) {}

  std::optional<std::string> read(const std::string& given) {
    const auto path = tree_path(given).value_or("");
    if (path.empty()) {
      return std::nullopt;
    }
    if (project_files_.empty()) {
      read_project_files();
    }
    const auto known = project_files_.find(path);
    return known != project_files_.end() ? known->second : fetch({path}).front();
  }

  [[nodiscard]] Strings list(const std::string& given) const {
    const auto folder = tree_path(given);
    if (!folder) {
      return {};
    }
    const auto pathspec = folder->empty() ? "." : *folder + '/';
    const auto promised = only_intended(pathspec);
    Strings files;
    for (const auto& entry : git_.paths({"ls-files", "--stage", "-z", "--", pathspec})) {
      const auto tab = entry.find('\t');
      const bool is_file = !entry.starts_with("160000") && entry[tab - 1] == '0';
      if (auto path = entry.substr(tab + 1);
          is_file && !std::ranges::binary_search(promised, path)) {
        files.push_back(std::move(path));
      }
    }
    sort_unique(files);
    return files;
  }

 private:
  /// Every commit looks for both, so one process answers for both.
  void read_project_files() {
    const Strings paths{".okstra/project.json", ".project-docs/okstra/project.json"};
    auto contents = fetch(paths);
    for (std::size_t i = 0; i < paths.size(); ++i) {
      project_files_[paths[i]] = std::move(contents[i]);
    }
  }

  [[nodiscard]] std::vector<std::optional<std::string>> fetch(const Strings& paths) const {
    std::string names;
    for (const auto& path : paths) {
      names += ":0:" + path + '\0';
    }
    const auto output = git_.output({"cat-file", "--batch", "-z"}, names);
    std::string_view rest = output;
    std::vector<std::optional<std::string>> contents;
    for (const auto& path : paths) {
      auto content = take_blob(rest, ":0:" + path);
      if (content && content->empty() && !only_intended(path).empty()) {
        content.reset();
      }
      contents.push_back(std::move(content));
    }
    return contents;
  }

  /// `git add -N` leaves an empty entry that no commit records.
  [[nodiscard]] Strings only_intended(const std::string& pathspec) const {
    return git_.paths({"diff-files", "--name-only", "-z", "--diff-filter=A", "--", pathspec});
  }

  Git git_;
  std::map<std::string, std::optional<std::string>> project_files_;
};

std::shared_ptr<IndexReader> index_reader_of(const Git& git) try {
  return std::make_shared<IndexReader>(git);
} catch (const libgit2::Unable&) {
  return nullptr;
}

FileSource files_through_git(const Git& git) {
  const auto files = std::make_shared<StagedFiles>(git);
  return {.read = [files](const std::string& path) { return files->read(path); },
          .list = [files](const std::string& folder) { return files->list(folder); }};
}

Strings changes_through_git(const Git& git, const Oid& against) {
  Strings arguments{"diff",
                    "--cached",
                    "--name-only",
                    "-z",
                    "--no-renames",
                    "--no-relative",
                    "--ignore-submodules=none"};
  if (!against.empty()) {
    arguments.push_back(against);
  }
  arguments.emplace_back("--");
  return as_stored(git).paths(arguments);
}

}  // namespace

Staged::Staged(Git git) : git_(std::move(git)), index_(index_reader_of(git_)) {}

Strings Staged::paths(const Oid& against) const try {
  const auto commit = against.empty() ? read_head_file(git_).value_or(Head()).commit : against;
  return index_ ? index_->changes_since(commit) : changes_through_git(git_, against);
} catch (const libgit2::Unable&) {
  return changes_through_git(git_, against);
}

FileSource Staged::files() const {
  if (!index_) {
    return files_through_git(git_);
  }
  const auto read = [index = index_, git = git_](const std::string& path) {
    try {
      return index->read(tree_path(path).value_or(""));
    } catch (const libgit2::Unable&) {
      return files_through_git(git).read(path);
    }
  };
  const auto list = [index = index_](const std::string& given) {
    const auto folder = tree_path(given);
    return folder ? index->list(*folder) : Strings();
  };
  return {.read = read, .list = list};
}

Oid Staged::tree_name() const try {
  return index_ ? index_->tree_name() : staged_tree(git_);
} catch (const libgit2::Unable&) {
  return staged_tree(git_);
}

std::optional<Oid> Staged::store_tree() const try {
  if (!index_) {
    return std::nullopt;
  }
  const auto name = index_->tree_name();
  const bool is_stored = index_->has_object(name) ||
                         git_.attempt({"mktree", "--batch", "-z"}, index_->changed_folders())
                             .out.ends_with(name + '\n');
  return is_stored ? std::optional(name) : std::nullopt;
} catch (const libgit2::Unable&) {
  return std::nullopt;
}

bool Staged::may_hide_edits() const {
  return !index_ || index_->may_hide_edits();
}

Strings Staged::folders() const {
  return index_->folders();
}

Strings Staged::links() const {
  if (index_) {
    return index_->links();
  }
  Strings links;
  for (const auto& entry : git_.paths({"ls-files", "--stage", "-z"})) {
    if (entry.starts_with("120000 ")) {
      links.push_back(entry.substr(entry.find('\t') + 1));
    }
  }
  sort_unique(links);
  return links;
}

bool Staged::has_name_ending(std::string_view ending) const {
  return index_ ? index_->has_name_ending(ending)
                : std::ranges::any_of(files().list(""),
                                      [&](const auto& path) { return path.ends_with(ending); });
}

Strings staged_paths(const Git& git, const Oid& against) {
  return Staged(git).paths(against);
}

Oid staged_tree(const Git& git) {
  return PrivateIndex(git).git().run({"write-tree"});
}

}  // namespace okstra::git
