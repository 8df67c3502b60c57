#include "stage/merged_work.hpp"

#include <mutex>

#include "git/object_name.hpp"
#include "stage/base_movement.hpp"

namespace okstra::stage {
namespace {

/// Each line is "<tip> <commit that has its work>".
Path findings_file(const Workspace& workspace) {
  return workspace.location().common_dir / "okstra" / "merged";
}

std::map<Oid, Oid> read_findings(const Workspace& workspace) try {
  std::map<Oid, Oid> findings;
  for (const auto& line : split(read_if_present(findings_file(workspace)).value_or(""), '\n')) {
    if (const auto ids = split(line, ' ');
        ids.size() == 2 && std::ranges::all_of(ids, git::is_object_name)) {
      findings[ids[0]] = ids[1];
    }
  }
  return findings;
} catch (const Error&) {
  return {};  // All of it can be worked out again.
}

}  // namespace

bool MergedWork::holds_result(const TaskState& state, const Oid& result) {
  return is_result_merged(workspace_, state, result,
                          [&](const Oid& tip) { return holds(state.approved(), tip); });
}

void MergedWork::save() const try {
  if (news_.empty()) {
    return;
  }
  static std::mutex saving;
  const std::scoped_lock lock(saving);
  auto findings = news_;
  findings.merge(read_findings(workspace_));
  std::string text;
  for (const auto& [tip, holder] : findings) {
    text += fmt::format("{} {}\n", tip, holder);
  }
  write_file(findings_file(workspace_), text, FileKind::derived);
} catch (const Error&) {  // NOLINT(bugprone-empty-catch): a repository may be read-only
}

bool MergedWork::holds(const ledger::Approved& approval, const Oid& tip) {
  const auto& targets = targets_of(approval);
  if (!known_) {
    known_ = read_findings(workspace_);
  }
  const auto earlier = known_->contains(tip) ? known_->at(tip) : Oid();
  auto holder = std::ranges::find_if(
      targets, [&](const Oid& target) { return !earlier.empty() && descends(target, earlier); });
  if (holder == targets.end()) {
    holder = std::ranges::find_if(targets, [&](const Oid& target) {
      return git::is_merged(workspace_.git(), workspace_.repository(), tip, target);
    });
  }
  if (holder == targets.end()) {
    return false;
  }
  // All tasks move on to the same commit, so that one walk serves them when the branch next moves.
  if (*holder != earlier) {
    news_[tip] = *holder;
  }
  return true;
}

const std::vector<Oid>& MergedWork::targets_of(const ledger::Approved& approval) {
  const std::pair key{approval.base_branch, approval.elsewhere};
  if (!targets_.contains(key)) {
    targets_[key] = merge_targets(workspace_, approval);
  }
  return targets_.at(key);
}

bool MergedWork::descends(const Oid& target, const Oid& earlier) {
  const std::pair key{target, earlier};
  if (!descents_.contains(key)) {
    auto& repository = workspace_.repository();
    descents_[key] = target == earlier ||
                     (repository.find_commit(earlier) && repository.is_ancestor(earlier, target));
  }
  return descents_.at(key);
}

}  // namespace okstra::stage
