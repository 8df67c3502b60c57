#pragma once

#include <memory>

#include "git/repository.hpp"

namespace okstra::git {

/// The features of this repository that libgit2 fails at or, worse, overlooks, for a message.
std::optional<std::string> obstacle_to_libgit2(const Git& git, const Config& config);

/// Reads objects with libgit2, which it starts only when first needed. It asks git whatever libgit2
/// fails at, and leaves it to git to change refs and worktrees: libgit2 would skip the user's
/// reference-transaction hook, and leave a lock behind if we were killed.
std::unique_ptr<Repository> open_with_libgit2(const Git& git);

}  // namespace okstra::git
