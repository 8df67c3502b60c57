#!/usr/bin/env bash
# The base branch moves on after a task has passed.
# shellcheck disable=SC2016 # Scripts for workers are literal.
# shellcheck disable=SC2153 # lib/crew.sh sets RESULT.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/team.sh
source "$(dirname "$0")/lib/team.sh"

# Two stages, done by hand and verified.
verified_by_hand() {
  approve_gated_plan '1;;a;test -s a' '2;;b;test -s b && test ! -e poison -o -e antidote'
  complete_stage 1 a
  complete_stage 2 b
  expect 0 git okstra integrate
  expect 0 git okstra verify
}

distance() {
  git okstra status --json | jq -c '.tasks[0] | [.behind, .conflicts]'
}

subjects() {
  git log --no-merges --format=%s "main..$RESULT" | sort | xargs -d '\n'
}

test_a_moved_base_is_merged_and_verified_without_a_model() {
  crew_with_plan '' 1 2
  expect 0 git okstra run
  local before
  before=$(calls)
  commit_file other one
  commit_file other two
  assert_equal "$(distance)" '[2,[]]'
  expect 0 git okstra update
  assert_equal "$OUT" 'VERIFY: PASS'
  assert_equal "$(git show "$RESULT:other") $(calls) $(distance) $(states)" "two $before [0,[]] done done"

  before=$(footprint)
  expect 0 git okstra update
  assert_equal "$OUT" 'plans/plan is up to date with main'
  assert_equal "$(footprint)" "$before"
}

test_a_conflict_goes_to_the_implementer_and_only_its_stages_are_reviewed_again() {
  crew_with_plan '' 1 2 3
  expect 0 git okstra run
  commit_file 1.txt theirs
  commit_file 2.txt theirs
  expect 0 git okstra status
  assert_contains "$OUT" '2 behind main, conflicts in 1.txt, 2.txt'
  assert_contains "$OUT" 'next: git okstra update'
  script <<<'implement() { echo both | tee 1.txt >2.txt; }'
  : >"$SANDBOX/calls"
  expect 0 git okstra update
  assert_equal "$(git show "$RESULT:1.txt")" both
  assert_equal "$(xargs <"$SANDBOX/calls")" 'implementer 2.fix1 spec-reviewer T1 T2 code-reviewer T1 T2'
  add_remote
  expect 0 git push origin "$RESULT:refs/heads/feature"
}

test_a_conflict_in_work_done_by_hand_is_left_to_the_user() {
  verified_by_hand
  commit_file a theirs
  expect 3 git okstra update
  assert_contains "$ERR" "stage 1 and the base conflict in 'a'"
  local worktree=$OUT
  expect 3 git okstra update --json
  assert_equal "$(jq -r .worktree <<<"$OUT")" "$worktree"
  expect 1 git okstra verify
  write "$worktree/a" both
  stage_done 1.fix1 -m 'Resolve'
  expect 0 git okstra update
  assert_equal "$OUT $(git show "$RESULT:a")" 'VERIFY: PASS both'
}

test_a_check_that_the_new_base_breaks_becomes_a_fix() {
  verified_by_hand
  commit_file poison yes
  expect 3 git okstra update
  assert_contains "$ERR" "the new base breaks stage 2 'Part 2'"
  assert_contains "$(<"$OUT/.okstra/context/context.md")" 'test ! -e poison'
  git okstra stage widen task.fix1 antidote --reason 'It is needed'
  git config okstra.worker.crew.command "bash '$SOURCE_DIR/tests/scenarios/lib/crew_worker.sh'"
  script <<<'implement() { echo yes >antidote; }'
  expect 0 git okstra update --executor crew
  assert_equal "$OUT $(git show "$RESULT:antidote")" 'VERIFY: PASS yes'
}

