#include "git/index_reader.hpp"

#include <fmt/format.h>

#include "git/bytes.hpp"

namespace okstra::git {
namespace {

/// One member of a folder. A subfolder's name ends with a slash, which gives git's order.
struct FolderMember {
  std::uint32_t mode = 0;
  std::string name;
  RawOid id;  ///< Empty for a subfolder in the index.

  [[nodiscard]] bool is_folder() const { return mode == folder_mode; }
};

using FolderMembers = std::vector<FolderMember>;

FolderMembers members_in_index(const IndexFile& index, const std::string& folder) {
  FolderMembers members;
  for (auto rest = entries_below(index.entries(), folder); !rest.empty();) {
    const auto& [path, id, mode, status] = rest.front();
    const auto slash = path.find('/', folder.size());
    if (slash == std::string_view::npos) {
      members.push_back({mode, std::string(path.substr(folder.size())), id});
      rest = rest.subspan(1);
    } else {
      const auto subfolder = path.substr(0, slash + 1);
      members.push_back({folder_mode, std::string(subfolder.substr(folder.size()))});
      rest = rest.subspan(entries_below(rest, subfolder).size());
    }
  }
  return members;
}

FolderMembers members_in_tree(std::string_view rest) {
  FolderMembers members;
  while (!rest.empty()) {
    FolderMember member{.mode = bytes::take_digits<std::uint32_t>(rest, ' ', 8),
                        .name = std::string(bytes::take_until(rest, '\0')),
                        .id = bytes::take(rest, raw_oid_size)};
    member.name += member.is_folder() ? "/" : "";
    // git reads the modes of its earliest years, such as 100664, as today's.
    bytes::expect(member.is_folder() || is_entry_mode(member.mode));
    bytes::expect(members.empty() || members.back().name < member.name);
    members.push_back(std::move(member));
  }
  return members;
}

git_oid from_raw(RawOid raw) {
  git_oid id{};
  libgit2::check(git_oid_fromraw(&id, reinterpret_cast<const unsigned char*>(raw.data())));
  return id;
}

RawOid as_raw(const git_oid& id) {
  return {reinterpret_cast<const char*>(id.id), raw_oid_size};
}

git_oid from_hexadecimal(const Oid& name) {
  git_oid id{};
  bytes::expect(name.size() == 2 * raw_oid_size);
  libgit2::check(git_oid_fromstr(&id, name.c_str()));
  return id;
}

/// A line of what `git mktree -z` reads.
std::string listed(const FolderMember& member, std::string_view name, const git_oid& id) {
  const auto* leaf_type = member.mode == submodule_mode ? "commit" : "blob";
  const auto* type = member.is_folder() ? "tree" : leaf_type;
  return fmt::format("{:o} {} {}\t{}", member.mode, type, git_oid_tostr_s(&id), name) + '\0';
}

/// Any `listings` get each folder whose tree git has not noted, after the folders in it.
git_oid name_of_folder(const IndexFile& index, const std::string& folder,
                       std::string* listings = nullptr) {
  if (const auto known = index.known_tree(folder); !known.empty()) {
    return from_raw(known);
  }
  libgit2::start();
  std::string tree;
  std::string listing;
  for (const auto& member : members_in_index(index, folder)) {
    const auto id = member.is_folder() ? name_of_folder(index, folder + member.name, listings)
                                       : from_raw(member.id);
    const auto name = member.name.substr(0, member.name.find('/'));
    tree.append(fmt::format("{:o} {}", member.mode, name)).append(1, '\0').append(as_raw(id));
    listing += listings == nullptr ? "" : listed(member, name, id);
  }
  if (listings != nullptr) {
    listings->append(listing).push_back('\0');
  }
  git_oid id{};
  libgit2::check(git_odb_hash(&id, tree.data(), tree.size(), GIT_OBJECT_TREE));
  return id;
}

const Path& ordinary_index_file(const Git& git) {
  bytes::expect(git.is_ordinary());
  return git.index_file();
}

}  // namespace

IndexReader::IndexReader(const Git& git)
    : objects_(git.location().common_dir / "objects"), index_(ordinary_index_file(git)) {}

Strings IndexReader::changes_since(const Oid& commit) {
  const auto content = object(from_hexadecimal(commit), GIT_OBJECT_COMMIT);
  std::string_view rest = content;
  bytes::expect(bytes::take_until(rest, ' ') == "tree");
  const auto tree = from_hexadecimal(Oid(bytes::take_until(rest, '\n')));
  Strings changes;
  compare("", as_raw(tree), changes);
  return changes;
}

Oid IndexReader::tree_name() const {
  const auto id = name_of_folder(index_, "");
  libgit2::start();
  return git_oid_tostr_s(&id);
}

bool IndexReader::has_object(const Oid& name) {
  const auto id = from_hexadecimal(name);
  return git_odb_exists(database(), &id) == 1;
}

std::string IndexReader::changed_folders() const {
  std::string listings;
  name_of_folder(index_, "", &listings);
  return listings;
}

std::optional<std::string> IndexReader::read(const std::string& path) {
  const auto entries = index_.entries();
  const auto found = std::ranges::lower_bound(entries, path, {}, &IndexFile::Entry::path);
  if (found == entries.end() || found->path != path || found->mode == submodule_mode) {
    return std::nullopt;
  }
  return object(from_raw(found->id), GIT_OBJECT_BLOB);
}

Strings IndexReader::list(const std::string& folder) const {
  Strings files;
  for (const auto& entry : entries_below(index_.entries(), folder.empty() ? "" : folder + '/')) {
    if (entry.mode != submodule_mode) {
      files.emplace_back(entry.path);
    }
  }
  return files;
}

Strings IndexReader::links() const {
  Strings links;
  for (const auto& entry : index_.entries()) {
    if (S_ISLNK(entry.mode)) {
      links.emplace_back(entry.path);
    }
  }
  return links;
}

bool IndexReader::has_name_ending(std::string_view ending) const {
  return std::ranges::any_of(index_.entries(),
                             [&](const auto& entry) { return entry.path.ends_with(ending); });
}

Strings IndexReader::folders() const {
  Strings folders;
  std::string_view previous;
  for (const auto& [path, id, mode, status] : index_.entries()) {
    const auto shared = std::ranges::mismatch(path, previous).in1 - path.begin();
    for (auto slash = path.find('/', static_cast<std::size_t>(shared));
         slash != std::string_view::npos; slash = path.find('/', slash + 1)) {
      folders.emplace_back(path.substr(0, slash));
    }
    previous = path;
  }
  return folders;
}

/// Walks both sides in step. An empty `tree` stands for a folder that the commit lacks.
void IndexReader::compare(const std::string& folder, RawOid tree, Strings& changes) {
  if (!tree.empty() && tree == index_.known_tree(folder)) {
    return;
  }
  const auto content = tree.empty() ? "" : object(from_raw(tree), GIT_OBJECT_TREE);
  const auto committed = members_in_tree(content);
  const auto staged = members_in_index(index_, folder);
  auto old = committed.begin();
  auto now = staged.begin();
  while (old != committed.end() || now != staged.end()) {
    const bool has_old = old != committed.end() && (now == staged.end() || old->name <= now->name);
    const bool has_now = !has_old || (now != staged.end() && old->name == now->name);
    const auto& member = has_old ? *old : *now;
    if (member.is_folder()) {
      compare(folder + member.name, has_old ? old->id : RawOid(), changes);
    } else if (!has_old || !has_now || old->mode != now->mode || old->id != now->id) {
      changes.push_back(folder + member.name);
    }
    old += has_old ? 1 : 0;
    now += has_now ? 1 : 0;
  }
}

std::string IndexReader::object(const git_oid& id, git_object_t type) {
  const auto stored = libgit2::make(git_odb_read, database(), &id);
  bytes::expect(git_odb_object_type(stored.get()) == type);
  return {static_cast<const char*>(git_odb_object_data(stored.get())),
          git_odb_object_size(stored.get())};
}

git_odb* IndexReader::database() {
  if (!database_) {
    libgit2::start();
    database_ = libgit2::make(git_odb_open, objects_.c_str());
  }
  return database_.get();
}

}  // namespace okstra::git
