#!/usr/bin/env bash
# What clean removes, and what it must keep.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/plans.sh
source "$(dirname "$0")/lib/plans.sh"

stage_branches() {
  git for-each-ref --format='%(refname:lstrip=5)' refs/heads/okstra | xargs
}

test_finished_worktrees_go_and_unmerged_branches_stay() {
  local before
  approve_plan '1;;a' '2;;b'
  complete_stage 1 a
  git okstra stage start 2
  before=$(footprint)
  expect 0 git okstra clean --dry-run
  assert_contains "$OUT" "would remove worktree $(git okstra stage path 1)"
  assert_equal "$(footprint)" "$before"
  expect 0 git okstra clean
  assert_contains "$OUT" 'kept branch okstra/plans/plan/stage-1: it is not merged'
  assert_lacks "$(git worktree list)" stage-1
  assert_contains "$(git worktree list)" stage-2
}

test_uncommitted_work_is_kept_and_named_whatever_status_hides() {
  git config --global protocol.file.allow always
  git config --global status.showUntrackedFiles no
  git config --global diff.ignoreSubmodules all
  git config --global submodule.library.ignore all
  git config --global status.short true
  git config --global status.branch true
  git config --global status.relativePaths false
  new_repository library
  new_repository repo
  git submodule -q add "$SANDBOX/library" library
  approve_plan '1;;a;touch made' '2;;b' '3;;made' '4;;d'
  complete_stage 1 a
  complete_stage 2 b
  complete_stage 4 d
  write "$(git okstra stage path 1)/notes.txt" 'mine'
  write "$(git okstra stage path 2)/library/README.md" 'edited'
  write "$(git okstra stage start 3)/made" "stage 1's by-product is this stage's work"
  git okstra stage release 3
  (enter path 4 && git switch -q --detach && commit_file d 'on no branch')
  expect 0 git okstra clean
  assert_contains "$OUT" "stage-1: it has uncommitted work: 'made', 'notes.txt'"
  assert_contains "$OUT" "stage-2: it has uncommitted work: 'library'"
  assert_contains "$OUT" "stage-3: it has uncommitted work: 'made'"
  assert_contains "$OUT" 'stage-4: its HEAD is detached'
  assert_lacks "$OUT" removed
}

test_a_by_product_is_kept_like_any_untracked_file() {
  approve_plan '1;;a;touch by-product'
  complete_stage 1 a
  expect 0 git okstra clean
  assert_contains "$OUT" "stage-1: it has uncommitted work: 'by-product'"
}

test_a_squashed_result_counts_as_merged_after_the_base_moves_on() {
  approve_plan '1;;a' '2;;b'
  complete_stage 1 a
  complete_stage 2 b
  git okstra integrate
  git merge -q --squash okstra/plans/plan/result
  git commit -q -m 'Squash'
  commit_file a 'changed since'
  git okstra clean
  assert_equal "$(stage_branches)" ''
  assert_equal "$(git show refs/okstra/heads/plans/plan/stage-1:a)" 'from 1'
  assert_equal "$(states)" 'done done'
  expect 0 git okstra clean
  assert_equal "$OUT" 'nothing to clean'
}

test_a_released_stage_keeps_its_commits_through_a_clean() {
  approve_plan '1;;a'
  (enter start && commit_file a 'work' && git okstra stage release)
  git okstra clean
  assert_equal "$(stage_branches)" stage-1
  enter start
  assert_equal "$(<a)" work
}

run_tests
