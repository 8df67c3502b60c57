#!/usr/bin/env bash
# Who gets a stage, and giving it up or widening it.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/plans.sh
source "$(dirname "$0")/lib/plans.sh"

test_of_32_simultaneous_claims_exactly_one_wins() {
  local claim
  approve_plan '1;;a'
  for claim in {1..32}; do
    git okstra stage start 1 >"$SANDBOX/out.$claim" 2>"$SANDBOX/err.$claim" || true &
  done
  wait
  assert_equal "$(cat "$SANDBOX"/out.*)" "$(git okstra stage path 1)"
  assert_equal "$(cat "$SANDBOX"/err.* | grep -c 'is already taken')" 31
  assert_equal "$(grep -c '"started"' "$STATE/consumers.jsonl")" 1
}

test_eight_stages_start_at_once_from_a_remote_tracking_base() {
  local id config claims=()
  new_repository repo
  add_remote
  config=$(<.git/config)
  write_plan '1;;a' '2;;b' '3;;c' '4;;d' '5;;e' '6;;f' '7;;g' '8;;h'
  git okstra approve -y plan.md --base-ref origin/main
  for id in {1..8}; do
    git okstra stage start >"$SANDBOX/out.$id" &
    claims+=($!)
  done
  for id in "${claims[@]}"; do wait "$id"; done
  assert_equal "$(sort -u "$SANDBOX"/out.* | wc -l)" 8
  assert_equal "$(<.git/config)" "$config"
}

test_a_stage_that_cannot_be_had_says_why_and_changes_nothing() {
  approve_plan '1;;a' '2;1;b'
  git branch okstra
  refused 1 'git branch -m okstra NEW-NAME' git okstra stage start 1
  git branch -d okstra
  git okstra stage start 1
  refused 1 "stage 1 'Part 1' is already taken: Test started it" git okstra stage start 1
  assert_contains "$ERR" 'git okstra stage release 1'
  refused 1 'waits for stage 1' git okstra stage start 2
  refused 1 'no stage is ready' git okstra stage start
  refused 2 "the plan has no stage '../9'" git okstra stage start ../9
  refused 1 'is not started' stage_done 2
  refused 1 'is not started' git okstra stage release 2
  refused 2 'not a stage worktree' stage_done
}

test_overlapping_stages_take_turns_and_build_on_each_other() {
  approve_plan '1;;src/' '2;;./src/a.c' '3;;b;;;src/*.c' '4;;c' '5;;'
  git okstra stage start 1
  assert_equal "$(states)" 'started waiting waiting ready waiting'
  refused 1 'overlaps started stage 1' git okstra stage start 2
  enter start auto
  assert_equal "$(git branch --show-current)" okstra/plans/plan/stage-4
  enter path 1
  write src/a.c 'from 1'
  stage_done -m 'One'
  enter start
  assert_equal "$(<src/a.c)" 'from 1'
  assert_equal "$(states)" 'done started waiting started waiting'
}

test_a_failed_start_is_resumed() {
  approve_plan '1;;a;;test -e ~/ready'
  expect 1 git okstra stage start 1
  assert_equal "$OUT" ''
  assert_contains "$ERR" 'the pre command exited with 1: test -e ~/ready'
  assert_contains "$ERR" 'resume with: git okstra stage start 1'
  refused 1 'is not ready' stage_done 1
  touch ~/ready
  complete_stage auto a
  assert_equal "$(grep -c '"started"' "$STATE/consumers.jsonl")" 1
}

test_a_killed_start_is_resumed() {
  # shellcheck disable=SC2016 # The plan's shell expands it.
  approve_plan 'setup: test -e ~/once || { touch ~/once left-over; kill -9 $PPID; }' '1;;a'
  expect 137 git okstra stage start 1
  complete_stage 1 a
}

test_a_released_stage_comes_back_with_its_work() {
  approve_gated_plan '1;;a,b,c;;test ! -e a' '2;;c'
  enter start 1
  commit_file a 'committed'
  write b 'uncommitted'
  git okstra stage release
  assert_equal "$(states)" 'ready ready'
  complete_stage 2 c
  git switch -q -c mine
  expect 1 git okstra stage start 1
  assert_contains "$ERR" "is on 'mine'"
  [[ ! -e c ]]
  git switch -q -
  expect 0 git okstra stage start 1
  assert_equal "$OUT" "$PWD"
  assert_equal "$(cat a b c)" $'committed\nuncommitted\nfrom 2'
  expect 0 stage_done -m 'The rest' --json
  assert_equal "$(jq -c .files <<<"$OUT")" '["a","b"]'
}

test_widening_moves_the_gate_and_the_context() {
  approve_gated_plan '1;;src/a,docs/' '2;;held/'
  git okstra stage start 2
  enter start 1
  write src/pool.c 'new'
  git add -A
  refused 1 'git okstra stage widen 1 src/pool.c' git commit -m 'Stray'
  refused 2 'needs a reason' git okstra stage widen src/pool.c
  refused 1 'overlaps started stage 2' git okstra stage widen held/x --reason why
  refused 1 'leaves the repository' git okstra stage widen ../x --reason why
  expect 0 git okstra stage widen docs/x.md --reason why
  assert_contains "$OUT" 'may change that already'
  expect 0 git -C src okstra stage widen pool.c --reason 'it holds the counter'
  assert_equal "$OUT" 'SCOPE-MOVED: 1 +src/pool.c (it holds the counter)'
  assert_contains "$(git okstra log)" "$OUT"
  grep -q src/pool.c .okstra/context/context.md
  git commit -q -m 'In scope'
  stage_done
  refused 1 'is done' git okstra stage widen b --reason late
}

test_a_torn_row_is_repaired_and_damage_is_named() {
  approve_plan '1;;a'
  printf '{"schema":1,"stage":"1","sta' >>"$STATE/consumers.jsonl"
  assert_equal "$(states)" ready
  git okstra stage start 1
  assert_equal "$(jq -s length "$STATE/consumers.jsonl")" 4
  echo 'not JSON' >>"$STATE/consumers.jsonl"
  refused 1 'consumers.jsonl:5: ' git okstra stage release 1
}

# with_full_disk COMMAND...: no file may grow beyond 1 KiB.
with_full_disk() (
  trap '' XFSZ
  ulimit -f 1
  "$@"
)

test_a_full_disk_is_named_and_the_old_state_stands() {
  local reason
  approve_plan '1;;a'
  git okstra stage start 1
  reason=$(printf '%02000d' 0)
  expect 2 with_full_disk git okstra stage widen 1 b --reason "$reason"
  assert_contains "$ERR" "cannot write '$STATE/consumers.jsonl'"
  assert_lacks "$(git okstra log)" SCOPE-MOVED
  enter path 1
  write a 'work'
  stage_done -m 'Work'
}

run_tests
