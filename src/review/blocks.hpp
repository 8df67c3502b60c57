#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ledger/events.hpp"

namespace okstra::review {

/// One stage's part of a reviewer's answer.
struct ReviewBlock {
  std::string stage;  ///< The plan's id, not the block's `tid`.
  ledger::ReviewKind kind = ledger::ReviewKind::spec;
  ledger::Judgement judgement = ledger::Judgement::needs_fix;
  std::string report;
};

struct ExpectedBlocks {
  std::string fid;
  Strings stages;
  /// With a kind, there must be one block of it for each of the stages. Without, as from a
  /// person, any of the stages may have a block of either kind.
  std::optional<ledger::ReviewKind> kind;
  bool needs_every_stage = kind.has_value();
};

/// All of the blocks or none: a missing, repeated, empty, nested or unknown one is refused.
std::vector<ReviewBlock> parse_review_blocks(std::string_view answer,
                                             const ExpectedBlocks& expected);

/// The `fid` of the first block, which is empty if it has none. Nothing if no block opens.
std::optional<std::string> first_review_fid(std::string_view answer);

}  // namespace okstra::review
