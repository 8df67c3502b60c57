#include "git/workspace.hpp"

#include "git/command_repository.hpp"
#include "git/library_repository.hpp"
#include "git/ref_names.hpp"
#include "git/settings.hpp"
#include "util/error.hpp"

namespace okstra::git {

std::unique_ptr<Repository> open_repository(const Git& git, const Config& config) {
  if (setting_text(config, Setting::backend) != "git" && !obstacle_to_libgit2(git, config)) {
    return open_with_libgit2(git);
  }
  return std::make_unique<CommandRepository>(git);
}

Workspace Workspace::fork() const {
  Workspace other(git_);
  other.config_ = config_;
  return other;
}

const Config& Workspace::config() {
  if (!config_) {
    config_ = std::make_shared<const Config>(git_);
  }
  return *config_;
}

Repository& Workspace::repository() {
  if (!repository_) {
    repository_ = open_repository(git_, config());
  }
  return *repository_;
}

Commit Workspace::commit(const std::string& revision) {
  if (auto found = repository().find_commit(revision)) {
    return std::move(*found);
  }
  if (revision == "HEAD") {
    throw misuse("HEAD is unborn: this branch has no commit yet")
        .hint("make one first: git commit --allow-empty -m 'Start'");
  }
  throw misuse("'{}' is not a commit in this repository", revision);
}

Oid Workspace::branch_tip(const std::string& branch) {
  const auto tip = repository().find_commit(branch_ref(branch));
  return tip ? tip->id : Oid();
}

std::string Workspace::identity() {
  for (const auto& name : {host().variable("GIT_COMMITTER_NAME"),
                           config().get("user.name").value_or(""), host().variable("USER")}) {
    if (!name.empty()) {
      return name;
    }
  }
  return "unknown";
}

std::string abbreviated(const Oid& id) {
  return id.substr(0, 10);
}

}  // namespace okstra::git
