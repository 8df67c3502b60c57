#include "git/library_repository.hpp"

#include <array>
#include <map>
#include <ranges>

#include "git/command_repository.hpp"
#include "git/libgit2.hpp"
#include "git/object_name.hpp"
#include "git/paths.hpp"

namespace okstra::git {
namespace {

using libgit2::check;
using libgit2::Handle;
using libgit2::make;
using libgit2::Unable;

/// The two agree on these. The finer points of revision syntax are left to git.
bool is_simple_revision(const std::string& revision) {
  if (revision.starts_with("refs/heads/") || revision.starts_with("refs/okstra/")) {
    return revision.find_first_of("^~:@") == std::string::npos;
  }
  return is_sha1_name(revision);
}

git_oid resolve(git_repository* repository, const std::string& revision, git_object_t type) {
  if (!is_simple_revision(revision)) {
    throw Unable();
  }
  const auto named = make(git_revparse_single, repository, revision.c_str());
  return *git_object_id(make(git_object_peel, named.get(), type).get());
}

git_oid target_of(const git_reference* ref) {
  return git_reference_type(ref) == GIT_REFERENCE_DIRECT
             ? *git_reference_target(ref)
             : *git_reference_target(make(git_reference_resolve, ref).get());
}

/// libgit2 says "not found" of a lost object too, so the ref is asked for on its own.
std::optional<git_oid> find_ref(git_repository* repository, const std::string& name) {
  git_reference* found = nullptr;
  const int code = git_reference_lookup(&found, repository, name.c_str());
  const Handle<git_reference> owned(found);
  if (code == GIT_ENOTFOUND) {
    return std::nullopt;
  }
  check(code);
  return target_of(found);
}

void add_refs(git_repository* repository, const char* pattern, std::map<std::string, Oid>& refs) {
  const auto matches = make(git_reference_iterator_glob_new, repository, pattern);
  git_reference* next = nullptr;
  for (int code = 0; (code = git_reference_next(&next, matches.get())) != GIT_ITEROVER;) {
    check(code);
    const Handle<git_reference> owned(next);
    const auto id = target_of(next);
    refs.emplace(git_reference_name(next), git_oid_tostr_s(&id));
  }
}

Handle<git_tree> tree_of(git_repository* repository, const Oid& revision) {
  const auto id = resolve(repository, revision, GIT_OBJECT_TREE);
  return make(git_tree_lookup, repository, &id);
}

Commit read_commit(git_repository* repository, const git_oid& id) {
  const auto stored = make(git_commit_lookup, repository, &id);
  if (git_commit_message_encoding(stored.get()) != nullptr) {
    throw Unable();  // git converts the message to UTF-8.
  }
  Commit commit{.id = git_oid_tostr_s(&id), .message = git_commit_message_raw(stored.get())};
  commit.tree = git_oid_tostr_s(git_commit_tree_id(stored.get()));
  for (unsigned i = 0; i < git_commit_parentcount(stored.get()); ++i) {
    commit.parents.emplace_back(git_oid_tostr_s(git_commit_parent_id(stored.get(), i)));
  }
  return commit;
}

/// Null unless the path leads to an entry of that type.
Handle<git_tree_entry> entry_at(const git_tree* tree, const std::string& path, git_object_t type) {
  git_tree_entry* found = nullptr;
  const int code = git_tree_entry_bypath(&found, tree, path.c_str());
  Handle<git_tree_entry> entry(found);
  // A lost tree on the way is also "not found", but by the object database.
  if (code == GIT_ENOTFOUND && git_error_last()->klass == GIT_ERROR_TREE) {
    return nullptr;
  }
  check(code);
  return git_tree_entry_type(found) == type ? std::move(entry) : nullptr;
}

Handle<git_tree> subtree(git_repository* repository, const git_tree_entry* entry) {
  return entry == nullptr ? nullptr : make(git_tree_lookup, repository, git_tree_entry_id(entry));
}

/// By name, with a slash after a folder's, so that a file and a folder are never a pair.
using EntryPairs = std::map<std::string, std::array<const git_tree_entry*, 2>>;

EntryPairs pair_entries(const std::array<const git_tree*, 2>& trees) {
  EntryPairs pairs;
  for (std::size_t side = 0; side < trees.size(); ++side) {
    const auto* tree = trees.at(side);
    for (std::size_t i = 0; tree != nullptr && i < git_tree_entrycount(tree); ++i) {
      const auto* entry = git_tree_entry_byindex(tree, i);
      const bool is_folder = git_tree_entry_type(entry) == GIT_OBJECT_TREE;
      pairs[std::string(git_tree_entry_name(entry)) + (is_folder ? "/" : "")].at(side) = entry;
    }
  }
  return pairs;
}

bool are_equal(const git_tree_entry* one, const git_tree_entry* other) {
  return one != nullptr && other != nullptr &&
         git_tree_entry_filemode(one) == git_tree_entry_filemode(other) &&
         git_oid_equal(git_tree_entry_id(one), git_tree_entry_id(other)) != 0;
}

using Visit = std::function<void(const std::string& path, const git_tree_entry* after)>;

/// Visits what differs, in order; a null tree is an empty one. libgit2's own diff reads the index
/// and obeys settings that hide submodules.
void compare(git_repository* repository, const git_tree* from, const git_tree* to,
             const std::string& prefix, const Visit& visit) {
  for (const auto& [name, entries] : pair_entries({from, to})) {
    const auto [before, after] = entries;
    if (are_equal(before, after)) {
      continue;
    }
    if (name.ends_with('/')) {
      compare(repository, subtree(repository, before).get(), subtree(repository, after).get(),
              prefix + name, visit);
    } else {
      visit(prefix + name, after);
    }
  }
}

bool have_same_file(const git_tree* one, const git_tree* other, const std::string& path) {
  return are_equal(entry_at(one, path, GIT_OBJECT_BLOB).get(),
                   entry_at(other, path, GIT_OBJECT_BLOB).get());
}

/// Throws Unable unless there is exactly one.
Oid only_merge_base(git_repository* repository, const git_oid& one, const git_oid& other) {
  git_oidarray bases{};
  check(git_merge_bases(&bases, repository, &one, &other));
  const std::unique_ptr<git_oidarray, decltype(&git_oidarray_dispose)> owned(&bases,
                                                                             git_oidarray_dispose);
  if (bases.count != 1) {
    throw Unable();
  }
  return git_oid_tostr_s(bases.ids);
}

class LibraryRepository final : public CommandRepository {
 public:
  using CommandRepository::CommandRepository;

