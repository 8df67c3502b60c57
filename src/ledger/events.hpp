#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "git/git.hpp"
#include "ledger/proof.hpp"
#include "plan/plan.hpp"
#include "util/names.hpp"

namespace okstra::ledger {

// What the rows of `consumers.jsonl` say. docs/files.md gives their keys.

struct TaskCreated {
  std::string origin;    ///< The worktree that it was created in; see Task::locate().
  std::string task_dir;  ///< From the top of that worktree.
};

/// A file that was approved: the plan, or one of its companions.
struct ApprovedFile {
  std::string path;    ///< From the top of the worktree, if it is inside.
  std::string name;    ///< In the snapshot.
  std::string digest;  ///< Of its canonical text.
};

struct Approved {
  std::string snapshot;
  Oid base;
  std::string base_branch;  ///< A full ref; empty if the base was no branch.
  std::string origin;
  std::vector<ApprovedFile> files;  ///< The plan first.
  Strings added_post;               ///< As `--post` takes them, for the next approval.
  std::string added_setup;
  Strings reopened;   ///< The done stages whose contract it changed, and that are open again.
  Strings kept_done;  ///< Those that stay done all the same, or are done again: `--keep-done`.
  Strings revised;    ///< The stages whose contract it changed while they were under way.
  Strings left;       ///< The stages that had been started, and that its plan no longer has.
  std::string branch_prefix;  ///< Holds from this row on; empty leaves the task's as it is.
  plan::ProofLevel proof = plan::ProofLevel::off;
  bool elsewhere = false;  ///< In another clone, which has the files. The replay sets it.
};

enum class Driver { person, run };
inline constexpr auto driver_names = names_of<Driver>("person", "run");

struct Started {
  std::string stage;
  std::string branch;
  std::string worktree;
  Oid base;
  Driver driver = Driver::person;
};

/// The worktree is ready. Until this row, the next `start` resumes the reservation.
struct Prepared {
  std::string stage;
  bool needs_setup = false;  ///< It was made without running any command of the plan.
};

struct Done {
  std::string stage;
  std::string carry_path;  ///< From the state directory.
  std::string carry_hash;
  Oid head;
  Oid tree;
  std::vector<Oid> commits;
  std::string empty_reason;
  /// For a fix of the whole task, or of a conflict with its base: the other stages whose files it
  /// changed. Their reviews are due again.
  Strings touched;
  std::string proof;  ///< The verdict, under `guard` and `require`. The carry has the rest.
  std::vector<BrokenTest> accepted_tests;
  bool left_worktree = false;  ///< Its worktree went back to the pool.
};

/// An implementer has asked to break these old tests, and may.
struct TestsAccepted {
  std::string stage;
  std::vector<plan::TestChange> tests;
};

struct Released {
  std::string stage;
  std::string taken_from;  ///< Under `--force`, who held it in another clone.
};

struct Widened {
  std::string stage;
  Strings paths;
  std::string reason;
};

struct Conflict {
  Oid ours;
  Oid theirs;
  Strings stages;  ///< Those that changed the paths; the last is that of `theirs`.
  Strings paths;
  bool with_base = false;  ///< `theirs` is the task's base instead.
};

struct FixOpened {
  std::string stage;
  std::string fixes;
  std::string reason;
  Strings feedback;  ///< Files of the state directory that say what to fix.
  std::optional<Conflict> merge;
};

/// The first stage takes over the files and commands of the others.
struct Folded {
  Strings stages;
  std::string reason;
};

struct ByProductsSeen {
  Strings paths;
};

/// A check has failed, and then passed on the same tree in a fresh checkout.
struct Flaked {
  std::string stage;  ///< Empty for the suite.
  std::string command;
  Oid tree;
  int exit_code = 0;  ///< Of the run that failed.
};

/// A worker's process has ended.
struct Dispatched {
  Strings stages;
  std::string role;
  std::string worker;
  std::string program;
  std::string model;
  std::string upgraded_from;
  std::string fallback_from;
  std::string took_over_from;  ///< The role's own worker, for a fallback worker.
  int attempt = 1;
  std::string outcome;
  std::string cause;
  std::int64_t input_tokens = 0;
  std::int64_t cached_tokens = 0;
  std::int64_t output_tokens = 0;
  std::optional<double> cost_usd;
  std::int64_t duration_ms = 0;
  std::string log;
  std::string sandbox;       ///< The level; empty in a row from before there were any.
  bool own_sandbox = false;  ///< The agent had its own instead, and the level held for the checks.
};

enum class AttemptResult { claimed_done, needs_files, has_question, blocked, failed, rejected };
inline constexpr auto attempt_result_names = names_of<AttemptResult>(
    "claimed-done", "needs-files", "has-question", "blocked", "failed", "rejected");

/// What an implementer answered or, for `rejected`, what okstra found when it checked the claim.
struct Attempted {
  std::string stage;
  AttemptResult result = AttemptResult::failed;
  std::string detail;  ///< The question, the reason or the failure.
  Strings files;
  std::string message;
  Strings identifiers;
  Strings notes;
  Strings concerns;
  std::vector<plan::TestChange> tests;  ///< The old ones that its question asks to change.
  int revision = 0;  ///< That of the stage's contract which the implementer was given.
};

enum class ReviewKind { spec, code };
inline constexpr auto review_kind_names = names_of<ReviewKind>("B", "C");

enum class Judgement { pass, ready_to_merge, needs_fix, needs_discussion };
inline constexpr auto judgement_names =
    names_of<Judgement>("PASS", "READY_TO_MERGE", "NEEDS_FIX", "NEEDS_DISCUSSION");

struct Verdict {
  std::string stage;
  ReviewKind kind = ReviewKind::spec;
  Judgement judgement = Judgement::needs_fix;
  std::vector<Oid> heads;  ///< Of the stage and its fixes, when it was given.
  std::string report;      ///< From the state directory.
};

/// One answer's verdicts share a row, so that all of them are saved or none is.
struct Reviewed {
  std::vector<Verdict> verdicts;
  std::string reviewer;
  std::string model;
  std::string fallback_from;
  bool parallel = false;  ///< Half of the first pair.
  bool last = false;      ///< The closing look at the whole, under per-task review.
};

struct LastReviewSkipped {
  std::string reason;
};

/// Another round after a hard gate.
struct RetryGranted {
  bool automatic = false;
  std::string diagnosis;  ///< The debugger's, from the state directory.
};

struct Verified {
  Oid commit;
  bool passed = false;
  Strings failures;
  Strings stages;    ///< Those whose commands failed.
  Strings warnings;  ///< What a pass should be read with.
};

/// A clone has taken up or laid down work that only one may do; see run/job_claim.hpp.
struct ClaimMoved {
  std::string claim;
  bool held = false;
  std::string taken_from;  ///< Under `--take-over`, who held it.
  Oid result;              ///< What the conclusion has integrated, when it is laid down.
};

/// A run has ended with these stages still in its hands, so other clones should not wait for them.
struct Paused {
  Strings stages;
};

/// Where the branch of a pull request stood after others had pushed to it.
struct PushedTip {
  std::string branch;
  Oid commit;
};

/// A fix of the whole task. It is a stage of its own, and is reviewed against its text.
struct TaskFixOpened {
  std::string stage;
  std::string title;
  std::string text;
  Strings stages;         ///< Those whose files and commands it has.
  Strings files;          ///< Further ones.
  Strings taken;          ///< The keys of the comments and checks of a pull request that it is for.
  std::string for_stage;  ///< The one that this request is for, if it is not for the whole task.
  std::optional<PushedTip> adopted;
  Oid starts_with;  ///< Has the commits up to that tip, on top of the result. They are its own.
  bool only_commits = false;  ///< It asks for nothing besides them.
};

/// The task builds on another commit from here on.
struct BaseMoved {
  Oid base;
  std::string base_branch;  ///< A full ref; empty if the base is no branch.
};

/// The commit that stands for a done stage's head in a rewritten history.
struct StageCopy {
  std::string stage;
  Oid head;
};

/// The task's history was rewritten, by a person's rebase or by okstra.
struct Rewritten {
  Oid result;  ///< It takes the place of any earlier one. Empty if nothing was integrated.
  std::vector<StageCopy> copies;
  std::optional<BaseMoved> onto;
  Strings resolved;  ///< The files in which a person may have resolved a conflict.
};

/// The result holds changes that are no stage's, so these stages' reviews are due again.
struct EditedByHand {
  Oid result;
  std::vector<Oid> commits;
  Strings paths;
  Strings stages;
};

/// Work was taken out of the task.
struct Dropped {
  Strings stages;
  Strings redone;            ///< Those of them that are to be done anew.
  std::string directive;     ///< For the first of those.
  std::vector<Oid> commits;  ///< Theirs, which no result may hold any more.
  Rewritten rest;
};

/// Some stages have passed their checks and the suite on this tree, without the others.
struct PartVerified {
  Oid tree;
  Strings stages;
  Strings warnings;
};

enum class History { merge, linear, squash };
inline constexpr auto history_names = names_of<History>("merge", "linear", "squash");

/// How the task is handed off from here on. What is empty is left to the settings.
struct HandoffChosen {
  Strings stages;
  bool stack = false;
  bool draft = false;
  std::optional<History> history;
  std::string branch;  ///< What the branches of a stack start with.
  std::string remote;
  std::string base;

