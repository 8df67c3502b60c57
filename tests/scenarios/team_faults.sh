#!/usr/bin/env bash
# shellcheck disable=SC2016 # Scripts for workers and hooks are literal.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/team.sh
source "$(dirname "$0")/lib/team.sh"

STOP_SERVER='kill -KILL "-$(cat "$SANDBOX/server.pid")"'
HANG_UP='kill -KILL $PPID'
KILL_CLONE='kill -KILL "$(cat "$SANDBOX/victim")"'

# at_next_push before|after COMMAND: the server runs it once, with the objects received and the refs
# not yet moved, or with the refs moved and no answer sent.
at_next_push() {
  local hook=$SANDBOX/server/project.git/hooks/pre-receive guard=
  if [[ $1 == after ]]; then
    hook=${hook%/*}/reference-transaction guard='[ "$1" = committed ] || exit 0'
  fi
  write "$hook" '#!/bin/sh' 'cat >/dev/null' "$guard" 'rm "$0"' "$2" 'touch "$SANDBOX/survived"'
  chmod +x "$hook"
}

# Runs okstra so that KILL_CLONE finds it.
mortal() {
  sh -c 'echo $$ >"$SANDBOX/victim"; exec git-okstra "$@"' sh "$@"
}

# The server's stage rows, as in "1 started ann, 1 done ann".
moves() {
  shared_rows 'select(.kind == "stage") | "\(.stage) \(.status) \(.by)"' | paste -sd, | sed 's/,/, /g'
}

# Bob builds stage 2 on Ann's stage 1, and both end with the server's state.
assert_bob_can_build_on_it() {
  [[ -e $SANDBOX/bob ]] || join_team bob
  as bob
  (enter start 2 && test -s 1.txt && test -s .okstra/context/carry/stage-1.json)
  assert_in_step bob ann
}

assert_in_step() {
  local name
  for name in "$@"; do
    (as "$name" && git okstra sync)
  done
  assert_equal "$(as "$1" && git okstra sync >/dev/null && shared_view)" "$(as "$2" && shared_view)"
}

test_a_server_that_stops_before_the_ref_moves_has_taken_nothing() {
  found_team '' 1 2:1
  at_next_push before "$STOP_SERVER"
  expect 1 git okstra stage start 1
  assert_contains "$ERR" "the remote 'origin'"
  start_server
  assert_equal "$(moves)|$(states)" '|ready waiting'

  enter start 1
  commit_file 1.txt one
  at_next_push before "$STOP_SERVER"
  expect 1 stage_done
  start_server
  assert_equal "$(moves)|$(states)" '1 started ann|started waiting'
  expect 1 on_server rev-parse -q --verify okstra/plans/plan/stage-1
  expect 0 stage_done
  assert_equal "$(moves)" '1 started ann, 1 done ann'
  assert_bob_can_build_on_it
}

# The server takes a start and a done, and Ann's okstra ends with that code before it learns so.
interrupt_start_and_done() {
  local fault=$1 code=$2
  found_team '' 1 2:1
  join_team bob
  as ann
  at_next_push after "$fault"
  expect "$code" mortal stage start 1
  [[ $fault != "$STOP_SERVER" ]] || start_server
  assert_equal "$(moves)|$(states)" '1 started ann|ready waiting'
  (as bob && expect 1 git okstra stage start 1 && assert_contains "$ERR" 'already taken by ann')

  enter start 1
  commit_file 1.txt one
  at_next_push after "$fault"
  expect "$code" mortal stage 'done' --note 'the first time'
  [[ $fault != "$STOP_SERVER" ]] || start_server
  assert_equal "$(states)" 'started waiting'
  assert_equal "$(on_server rev-parse okstra/plans/plan/stage-1)" "$(git rev-parse HEAD)"
  expect 0 stage_done
  assert_equal "$(shared_rows 'select(.status == "done").stage')" 1
  assert_contains "$(<"$SANDBOX/ann/$STATE_DIR/carry/stage-1.json")" 'the first time'
  assert_bob_can_build_on_it
}

test_a_server_that_stops_after_the_ref_moves_has_taken_it_once() {
  interrupt_start_and_done "$STOP_SERVER" 1
}

test_a_clone_that_is_killed_between_its_push_and_its_own_log_catches_up() {
  interrupt_start_and_done "$KILL_CLONE" 137
}

test_a_lost_acknowledgement_is_settled_by_fetching() {
  found_team '' 1 2:1
  at_next_push after "$HANG_UP"
  enter start 1
  rm "$SANDBOX/survived"
  commit_file 1.txt one
  at_next_push after "$HANG_UP"
  expect 0 stage_done
  rm "$SANDBOX/survived"
  assert_equal "$(moves)" '1 started ann, 1 done ann'
  assert_bob_can_build_on_it
}

test_a_push_that_is_cut_off_before_the_ref_moves_is_repeated() {
  found_team '' 1
  at_next_push before "$HANG_UP"
  expect 0 git okstra stage start 1
  rm "$SANDBOX/survived"
  assert_equal "$(moves)" '1 started ann'
}

test_a_killed_clone_keeps_its_stage_until_it_resumes_or_is_forced_out() {
  found_team '' 1 2
  join_team bob
  as ann
  script <<<"implement() { meet \$OKSTRA_STAGE \$((3 - OKSTRA_STAGE)); $KILL_CLONE; }"
  expect 137 mortal run -j 2
  script </dev/null

  as bob
  expect 1 git -c okstra.waitLimit=1 okstra run
  assert_contains "$ERR" 'git okstra stage release --force'
  assert_equal "$(calls implementer)" 2
  git okstra stage release --force 2
  expect 0 git okstra run --stage 2
  as ann
  expect 0 git okstra run
  assert_contains "$OUT" 'VERIFY: PASS'
  assert_equal "$(shared_rows 'select(.status == "done") | "\(.stage) \(.by)"' | xargs)" '2 bob 1 ann'
  assert_in_step ann bob
}

test_the_conclusion_of_a_killed_clone_is_taken_over_only_on_request() {
  found_team '' 1
  script <<<"review() { $KILL_CLONE; }"
  expect 137 mortal run
  script </dev/null

  join_team bob
  expect 1 git -c okstra.waitLimit=1 okstra run
  assert_contains "$ERR" 'git okstra run --take-over'
  expect 1 git okstra review
  assert_contains "$ERR" 'another clone is at the conclusion: ann'
  expect 0 git okstra run --take-over
  assert_contains "$OUT" 'VERIFY: PASS'
  assert_contains "$(shared_rows '.taken_from // empty')" 'ann in clone'

  as ann
  expect 0 git okstra run
  assert_contains "$ERR" 'bob has reviewed and verified the result'
  assert_equal "$(shared_rows 'select(.kind == "review" or .kind == "verify").by' | sort -u)" bob
  assert_equal "$(git rev-parse "$RESULT")" "$(on_server rev-parse "$RESULT")"
}

test_a_run_that_meets_an_outage_at_done_spends_no_attempt() {
  found_team '' 1
  script <<<"implement() { work; kill -KILL -- -$(<"$SANDBOX/server.pid"); }"
  expect 1 git okstra run
  assert_contains "$ERR" "cannot reach the remote 'origin'"
  start_server
  expect 0 git okstra run
  assert_equal "$(calls implementer)" 1
  assert_equal "$(shared_rows 'select(.kind == "attempt").result')" claimed-done
}

test_a_run_that_cannot_resume_its_stage_blames_the_remote() {
  found_team '' 1
  at_next_push after "$KILL_CLONE"
  expect 137 mortal run
  at_next_push before "$STOP_SERVER"
  expect 1 git okstra run
  assert_contains "$ERR" "error: cannot reach the remote 'origin'"
}

test_a_long_stage_of_its_own_does_not_use_up_a_runs_patience() {
  found_team '' 1 2
  script <<<"implement() { $KILL_CLONE; }"
  expect 137 mortal run -j 1
  join_team bob
  script <<<'implement() { sleep 1.1; work; }'
  expect 1 git -c okstra.waitLimit=1 okstra run -j 1
  assert_contains "$ERR" 'waiting for stage 1'
}

test_a_run_that_comes_late_leaves_the_verified_result_on_the_remote() {
  found_team '' 1 2
  join_team bob
  # Bob integrates a result of his own, and Ann concludes while he claims the conclusion.
  complete_stage 2 2.txt
  git okstra integrate
  git update-ref "refs/heads/$RESULT" "$(git commit-tree -p "$RESULT" -m Mine "$RESULT^{tree}")"
  complete_stage 1 1.txt
  write "$SANDBOX/server/project.git/hooks/pre-receive" '#!/bin/sh' 'rm "$0"' \
    'cd "$SANDBOX/ann" && env -i PATH="$PATH" HOME="$HOME" SANDBOX="$SANDBOX" git okstra run'
  chmod +x "$SANDBOX/server/project.git/hooks/pre-receive"
  expect 0 git okstra run
  assert_contains "$ERR" 'ann has reviewed and verified the result'
  assert_equal "$(on_server rev-parse "$RESULT")" "$(shared_rows 'select(.kind == "verify").commit')"
}

test_a_run_that_waits_for_a_folded_chain_does_not_implement_its_tail_again() {
  found_team '' 1 2:1
  sed -i 's/^- `[12].txt`$/&\n- `shared.txt`/' plan.md
  git okstra approve plan.md --yes
  join_team bob
  # Ann dies as the server takes the lead's done, once Bob is waiting for it.
  script <<END
$(declare -f write at_next_push)
implement() { meet ann bob; echo x | tee 1.txt 2.txt; at_next_push after '$KILL_CLONE'; }
END
  (as ann && expect 137 mortal run --fold) &
  wait_for "$SANDBOX/met-ann"
  git okstra run 2>"$SANDBOX/bob.err" &
  await "grep -q 'waiting for stage 1' '$SANDBOX/bob.err'"
  touch "$SANDBOX/met-bob"
  wait $!
  assert_equal "$(calls implementer)" 1
  assert_equal "$(moves)" '1 started ann, 1 done ann, 2 started bob, 2 done bob'
}

back_up() {
  cp -R "$SANDBOX/server/project.git" "$SANDBOX/backup.git"
}

restore() {
  rm -rf "$SANDBOX/server/project.git"
  mv "$SANDBOX/backup.git" "$SANDBOX/server/project.git"
}

test_any_clone_that_saw_the_rows_restores_them_to_a_remote_that_was_rolled_back() {
  found_team '' 1 2:1 3
  join_team cho
  git okstra stage start 3
  back_up
  as ann
  complete_stage 1 1.txt
  join_team dev
  restore

  # Cho knows no more than the backup, but has a note to send.
  (as cho && git okstra sync)
  expect 0 git okstra sync
  assert_equal "$(moves)" '3 started cho, 1 started ann, 1 done ann'
  assert_equal "$(on_server show okstra/plans/plan/stage-1:1.txt)" 'from 1'
  assert_bob_can_build_on_it
}

test_a_stage_that_is_given_out_again_after_a_rollback_is_not_done_twice() {
  found_team '' 1
  back_up
  enter start 1
  commit_file 1.txt 'by ann'
  restore
  (join_team bob && git okstra stage start 1)
  expect 1 stage_done
  assert_contains "$ERR" 'each have a history'
  as ann
  eval "$(grep -o 'mv .*' <<<"$ERR")"
  expect 0 git okstra sync
  assert_equal "$(moves)|$(states)" '1 started bob|started'
  assert_equal "$(git show okstra/plans/plan/stage-1:1.txt)" 'by ann'
}

test_a_log_that_came_back_from_the_remote_takes_up_the_started_work() {
  local worktree
  found_team '' 1
  worktree=$(git okstra stage start 1)
  (cd "$worktree" && commit_file 1.txt 'committed' && echo 'not yet' >>1.txt)
  : >.git/okstra/tasks/plans/plan/consumers.jsonl
  git okstra sync
  expect 1 git okstra stage path 1
  assert_contains "$ERR" 'git okstra stage start 1'
  assert_equal "$(git okstra stage start 1)" "$worktree"
  git okstra stage 'done' 1 -m 'Work'
  assert_equal "$(git show okstra/plans/plan/stage-1:1.txt | xargs)" 'committed not yet'
}

run_tests