  std::optional<Commit> find_commit(const std::string& revision) override try {
    if (!is_simple_revision(revision)) {
      return CommandRepository::find_commit(revision);
    }
    if (!revision.starts_with("refs/")) {
      return read_commit(library(), resolve(library(), revision, GIT_OBJECT_COMMIT));
    }
    const auto id = find_ref(library(), revision);
    return id ? std::optional(read_commit(library(), *id)) : std::nullopt;
  } catch (const Unable&) {
    return CommandRepository::find_commit(revision);
  }

  std::optional<std::string> read_file(const Oid& tree, const std::string& path) override try {
    const auto file = tree_path(path).value_or("");
    const auto entry = entry_at(tree_of(library(), tree).get(), file, GIT_OBJECT_BLOB);
    if (!entry) {
      return std::nullopt;
    }
    const auto blob = make(git_blob_lookup, library(), git_tree_entry_id(entry.get()));
    return std::string(static_cast<const char*>(git_blob_rawcontent(blob.get())),
                       git_blob_rawsize(blob.get()));
  } catch (const Unable&) {
    return CommandRepository::read_file(tree, path);
  }

  Strings list_files(const Oid& tree, const std::string& folder) override try {
    auto start = tree_path(folder);
    if (!start) {
      return {};
    }
    auto root = tree_of(library(), tree);
    if (!start->empty()) {
      root = subtree(library(), entry_at(root.get(), *start, GIT_OBJECT_TREE).get());
      *start += '/';
    }
    Strings files;
    compare(library(), nullptr, root.get(), *start, [&](const auto& path, const auto* entry) {
      if (git_tree_entry_type(entry) == GIT_OBJECT_BLOB) {
        files.push_back(path);
      }
    });
    return files;
  } catch (const Unable&) {
    return CommandRepository::list_files(tree, folder);
  }

  Strings changed_paths(const Oid& from_tree, const Oid& to_tree) override try {
    Strings paths;
    compare(library(), tree_of(library(), from_tree).get(), tree_of(library(), to_tree).get(), "",
            [&](const auto& path, const auto* /*after*/) { paths.push_back(path); });
    return paths;
  } catch (const Unable&) {
    return CommandRepository::changed_paths(from_tree, to_tree);
  }

