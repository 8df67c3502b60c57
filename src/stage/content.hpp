#pragma once

#include <functional>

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

/// Runs the plan's commands through `action`. The files outside the scope that they leave, pass or
/// fail, are remembered as by-products and named in a warning.
void noting_by_products(Session& session, const Git& git, const Scope& scope,
                        const std::function<void()>& action);

}  // namespace okstra
