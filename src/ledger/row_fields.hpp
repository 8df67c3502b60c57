#pragma once

#include "ledger/events.hpp"

namespace okstra::ledger {

// The stored keys of each row (see text/stored_fields.hpp). They are public: add to them, never
// rename.

constexpr auto names_for(Driver /*unused*/) {
  return driver_names;
}

constexpr auto names_for(AttemptResult /*unused*/) {
  return attempt_result_names;
}

constexpr auto names_for(ReviewKind /*unused*/) {
  return review_kind_names;
}

constexpr auto names_for(Judgement /*unused*/) {
  return judgement_names;
}

constexpr auto names_for(History /*unused*/) {
  return history_names;
}

constexpr auto names_for(BranchStep /*unused*/) {
  return branch_step_names;
}

void fields(auto& field, TaskCreated& row) {
  field("origin", row.origin);
  field.required("task_dir", row.task_dir);
}

void fields(auto& field, ApprovedFile& file) {
  field.required("path", file.path);
  field.required("name", file.name);
  field("digest", file.digest);
}

void fields(auto& field, Approved& row) {
  field.required("snapshot", row.snapshot);
  field.required("base", row.base);
  field("base_branch", row.base_branch);
  field("origin", row.origin);
  field.required("files", row.files);
  field("added_post", row.added_post);
  field("added_setup", row.added_setup);
  field("reopened", row.reopened);
  field("kept_done", row.kept_done);
  field("revised", row.revised);
  field("left", row.left);
  field("branch_prefix", row.branch_prefix);
  field("proof", row.proof);
}

void fields(auto& field, Started& row) {
  field.required("stage", row.stage);
  field("branch", row.branch);
  field("worktree", row.worktree);
  field("base", row.base);
  field("driver", row.driver);
}

void fields(auto& field, Prepared& row) {
  field.required("stage", row.stage);
  field("needs_setup", row.needs_setup);
}

void fields(auto& field, Done& row) {
  field.required("stage", row.stage);
  field.required("carry_path", row.carry_path);
  field("carry_hash", row.carry_hash);
  field.required("head", row.head);
  field("tree", row.tree);
  field("commits", row.commits);
  field("empty_reason", row.empty_reason);
  field("touched", row.touched);
  field("proof", row.proof);
  field("accepted_tests", row.accepted_tests);
  field("left_worktree", row.left_worktree);
}

void fields(auto& field, TestsAccepted& row) {
  field.required("stage", row.stage);
  field.required("tests", row.tests);
}

void fields(auto& field, Released& row) {
  field.required("stage", row.stage);
  field("taken_from", row.taken_from);
}

void fields(auto& field, Widened& row) {
  field.required("stage", row.stage);
  field("paths", row.paths);
  field("reason", row.reason);
}

void fields(auto& field, Conflict& conflict) {
  field.required("ours", conflict.ours);
  field.required("theirs", conflict.theirs);
  field.required("stages", conflict.stages);
  field("paths", conflict.paths);
  field("with_base", conflict.with_base);
}

void fields(auto& field, FixOpened& row) {
  field.required("stage", row.stage);
  field.required("fixes", row.fixes);
  field("reason", row.reason);
  field("feedback", row.feedback);
  field("merge", row.merge);
}

void fields(auto& field, Folded& row) {
  field.required("stages", row.stages);
  field("reason", row.reason);
}

void fields(auto& field, ByProductsSeen& row) {
  field("paths", row.paths);
}

void fields(auto& field, Flaked& row) {
  field("stage", row.stage);
  field.required("command", row.command);
  field.required("tree", row.tree);
  field("exit_code", row.exit_code);
}

void fields(auto& field, Dispatched& row) {
  field("stages", row.stages);
  field("role", row.role);
  field("worker", row.worker);
  field("program", row.program);
  field("model", row.model);
  field("upgraded_from", row.upgraded_from);
  field("fallback_from", row.fallback_from);
  field("took_over_from", row.took_over_from);
  field("attempt", row.attempt);
  field("outcome", row.outcome);
  field("cause", row.cause);
  field("input_tokens", row.input_tokens);
  field("cached_tokens", row.cached_tokens);
  field("output_tokens", row.output_tokens);
  field("cost_usd", row.cost_usd);
  field("duration_ms", row.duration_ms);
  field("log", row.log);
  field("sandbox", row.sandbox);
  field("own_sandbox", row.own_sandbox);
}

void fields(auto& field, Attempted& row) {
  field.required("stage", row.stage);
  field.required("result", row.result);
  field("detail", row.detail);
  field("files", row.files);
  field("message", row.message);
  field("identifiers", row.identifiers);
  field("notes", row.notes);
  field("concerns", row.concerns);
  field("tests", row.tests);
  field("revision", row.revision);
}

void fields(auto& field, Verdict& verdict) {
  field.required("stage", verdict.stage);
  field.required("phase", verdict.kind);
  field.required("verdict", verdict.judgement);
  field("heads", verdict.heads);
  field("report", verdict.report);
}

void fields(auto& field, Reviewed& row) {
  field("verdicts", row.verdicts);
  field("reviewer", row.reviewer);
  field("model", row.model);
  field("fallback_from", row.fallback_from);
  field("parallel", row.parallel);
  field("last", row.last);
}

void fields(auto& field, LastReviewSkipped& row) {
  field("reason", row.reason);
}

void fields(auto& field, RetryGranted& row) {
  field("automatic", row.automatic);
  field("diagnosis", row.diagnosis);
}

void fields(auto& field, Verified& row) {
  field("commit", row.commit);
  field("passed", row.passed);
  field("failures", row.failures);
  field("stages", row.stages);
  field("warnings", row.warnings);
}

void fields(auto& field, ClaimMoved& row) {
  field.required("duty", row.claim);
  field("held", row.held);
  field("taken_from", row.taken_from);
  field("result", row.result);
}

void fields(auto& field, Paused& row) {
  field("stages", row.stages);
}

void fields(auto& field, PushedTip& tip) {
  field.required("branch", tip.branch);
  field.required("commit", tip.commit);
}

void fields(auto& field, TaskFixOpened& row) {
  field.required("stage", row.stage);
  field("title", row.title);
  field.required("text", row.text);
  field.required("stages", row.stages);
  field("files", row.files);
  field("taken", row.taken);
  field("for_stage", row.for_stage);
  field("adopted", row.adopted);
  field("starts_with", row.starts_with);
  field("only_commits", row.only_commits);
}

void fields(auto& field, BaseMoved& row) {
  field.required("base", row.base);
  field("base_branch", row.base_branch);
}

void fields(auto& field, StageCopy& copy) {
  field.required("stage", copy.stage);
  field.required("head", copy.head);
}

void fields(auto& field, Rewritten& row) {
  field("result", row.result);
  field("copies", row.copies);
  field("onto", row.onto);
  field("resolved", row.resolved);
}

void fields(auto& field, EditedByHand& row) {
  field.required("result", row.result);
  field("commits", row.commits);
  field("paths", row.paths);
  field("stages", row.stages);
}

void fields(auto& field, Dropped& row) {
  field.required("stages", row.stages);
  field("redone", row.redone);
  field("directive", row.directive);
  field("commits", row.commits);
  field("rest", row.rest);
}

void fields(auto& field, Abandoned& row) {
  field("commits", row.commits);
  field("verified", row.verified);
}

void fields(auto& field, PartVerified& row) {
  field.required("tree", row.tree);
  field("stages", row.stages);
  field("warnings", row.warnings);
}

void fields(auto& field, HandoffChosen& row) {
  field("stages", row.stages);
  field("stack", row.stack);
  field("draft", row.draft);
  field("history", row.history);
  field("branch", row.branch);
  field("remote", row.remote);
  field("base", row.base);
}

void fields(auto& field, HandoffBranch& row) {
  field.required("branch", row.branch);
  field.required("step", row.step);
  field.required("commit", row.commit);
  field("stage", row.stage);
  field("tree", row.tree);
  field("history", row.history);
  field("stages", row.stages);
  field("heads", row.heads);
  field("task_base", row.task_base);
  field("built_on", row.built_on);
  field("local", row.local);
  field("remote", row.remote);
  field("base", row.base);
  field("url", row.url);
  field("body_digest", row.body_digest);
}

}  // namespace okstra::ledger