test_the_upstream_counts_once_it_is_fetched() {
  verified_by_hand
  add_remote
  git clone -q "$SANDBOX/remote.git" "$SANDBOX/other"
  (cd "$SANDBOX/other" && commit_file other one && git push -q)
  expect 0 git okstra update
  assert_contains "$OUT" 'up to date'
  expect 0 git okstra update --fetch
  assert_equal "$OUT $(git show "$RESULT:other")" 'VERIFY: PASS one'
  expect 0 git okstra approve plan.md --yes
  assert_contains "$OUT" 'already approved'
}

test_open_stages_start_from_the_new_base() {
  approve_gated_plan '1;;a' '2;1;b;test -s other'
  complete_stage 1 a
  commit_file other one
  expect 0 git okstra update
  assert_contains "$ERR" 'git okstra stage start 2'
  complete_stage 2 b
}

test_a_result_that_the_user_has_rebased_is_taken_as_it_is() {
  verified_by_hand
  commit_file other one
  git rebase -q main "$RESULT"
  local rebased
  rebased=$(git rev-parse HEAD)
  expect 0 git okstra integrate
  git switch -q main
  expect 0 git okstra update
  assert_equal "$OUT $(git rev-parse "$RESULT")" "VERIFY: PASS $rebased"
  (enter fix 1 && write a mended && stage_done -m 'Mend')
  expect 0 git okstra update
  assert_equal "$(subjects)" 'Do stage 1 Do stage 2 Mend'
  add_remote
  expect 0 git push origin "$RESULT:refs/heads/feature"
  git merge -q "$RESULT"
  git okstra clean
  assert_equal "$(git branch --list 'okstra/*')" ''
}

test_a_rebase_that_alters_the_work_is_refused_whatever_its_trailers_say() {
  verified_by_hand
  commit_file other one
  git rebase -q main "$RESULT"
  write a smuggled
  git commit -q -a --amend --no-edit
  git switch -q main
  refused 1 "no longer holds the stages' work" git okstra update
  refused 1 "differs from that work in 'a'" git okstra integrate
}

test_a_base_that_was_rewritten_takes_a_word_and_leaves_nothing_of_the_old_one() {
  new_repository repo
  git okstra init
  commit_all 'Set up'
  git switch -q -c feature
  commit_file unwanted yes
  approve_plan '1;;a' '2;1;b'
  complete_stage 1 a
  complete_stage 2 b
  git okstra integrate
  git reset -q --hard main
  commit_file other one
  refused 1 "'feature' no longer holds the task's base" git okstra update
  expect 0 git okstra update --onto main
  assert_equal "$OUT $(subjects)" 'VERIFY: PASS Do stage 1 Do stage 2'
  assert_lacks "$(git ls-tree --name-only "$RESULT")" unwanted
}

test_bad_calls_change_nothing() {
  verified_by_hand
  commit_file other one
  refused 2 'nowhere' git okstra update --onto nowhere
  refused 2 'nothing to fetch' git okstra update --fetch
  refused 2 'a branch of the task itself' git okstra update --onto okstra/plans/plan/stage-1
  refused 1 'a worker may not' env OKSTRA_ROLE=implementer git okstra update
  git switch -q "$RESULT"
  refused 1 'is checked out' git okstra update
}

test_a_merged_task_is_left_alone() {
  verified_by_hand
  git merge -q --squash "$RESULT"
  git commit -q -m 'Squash'
  expect 0 git okstra update
  assert_equal "$OUT $(distance)" 'plans/plan is merged already [0,[]]'
}

test_a_teammate_follows_an_update() {
  found_team '' 1 2
  expect 0 git okstra run
  join_team bob
  as ann
  commit_file 1.txt theirs
  git push -q origin main
  script <<<'implement() { echo both >1.txt; }'
  expect 0 git okstra update
  local result
  result=$(git rev-parse "$RESULT")
  as bob
  expect 0 git okstra update
  assert_equal "$OUT $(git rev-parse "$RESULT")" "plans/plan is up to date with main $result"
  git fetch -q
  expect 0 git okstra check "origin/main..$RESULT"
}

run_tests
