#include "git/refs.hpp"

#include "git/discovery.hpp"

namespace okstra::git {
namespace {

std::string branch_of(std::string_view ref) {
  return branch_name(ref) == ref ? "" : std::string(branch_name(ref));
}

}  // namespace

std::optional<std::string> current_branch(const Git& git) {
  if (const auto head = read_head_file(git)) {
    return head->branch;
  }
  const auto ref = symbolic_target(git, "HEAD");
  return ref ? std::optional(branch_of(*ref)) : std::nullopt;
}

std::vector<Oid> merge_heads(const Git& git) {
  return split_list(read_if_present(git.location().git_dir / "MERGE_HEAD").value_or(""), "\n");
}

std::optional<std::string> rebased_branch(const Git& git) {
  for (const char* folder : {"rebase-merge", "rebase-apply"}) {
    if (const auto ref = read_if_present(git.location().git_dir / folder / "head-name")) {
      return branch_of(trim(*ref));
    }
  }
  return std::nullopt;
}

Oid head_commit(const Git& git) {
  const auto head = read_head_file(git);
  return head && !head->commit.empty() ? head->commit : git.run({"rev-parse", "HEAD"});
}

void detach_head(const Git& git, const Oid& commit) {
  if (read_head_file(git)) {
    write_if_changed(git.location().git_dir / "HEAD", commit + '\n');
  } else {
    git.run({"update-ref", "--no-deref", "HEAD", commit});
  }
}

void attach_head(const Git& git, const std::string& branch) {
  if (read_head_file(git)) {
    write_if_changed(git.location().git_dir / "HEAD", fmt::format("ref: {}\n", branch_ref(branch)));
  } else {
    git.run({"symbolic-ref", "HEAD", branch_ref(branch)});
  }
}

std::string full_ref_name(const Git& git, const std::string& revision) {
  return first_line(
      git.attempt({"rev-parse", "--verify", "--symbolic-full-name", "--end-of-options", revision})
          .out);
}

std::optional<std::string> symbolic_target(const Git& git, const std::string& ref) {
  return git.query({"symbolic-ref", "--quiet", ref});
}

std::string upstream_ref(const Git& git, const std::string& ref) {
  return git.run({"for-each-ref", "--format=%(upstream)", ref});
}

void rename_branch(const Git& git, const std::string& from, const std::string& to) {
  git.run({"branch", "--move", "--", from, to});
}

bool is_valid_branch_name(const Git& git, const std::string& name) {
  return git.attempt({"check-ref-format", "--branch", name}).ok();
}

}  // namespace okstra::git
