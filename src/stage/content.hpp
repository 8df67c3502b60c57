#pragma once

#include "ledger/card.hpp"
#include "stage/session.hpp"

namespace okstra {

/// What is in a stage's worktree now.
struct Content {
  Oid tree;
  Strings untracked;  ///< The new files that are part of it. By-products are not.
};

/// Refuses by name any untracked file outside the scope that the plan's commands did not make.
Content read_content(Session& session, const Git& git, const Card& card);

}  // namespace okstra