  std::vector<Commit> history(const std::vector<Oid>& tips, const std::vector<Oid>& hidden) override
      try {
    const auto walk = make(git_revwalk_new, library());
    check(git_revwalk_sorting(walk.get(), GIT_SORT_TOPOLOGICAL));
    for (const auto& tip : tips) {
      const auto id = resolve(library(), tip, GIT_OBJECT_COMMIT);
      check(git_revwalk_push(walk.get(), &id));
    }
    for (const auto& boundary : hidden) {
      const auto id = resolve(library(), boundary, GIT_OBJECT_COMMIT);
      check(git_revwalk_hide(walk.get(), &id));
    }
    std::vector<Commit> commits;
    git_oid id{};
    for (int code = 0; (code = git_revwalk_next(&id, walk.get())) != GIT_ITEROVER;) {
      check(code);
      commits.push_back(read_commit(library(), id));
    }
    return commits;
  } catch (const Unable&) {
    return CommandRepository::history(tips, hidden);
  }

  bool is_ancestor(const Oid& ancestor, const Oid& descendant) override try {
    const auto older = resolve(library(), ancestor, GIT_OBJECT_COMMIT);
    const auto newer = resolve(library(), descendant, GIT_OBJECT_COMMIT);
    return git_oid_equal(&older, &newer) != 0 ||
           check(git_graph_descendant_of(opened(walker_), &newer, &older)) == 1;
  } catch (const Unable&) {
    return CommandRepository::is_ancestor(ancestor, descendant);
  }

  std::vector<Oid> independent_commits(const std::vector<Oid>& commits) override {
    // Each pair takes a walk here, while git answers for all in one process.
    constexpr std::size_t most_to_pair = 12;
    if (commits.size() > most_to_pair) {
      return CommandRepository::independent_commits(commits);
    }
    std::vector<Oid> tips;
    for (const auto& commit : commits) {
      if (std::ranges::none_of(tips, [&](const Oid& tip) { return is_ancestor(commit, tip); })) {
        std::erase_if(tips, [&](const Oid& tip) { return is_ancestor(tip, commit); });
        tips.push_back(commit);
      }
    }
    return tips;
  }

  std::optional<Oid> find_exact_squash(const Oid& tip, const Oid& target) override try {
    const auto base = only_merge_base(opened(walker_), resolve(library(), tip, GIT_OBJECT_COMMIT),
                                      resolve(library(), target, GIT_OBJECT_COMMIT));
    const auto paths = changed_paths(base, tip);
    const auto work = tree_of(library(), tip);
    // A file that the work deletes may be missing for another reason: that it was renamed.
    if (!std::ranges::all_of(paths, [&](const auto& path) {
          return entry_at(work.get(), path, GIT_OBJECT_BLOB) != nullptr;
        })) {
      return std::nullopt;
    }
    const auto is_squash = [&](const Oid& commit) {
      const auto tree = tree_of(library(), commit);
      const auto agree = [&](const auto& path) {
        return have_same_file(work.get(), tree.get(), path);
      };
      return std::ranges::all_of(paths, agree) && is_ancestor(base, commit);
    };
    if (is_squash(target)) {
      return target;
    }
    const auto commits = history({target}, {tip});
    for (const auto& commit : std::views::reverse(commits)) {
      if (is_squash(commit.id)) {
        return commit.id;
      }
    }
    return std::nullopt;
  } catch (const Unable&) {
    return std::nullopt;
  }

  std::map<std::string, Oid> local_refs() override try {
    const auto packed_at = [&] {
      std::error_code missing;
      return fs::last_write_time(git().location().common_dir / "packed-refs", missing);
    };
    const auto before = packed_at();
    std::map<std::string, Oid> found;
    for (const auto* pattern : {"refs/heads/*", "refs/tags/*"}) {
      add_refs(library(), pattern, found);
    }
    if (const auto stash = find_ref(library(), "refs/stash")) {
      found.emplace("refs/stash", git_oid_tostr_s(&*stash));
    }
    // libgit2 misses the refs that `git gc` packs while it reads.
    return packed_at() == before ? found : CommandRepository::local_refs();
  } catch (const Unable&) {
    return CommandRepository::local_refs();
  }

 private:
  /// Null once opening has failed, so that it is tried only once.
  using LazyHandle = std::optional<Handle<git_repository>>;

  git_repository* opened(LazyHandle& handle) {
    libgit2::start();
    if (!handle) {
      handle.emplace();
      handle = make(git_repository_open_ext, git().location().common_dir.c_str(),
                    unsigned{GIT_REPOSITORY_OPEN_NO_SEARCH}, nullptr);
    }
    if (!*handle) {
      throw Unable();
    }
    return handle->get();
  }

  git_repository* library() { return opened(reader_); }

  LazyHandle reader_;
  /// A walk wants each commit's bytes, which libgit2's cache drops for a commit that it has parsed.
  LazyHandle walker_;
};

}  // namespace

std::unique_ptr<Repository> open_with_libgit2(const Git& git) {
  return std::make_unique<LibraryRepository>(git);
}

}  // namespace okstra::git
