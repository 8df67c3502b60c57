#include "sandbox/policy.hpp"

#include <algorithm>
#include <map>

namespace okstra::sandbox {
namespace {

/// is_within() for paths that are known to be normal, at a small part of its cost.
bool lies_in(const Path& path, const Path& folder) {
  const auto& text = path.native();
  const auto length = folder.native().size();
  return text.starts_with(folder.native()) &&
         (length == 1 || text.size() == length || text[length] == '/');
}

/// A later rule for a path replaces an earlier one.
class RuleSet {
 public:
  void add(const Rule& rule) { rules_[rule.path] = rule; }

  void add(const Paths& paths, Access access) {
    for (const auto& path : paths) {
      add({path, access});
    }
  }

  /// A folder that has a rule cannot be renamed. Otherwise a process could move a parent of what is
  /// read-only away, and put its own files at the same path. Only root can rename one at the top.
  void fix_parents_in_place() {
    const auto before = policy();
    for (const auto& rule : before.rules) {
      for (auto parent = rule.path.parent_path();
           rule.access != Access::writable && parent.parent_path().has_relative_path();
           parent = parent.parent_path()) {
        if (const auto& above = before.rule_for(parent);
            above.access == Access::writable && above.source.empty()) {
          add({parent, Access::writable});
        }
      }
    }
  }

  /// Paths compare part by part, so a folder comes before all that is in it.
  [[nodiscard]] Policy policy() const {
    return {.rules = mapped(rules_, [](const auto& entry) { return entry.second; })};
  }

 private:
  std::map<Path, Rule> rules_;
};

bool lies_in_any(const Path& path, const Paths& folders) {
  return std::ranges::any_of(folders, [&](const auto& folder) { return lies_in(path, folder); });
}

void add_confinement(RuleSet& rules, const Places& places) {
  rules.add({"/", Access::read_only});
  rules.add(filtered(places.needed, [](auto& path) { return lies_in(path, temporary_folder); }),
            Access::read_only);
  rules.add({temporary_folder, Access::writable, places.private_temporary});
  for (const auto& cache : places.caches) {
    if (!lies_in_any(cache.path, places.writable)) {
      rules.add(cache);
    }
  }
  rules.add(places.credentials, Access::hidden);
  rules.add(places.agent_state, Access::writable);
}

}  // namespace

const Rule& Policy::rule_for(const Path& path) const {
  return *std::find_if(rules.rbegin(), std::prev(rules.rend()),
                       [&](const Rule& rule) { return lies_in(path, rule.path); });
}

bool has_network(Level level, Purpose purpose, bool plan_needs_network) {
  return level != Level::confine || purpose != Purpose::check || plan_needs_network;
}

Policy make_policy(Level level, Purpose purpose, const Places& places, bool plan_needs_network) {
  const bool is_confined = level == Level::confine;
  RuleSet rules;
  rules.add({"/", Access::writable});
  if (is_confined) {
    add_confinement(rules, places);
  }
  rules.add(places.guarded, Access::read_only);
  // A setup may install a hook manager's files.
  if (purpose != Purpose::setup) {
    rules.add(places.worktree_hooks, Access::read_only);
  }
  rules.add(places.readable, Access::read_only);
  rules.add(places.writable, Access::writable);
  rules.add({places.worktree, Access::writable});
  rules.add({places.worktree / ".git", Access::read_only});
  for (const auto& rule : places.git) {
    rules.add(rule);
  }
  rules.fix_parents_in_place();

  auto policy = rules.policy();
  policy.has_network = has_network(level, purpose, plan_needs_network);
  policy.is_isolated = is_confined;
  return policy;
}

}  // namespace okstra::sandbox
