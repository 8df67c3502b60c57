#!/usr/bin/env bash
# `git okstra fix`: one more round on a whole task, for a person's words.
# shellcheck disable=SC2016 # Scripts for workers are literal.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/team.sh
source "$(dirname "$0")/lib/team.sh"

finished_by_crew() {
  crew_with_plan "${1:-}" 1 2
  expect 0 git okstra run
  : >"$SANDBOX/calls"
  script <<<'implement() { cp .okstra/context/context.md "$SANDBOX/given"; echo fixed >>1.txt; }'
}

test_a_fix_is_implemented_reviewed_against_its_text_and_verified() {
  finished_by_crew
  cat >>"$SANDBOX/script" <<<'review() { cat .okstra/context/*.md >"$SANDBOX/shown"; blocks "$1"; }'
  expect 0 git okstra fix 'say `$(touch hacked)` {{TASK}} in 1.txt'
  assert_equal "$OUT $(git show "$RESULT:1.txt" | xargs)" 'VERIFY: PASS 1 fixed'
  assert_equal "$(xargs <"$SANDBOX/calls")" \
    'implementer task.fix1 spec-reviewer T1 task.fix1 code-reviewer T1 task.fix1'
  assert_contains "$(<"$SANDBOX/given")" 'say `$(touch hacked)` {{TASK}} in 1.txt'
  assert_contains "$(<"$SANDBOX/given")" 'test -s 2.txt'
  assert_contains "$(<"$SANDBOX/shown")" 'say `$(touch hacked)` {{TASK}} in 1.txt'
  add_remote
  expect 0 git push origin "$RESULT:refs/heads/feature"
}

test_the_text_may_come_from_a_file_or_standard_input_and_name_more_files() {
  finished_by_crew 'review_mode: per-task'
  printf '\xef\xbb\xbfThe first line\r\nand the second\r\n' >"$SANDBOX/request"
  expect 0 git okstra fix --from "$SANDBOX/request"
  assert_contains "$(<"$SANDBOX/given")" $'The first line\nand the second'
  script <<<'implement() { mkdir -p docs; echo new >docs/new.md; }'
  expect 0 git okstra fix --from - --files docs/ <<<'Document it'
  assert_equal "$(git show "$RESULT:docs/new.md")" new
}

test_a_fix_that_was_cut_short_after_its_pass_is_not_made_twice() {
  finished_by_crew
  expect 2 git okstra fix 'Mend it' --publish
  assert_contains "$ERR" 'which remote'
  expect 0 git okstra fix 'Mend it'
  assert_equal "$(calls implementer)" 1
  expect 0 git okstra fix 'Mend it'
  assert_equal "$(calls implementer)" 2
}

test_a_fix_stays_when_the_plan_is_approved_again() {
  finished_by_crew
  expect 0 git okstra fix 'Mend it'
  expect 0 git okstra approve plan.md --yes --setup true
  assert_lacks "$ERR" 'leaves the plan'
  expect 0 git okstra run
  assert_equal "$(git show "$RESULT:1.txt" | xargs)" '1 fixed'
}

test_a_fix_keeps_to_the_files_of_the_task() {
  finished_by_crew
  script <<<'implement() { echo stray >stray; }'
  expect 3 git okstra fix 'Mend it'
  assert_contains "$ERR" "may not change 'stray'"
  add_remote
  expect 1 git push origin "$RESULT:refs/heads/feature"
  assert_contains "$ERR" 'its fix stage task.fix1 is not done'
  expect 1 git okstra verify
}

test_rounds_that_a_person_asks_for_count_against_no_cap() {
  finished_by_crew
  cat >>"$SANDBOX/script" <<'END'
verdict() {
  if [[ $1 == B && $2 == task.fix? ]] && mkdir "$SANDBOX/failed-$2" 2>/dev/null; then
    echo NEEDS_FIX
  else
    echo PASS
  fi
}
END
  local round
  for round in 1 2 3; do
    expect 0 git okstra fix 'Once more'
    assert_equal "$(stage_state "task.fix$round.fix1")" 'done'
  done
}

test_with_no_implementer_the_worktree_is_printed_and_a_run_may_take_it() {
  approve_gated_plan '1;;1.txt' '2;;2.txt'
  complete_stage 1 1.txt
  complete_stage 2 2.txt
  expect 0 git okstra fix 'Mend both'
  local worktree=$OUT
  expect 0 git okstra fix 'Mend both'
  assert_equal "$OUT" "$worktree"
  refused 1 'overlaps started stage task.fix1' git okstra fix 'Something else'

  git config okstra.worker.crew.command "bash '$SOURCE_DIR/tests/scenarios/lib/crew_worker.sh'"
  write "$worktree/1.txt" mine
  expect 1 git okstra run --executor crew
  assert_equal "$(<"$worktree/1.txt")" mine
  git -C "$worktree" restore 1.txt
  script <<<'implement() { echo fixed >>2.txt; }'
  expect 0 git okstra run --executor crew
  assert_contains "$(git show "$RESULT:2.txt")" fixed
}

test_the_workers_of_the_last_run_are_used_again() {
  hire_crew
  git config --unset okstra.role.implementer.worker
  small_plan '' 1 >plan.md
  commit_and_approve
  expect 0 git okstra run --executor crew
  script <<<'implement() { echo fixed >>1.txt; }'
  expect 0 git okstra fix 'Mend it'
  assert_equal "$OUT" 'VERIFY: PASS'
}

test_a_directive_that_reaches_no_one_is_said_to() {
  finished_by_crew
  expect 0 git okstra run --directive 'Use tabs'
  assert_contains "$ERR" '--directive reached no one'
  expect 0 git okstra fix 'Mend it' --directive 'Use tabs'
  assert_lacks "$ERR" 'reached no one'
}

test_bad_calls_change_nothing() {
  crew_with_plan '' 1
  refused 1 'nothing to fix' git okstra fix 'Too early'
  expect 0 git okstra run
  refused 2 'say what is to be fixed' git okstra fix ' '
  refused 2 'has no text' git okstra fix --from - </dev/null
  refused 2 'missing.md' git okstra fix --from missing.md
  refused 2 'outside the repository' git okstra fix 'Mend' --files ../other
  refused 2 'nobody' git okstra fix 'Mend' --executor nobody
}

test_a_teammate_finishes_a_fix() {
  found_team '' 1 2
  expect 0 git okstra run
  script <<<'implement() { echo "STATUS: BLOCKED"; }'
  expect 3 git okstra fix 'Mend the second'
  git okstra stage release task.fix1
  join_team bob
  script <<<'implement() { grep -q "Mend the second" .okstra/context/context.md && echo fixed >>2.txt; }'
  expect 0 git okstra run
  assert_contains "$(git show "$RESULT:2.txt")" fixed
  expect 0 git okstra check "origin/main..$RESULT"
}

run_tests
