#pragma once

#include <functional>
#include <memory>
#include <string>

#include "git/file_copy.hpp"
#include "git/prepared_index.hpp"
#include "ledger/gate_cache.hpp"
#include "plan/scope.hpp"
#include "stage/session.hpp"

namespace okstra::stage {

/// What is in a stage's worktree now.
struct Content {
  Oid tree;
  git::Unstaged
      changes;        ///< What staging it takes. By-products and untouched files are no part of it.
  Strings untracked;  ///< By-products too.
  std::string digest;                               ///< See git::content_digest().
  std::shared_ptr<const git::PreparedIndex> index;  ///< With the changes staged, if it has any.
};

/// Refuses by name any untracked file outside the scope that the plan's commands did not make.
Content read_content(Session& session, const Git& git, const ledger::StageRules& rules);

/// The same, for a caller that has just found what is unstaged.
Content content_with(Session& session, const Git& git, const ledger::StageRules& rules,
                     git::Unstaged unstaged, const Content& earlier = {});

/// git::content_tree(), which need not be worked out while the files are as they were `earlier`.
Oid tree_since(const Git& git, const git::Unstaged& unstaged, const Content& earlier);

/// Where that tree differs from the stage's branch, outside its scope.
Strings uncommitted_strays(Session& session, const Git& git, const ledger::StageRules& rules,
                           const Oid& tree);

/// Puts back the tracked files outside the scope that have changed between two trees of the
/// worktree's content, with a warning that names the culprit. Returns them as they were changed.
git::FileCopies undo_rewrites(Session& session, const Git& git, const plan::Scope& scope,
                              const Oid& before, const Oid& now, std::string_view culprit);

/// What is left of that content once exactly it has been committed.
Content as_committed(const Content& content);

/// read_content() after a commit. What its hooks have left outside the scope are by-products.
Content content_after_hooks(Session& session, const Git& git, const ledger::StageRules& rules,
                            const Content& before);

// A by-product is an untracked file outside a stage's scope that appeared while the plan's own
// commands ran. It is neither hashed nor committed.

enum class MadeBy { setup, checks };

/// Notes the by-products of a run that was killed before it could. What was written later is not
/// counted.
void note_killed_run(Session& session, const Git& git, const plan::Scope& scope);

/// Runs the plan's commands through `action`, one such run at a time in a worktree. The by-products
/// that they leave, pass or fail, are remembered and named in a warning. The tracked files that a
/// setup changes stay untouched ones. It takes the untracked files as they are before, and returns
/// what is unstaged after.
git::Unstaged noting_by_products(Session& session, const Git& git, const plan::Scope& scope,
                                 const Strings& untracked, const std::function<void()>& action,
                                 MadeBy maker = MadeBy::setup);

/// Keeps the by-products of checks out of a worktree while it lives, so that no check can pass on a
/// file that the commit will lack. Those of the setup stay.
class HiddenByProducts {
 public:
  /// Hides those of earlier runs. `content` has to outlive this object.
  HiddenByProducts(const Git& git, const Content& content);
  HiddenByProducts(const HiddenByProducts&) = delete;
  HiddenByProducts& operator=(const HiddenByProducts&) = delete;
  /// Puts back those that have not been made anew.
  ~HiddenByProducts();

  /// Hides those made since, and returns what else is unstaged.
  git::Unstaged hide_new(const plan::Scope& scope);

  [[nodiscard]] const Strings& paths() const { return paths_; }

 private:
  void hide(const std::string& path);
  [[nodiscard]] bool was_by_product(const std::string& path) const;

  const Git& git_;
  const Content& content_;
  Strings paths_;
};

}  // namespace okstra::stage