  bool operator==(const HandoffChosen&) const = default;
};

enum class BranchStep { made, pushed, adopted, merged };
inline constexpr auto branch_step_names =
    names_of<BranchStep>("made", "pushed", "adopted", "merged");

/// Where the branch of a pull request stands; see request_branches.hpp.
struct HandoffBranch {
  std::string branch;
  BranchStep step = BranchStep::made;
  Oid commit;
  std::string stage;  ///< Empty for the whole task.
  Oid tree;           ///< The verified one that it was last given.
  History history = History::merge;
  Strings stages;          ///< The stages and fixes whose work it holds.
  std::vector<Oid> heads;  ///< Those that they were done with.
  Oid task_base;
  std::vector<Oid> built_on;
  bool local = false;
  std::string remote;
  std::string base;  ///< The branch that the request is to be merged into.
  std::string url;
  std::string body_digest;  ///< Of the description that okstra last gave the request.

  bool operator==(const HandoffBranch&) const = default;
};

/// The task was given up. No earlier row counts towards its next approval.
struct Abandoned {
  std::vector<Oid> commits;  ///< Those of its stages, which no result may hold any more.
  Oid verified;              ///< Its result, if that had passed.
};

using Event =
    std::variant<TaskCreated, Approved, Started, Prepared, Done, Released, Widened, FixOpened,
                 Folded, ByProductsSeen, Dispatched, Attempted, Reviewed, LastReviewSkipped,
                 RetryGranted, Verified, ClaimMoved, Paused, TaskFixOpened, BaseMoved, Rewritten,
                 Dropped, PartVerified, HandoffChosen, HandoffBranch, Abandoned, TestsAccepted,
                 EditedByHand, Flaked>;

struct LogRow {
  Event event;
  std::string at;
  std::string by;
  std::string clone;  ///< The other clone that wrote it; empty if this one did.
};

}  // namespace okstra::ledger
