#pragma once

#include <git2.h>

#include <exception>
#include <memory>

namespace okstra::git::libgit2 {

/// libgit2 failed, or might not give git's answer. The cause does not matter: git is asked next.
struct Unable : std::exception {};

inline int check(int code) {
  if (code < 0) {
    throw Unable();
  }
  return code;
}

/// Comes before any other call. Only the first costs anything.
inline void start() {
  static const int started = git_libgit2_init();
  check(started);
}

struct Release {
  void operator()(git_blob* blob) const { git_blob_free(blob); }
  void operator()(git_commit* commit) const { git_commit_free(commit); }
  void operator()(git_object* object) const { git_object_free(object); }
  void operator()(git_odb* database) const { git_odb_free(database); }
  void operator()(git_odb_object* object) const { git_odb_object_free(object); }
  void operator()(git_reference* reference) const { git_reference_free(reference); }
  void operator()(git_reference_iterator* refs) const { git_reference_iterator_free(refs); }
  void operator()(git_repository* repository) const { git_repository_free(repository); }
  void operator()(git_revwalk* walk) const { git_revwalk_free(walk); }
  void operator()(git_tree* tree) const { git_tree_free(tree); }
  void operator()(git_tree_entry* entry) const { git_tree_entry_free(entry); }
};

template <typename Object>
using Handle = std::unique_ptr<Object, Release>;

/// Calls a function whose first parameter receives a new object, and owns that object.
template <typename Object, typename... Parameters, typename... Arguments>
Handle<Object> make(int (*function)(Object**, Parameters...), Arguments... arguments) {
  Object* object = nullptr;
  check(function(&object, arguments...));
  return Handle<Object>(object);
}

}  // namespace okstra::git::libgit2
