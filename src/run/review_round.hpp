#pragma once

#include <string>

#include "review/blocks.hpp"
#include "run/options.hpp"

namespace okstra::run {

struct ReviewRound {
  Strings stages;
  Oid commit;
  /// With none, the code reviewer answers for both. A phase that it leaves out stays missing.
  std::optional<ledger::ReviewKind> kind = ledger::ReviewKind::spec;
  bool parallel = false;
  bool last = false;
  std::string directive;
};

/// Has a new reviewer judge the stages in a throwaway checkout, and saves its verdicts. An answer
/// that cannot be used is asked for once more; after that a person must decide.
void review_round(Session& session, const Run& run, const ReviewRound& round);

/// The same for both phases at once.
void review_in_parallel(Session& session, const Run& run, ReviewRound round);

/// Has the spec reviewer say, with a block that is not saved, whether a stage under way may change
/// the old tests that `request` names. With no usable answer, a person must decide.
review::ReviewBlock rule_on_tests(Session& session, const Run& run, const std::string& stage,
                                  const std::string& request);

/// Spends the task's one automatic retry, unless another stage has just done so: the debugger says
/// why the stages keep failing. `feedback` names files of the state directory.
void diagnose(Session& session, const Run& run, const Strings& stages, const Oid& commit,
              const Strings& feedback);

}  // namespace okstra::run
