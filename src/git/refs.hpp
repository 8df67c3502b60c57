#pragma once

#include <optional>
#include <string>
#include <vector>

#include "git/git.hpp"
#include "git/ref_names.hpp"

namespace okstra::git {

/// The branch that HEAD is on, without "refs/heads/", born or not; nothing when detached.
std::optional<std::string> current_branch(const Git& git);

/// The commits being merged in, if a merge is under way.
std::vector<Oid> merge_heads(const Git& git);

/// The branch being rebased ("" for a detached HEAD), if a rebase is under way.
std::optional<std::string> rebased_branch(const Git& git);

/// An error if HEAD is unborn.
Oid head_commit(const Git& git);

// These move the HEAD of a worktree that nobody else is using, and leave its files alone.
void detach_head(const Git& git, const Oid& commit);
void attach_head(const Git& git, const std::string& branch);

/// The full name of the ref that a revision stands for, through any symbolic ref; empty for none.
std::string full_ref_name(const Git& git, const std::string& revision);

/// What a symbolic ref points at, born or not.
std::optional<std::string> symbolic_target(const Git& git, const std::string& ref);

/// The ref that a branch follows, both by full name; empty for none.
std::string upstream_ref(const Git& git, const std::string& ref);

/// A worktree that is on it follows.
void rename_branch(const Git& git, const std::string& from, const std::string& to);

bool is_valid_branch_name(const Git& git, const std::string& name);

}  // namespace okstra::git
