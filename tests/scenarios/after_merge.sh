#!/usr/bin/env bash
# What people do to a task behind okstra's back: edit its result, push to its request, and merge it.
# shellcheck disable=SC2016 # Scripts for workers are literal.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/crew.sh
source "$(dirname "$0")/lib/crew.sh"
# shellcheck source=lib/forge.sh
source "$(dirname "$0")/lib/forge.sh"

BRANCH=handoff/plans/plan/result

verified_task() {
  crew_with_plan '' 1 2
  add_forge
  expect 0 git okstra run
  : >"$SANDBOX/calls"
}

test_a_commit_of_your_own_on_the_result_is_reviewed_before_it_is_handed_off() {
  verified_task
  git switch -q "$RESULT"
  commit_file 1.txt mine
  git switch -q main
  script <<<'review() { cp .okstra/context/by-hand.diff "$SANDBOX"; blocks "$1"; }'
  expect 0 git okstra handoff --publish
  assert_equal "$(sort "$SANDBOX/calls" | xargs)" 'code-reviewer T1 spec-reviewer T1'
  assert_contains "$(<"$SANDBOX/by-hand.diff")" +mine
  expect 0 git okstra handoff --publish
  assert_equal "$(calls .)" 2
}

test_a_conflict_that_you_resolved_in_a_rebase_is_reviewed_and_a_clean_rebase_is_not() {
  verified_task
  commit_file other theirs
  git rebase -q main "$RESULT"
  git switch -q main
  expect 0 git okstra handoff
  assert_equal "$(calls .)" 0
  commit_file 1.txt theirs
  expect 1 git rebase main "$RESULT"
  write 1.txt neither
  git add 1.txt
  GIT_EDITOR=true git rebase --continue
  git switch -q main
  expect 0 git okstra handoff
  assert_equal "$(sort "$SANDBOX/calls" | xargs)" 'code-reviewer T1 spec-reviewer T1'
}

test_status_forgets_a_squash_that_the_base_branch_has_lost() {
  crew_with_plan '' 1
  expect 0 git okstra run
  git merge -q --squash "$RESULT"
  git commit -q -m Squash
  expect 0 git okstra status
  assert_contains "$OUT" 'next: git okstra clean'
  commit_file 1.txt later
  expect 0 env OKSTRA_TRACE=1 git okstra status
  assert_contains "$OUT" 'next: git okstra clean'
  assert_equal "$(grep -c merge- <<<"$ERR" || true)" 0
  git reset -q --hard HEAD~2
  local damage
  for damage in : 'git reflog expire --expire=now --all; rm -f .git/ORIG_HEAD; git prune' \
    'head -c 200 /dev/urandom >.git/okstra/merged'; do
    eval "$damage"
    expect 0 git okstra status
    assert_contains "$OUT" 'next: git merge'
  done
}

test_a_moved_request_is_refused_before_anything_changes() {
  verified_task
  expect 0 git okstra handoff --publish
  as_a_colleague "$BRANCH" 'echo suggested >1.txt'
  git fetch -q
  commit_file other new
  refused 1 'fix --from-pr' git okstra stage drop 2 --publish
  refused 1 'fix --from-pr' git okstra update --publish
}

test_a_request_that_was_merged_with_a_suggestion_is_cleaned_and_cannot_lose_a_stage() {
  verified_task
  expect 0 git okstra handoff --publish
  as_a_colleague "$BRANCH" 'echo suggested >1.txt'
  as_a_colleague main "git merge -q --squash origin/$BRANCH"
  git pull -q
  refused 1 'has its work already' git okstra stage drop 2
  expect 0 git okstra clean
  assert_equal "$(git branch)$(git status --porcelain)" '* main'
}

test_a_task_does_not_conflict_with_the_squash_of_its_own_stage() {
  hire_crew
  plan_text 'approved: true' '1;;a;test -s a' '2;1;a;test -s a' >plan.md
  commit_and_approve
  script <<<'implement() { echo "$OKSTRA_STAGE" >>a; }'
  expect 0 git okstra run
  git merge -q --squash okstra/plans/plan/stage-1
  git commit -q -m Squash
  : >"$SANDBOX/calls"
  assert_equal "$(git okstra status --json | jq -c '.tasks[0].conflicts')" '[]'
  expect 0 git okstra update
  assert_equal "$(calls .) $(git show "$RESULT:a" | xargs)" '0 1 2'
}

test_a_stage_can_be_dropped_while_it_conflicts_with_the_base() {
  approve_gated_plan '1;;a' '2;;b'
  complete_stage 1 a
  complete_stage 2 b
  commit_file a theirs
  expect 3 git okstra update
  expect 0 git okstra stage drop 1
  expect 0 git okstra update
  assert_equal "$(git show "$RESULT:a" "$RESULT:b" | xargs)" 'theirs from 2'
}

run_tests
