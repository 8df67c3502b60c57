#!/usr/bin/env bash
# What `okstra.notify` is told, and that nothing it does affects the run.

# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/crew.sh
source "$(dirname "$0")/lib/crew.sh"

listen() {
  git config okstra.notify "cat >>'$SANDBOX/events'"
  touch "$SANDBOX/events"
}

# Prints the events since the last call.
heard() {
  jq -r '"\(.event) \(.task) \(.outcome)"' "$SANDBOX/events"
  : >"$SANDBOX/events"
}

test_a_run_tells_once_that_it_has_finished_and_other_commands_tell_nothing() {
  crew_with_plan '' 1 2
  listen
  expect 0 git okstra run --stage 1
  assert_equal "$(heard)" 'finished plans/plan done'
  expect 0 git okstra run --json
  assert_equal "$(jq .ok <<<"$OUT")" true
  assert_equal "$(jq -r .next "$SANDBOX/events")" "git merge $RESULT"
  assert_equal "$(heard)" 'finished plans/plan verified'
  expect 0 git okstra status
  expect 0 git okstra verify
  expect 0 git okstra handoff
  assert_equal "$(heard)" ''
}

test_a_run_that_needs_a_person_tells_why_it_has_stopped() {
  crew_with_plan '' 1
  listen
  script <<<'implement() { :; }'
  expect 3 git okstra run
  assert_contains "$ERR" "$(jq -er .message "$SANDBOX/events")"
  assert_equal "$(heard)" 'stopped plans/plan blocked'
}

test_a_fix_and_an_update_tell_of_their_end() {
  crew_with_plan '' 1
  expect 0 git okstra run
  listen
  script <<<'work() { echo again >>1.txt; }'
  expect 0 git okstra fix 'Say it twice'
  assert_equal "$(heard)" 'finished plans/plan verified'
  git commit -q --allow-empty -m 'Move on'
  expect 0 git okstra update
  assert_equal "$(heard)" 'finished plans/plan verified'
}

test_do_tells_when_it_needs_a_yes_and_when_it_has_finished() {
  hire_crew
  listen
  script <<<'review() { blocks B; blocks C; }'
  expect 3 git okstra 'do' --quick One --post 'test -s 1.txt'
  assert_equal "$(heard)" 'stopped do/one decision'
  expect 0 git okstra 'do' --task do/one --yes
  assert_equal "$(heard)" 'finished do/one verified'
}

test_a_review_of_work_by_hand_tells_of_its_end() {
  crew_with_plan 'review_mode: end-loaded' 1
  complete_stage 1 1.txt
  listen
  expect 0 git okstra review
  assert_equal "$(heard)" 'finished plans/plan done'
}

test_a_command_that_fails_or_hangs_changes_neither_the_answer_nor_the_exit_code() {
  crew_with_plan '' 1
  git config okstra.notify 'echo noise; exit 7'
  expect 0 git okstra run
  assert_equal "$OUT" 'VERIFY: PASS'
  assert_contains "$ERR" "warning: the command in 'okstra.notify' exited with 7"
  git config okstra.notify "echo \$\$ >'$SANDBOX/pid'; exec sleep 600"
  expect 0 git okstra run
  assert_equal "$OUT" 'VERIFY: PASS'
  assert_contains "$ERR" "warning: the command in 'okstra.notify' ran out of time"
  expect 1 kill -0 "$(<"$SANDBOX/pid")"
}

test_what_the_command_puts_in_the_background_outlives_the_run() {
  crew_with_plan '' 1
  git config okstra.notify \
    "timeout 60 sh -c 'until [ -e $SANDBOX/go ]; do sleep 0.05; done; touch $SANDBOX/told' &"
  expect 0 git okstra run
  assert_lacks "$ERR" okstra.notify
  touch "$SANDBOX/go"
  await "[ -e '$SANDBOX/told' ]"
}

run_tests
