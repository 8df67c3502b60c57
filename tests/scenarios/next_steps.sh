#!/usr/bin/env bash
# Working by hand: each command names the next, and `stage done` can go on by itself.
# shellcheck disable=SC2016 # The commands are expected as they are shown.

# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/crew.sh
source "$(dirname "$0")/lib/crew.sh"

# Pastes the command that the last one has named on its last line, and counts it in $TYPED.
follow() {
  local last=${ERR##*$'\n'}
  [[ $last == 'next: '* ]] || fail "no next command ends:"$'\n'"$ERR"
  TYPED=$((${TYPED:-0} + 1))
  expect 0 eval "${last#next: }"
}

test_two_stages_take_six_commands_from_init_to_the_merge_and_each_names_the_next() {
  new_repository repo
  write_plan '1;;a;test -s a' '2;1;b;test -s a && test -s b'
  # The title becomes the commit message in a command that is pasted.
  sed -i "s/Part 2/It's \$(touch pwned) \"so\"/" plan.md
  commit_all 'Plan'
  expect 0 git okstra init
  expect 0 git okstra approve plan.md --yes
  TYPED=2
  follow
  write a one
  follow
  write b two
  follow
  assert_contains "$ERR" 'VERIFY: PASS'
  assert_equal "$PWD" "$SANDBOX/repo"
  follow
  assert_equal "$TYPED commands on $(git branch --show-current): $(cat a b | xargs)" \
    '6 commands on main: one two'
  assert_contains "$(git log --format=%s)" "It's \$(touch pwned) \"so\""
  assert_equal "$(find "$SANDBOX" -name pwned)" ''
}

test_plain_done_goes_no_further_and_keeps_its_keys() {
  approve_plan '1;;a'
  enter start
  write a one
  expect 0 stage_done -m One --json
  assert_equal "$(jq -c keys <<<"$OUT")" '["carry_path","files","head","ok","proof","schema","stage"]'
  assert_equal "$(git branch --list "$RESULT")" ''
  expect 0 stage_done 1
  follow
  assert_equal "$OUT" 'VERIFY: PASS'
  follow
  assert_equal "$(cat "$SANDBOX/repo/a")" one
}

test_a_failed_verification_leaves_the_stage_done_and_names_the_fix() {
  approve_plan '1;;a;test ! -e b || grep -q mended a' '2;1;b'
  complete_stage 1 a
  enter start
  write b two
  expect 1 stage_done -m Two --next --json
  assert_equal "$(jq -c '[.ok, .stage, .verification.ok, .directory]' <<<"$OUT")" \
    "[false,\"2\",false,\"$SANDBOX/repo\"]"
  assert_equal "$(states)" 'done done'
  expect 1 stage_done 2 --verify
  assert_equal "$OUT" 'VERIFY: FAIL'
  follow
  write a mended
  follow
  assert_contains "$ERR" 'VERIFY: PASS'
}

test_a_refused_stage_starts_nothing_and_a_worker_may_not_go_on() {
  approve_plan '1;;a;grep -q good a' '2;1;b'
  enter start
  write a bad
  expect 1 stage_done -m One --next
  assert_equal "$OUT" ''
  write a good
  refused 2 'do not go together' stage_done -m One --next --verify
  refused 1 'go on after its stage' env OKSTRA_ROLE=implementer git okstra stage 'done' -m One --next
  assert_equal "$(states)" 'started waiting'
}

test_a_review_that_is_due_is_named_and_nothing_passes_without_it() {
  approve_plan 'review_mode: end-loaded' '1;;a'
  enter start
  write a one
  expect 0 stage_done -m One --next
  assert_lacks "$ERR" VERIFY
  assert_contains "$ERR" 'next: git okstra review'
  expect 1 git okstra integrate --verify
  assert_equal "$OUT" 'VERIFY: FAIL'
}

run_tests
