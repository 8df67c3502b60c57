#pragma once

#include "agents/acp/turn.hpp"
#include "git/git.hpp"

namespace okstra::agents::acp {

/// Holds a read-only role to its word, since the protocol does not oblige an agent to ask. It is
/// made before the agent starts in a throwaway checkout.
class CheckoutGuard {
 public:
  CheckoutGuard(const Host& host, const Path& checkout);

  /// If the role has changed files, and its permitted commands do not account for that, puts them
  /// back and returns why its answer cannot stand. Files that git ignores are not compared.
  [[nodiscard]] std::optional<std::string> undo_edits(const Conduct& conduct) const;

 private:
  struct Files {
    Oid tracked;
    Strings untracked;
  };

  [[nodiscard]] Files files() const;

  Git git_;
  Oid commit_;
  Files before_;
};

}  // namespace okstra::agents::acp
