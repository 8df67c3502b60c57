#!/usr/bin/env bash
# shellcheck disable=SC2016 # Scripts for workers are literal.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/crew.sh
source "$(dirname "$0")/lib/crew.sh"

# interrupt SIGNAL CODE: starts a run, and signals it once a worker has written $SANDBOX/pid.
interrupt() {
  local run code=0
  rm -f "$SANDBOX/pid"
  set -m # Without job control, a background process ignores SIGINT.
  git-okstra run &
  run=$!
  set +m
  await "[ -s '$SANDBOX/pid' ]"
  kill "-$1" "$run"
  wait "$run" || code=$?
  assert_equal "$code" "$2"
}

is_alive() {
  [[ $(ps -o stat= -p "$1") == [^Z]* ]]
}

test_ctrl_c_ends_the_workers_and_a_resume_repeats_no_finished_dispatch() {
  crew_with_plan '' 1 2:1
  script <<'END'
hang() { echo $$ >"$SANDBOX/pid" && exec sleep 600; }
implement() { [[ $OKSTRA_STAGE == 1 || -e $SANDBOX/go ]] || hang; work; }
review() {
  if [[ $1 == C && ! -e $SANDBOX/go-on ]]; then
    until git okstra log | grep -q 'reviewed B'; do sleep 0.05; done
    hang
  fi
  blocks "$1"
}
END
  interrupt INT 130
  ! is_alive "$(<"$SANDBOX/pid")" || fail 'the implementer lives'
  touch "$SANDBOX/go"
  interrupt INT 130
  touch "$SANDBOX/go-on"
  expect 0 git okstra run
  assert_equal "$(calls 'implementer 1') $(calls 'implementer 2')" '1 2'
  assert_equal "$(calls spec-reviewer) $(calls code-reviewer)" '1 2'
}

test_a_worker_that_outlived_a_killed_run_is_ended_before_its_stage_resumes() {
  crew_with_plan '' 1
  script <<<'implement() { [[ -e $SANDBOX/pid ]] || { echo $$ >"$SANDBOX/pid" && exec sleep 600; }; work; }'
  interrupt KILL 137
  is_alive "$(<"$SANDBOX/pid")" || fail 'the worker died with the run'
  expect 0 git okstra run
  ! is_alive "$(<"$SANDBOX/pid")" || fail 'the old worker lives'
}

test_a_time_out_ends_a_stubborn_worker_and_spares_a_stranger() {
  crew_with_plan '' 1
  git config okstra.workerTimeout 2
  sleep 600 &
  local stranger=$!
  script <<'END'
implement() {
  trap '' TERM
  setsid sleep 600 &
  echo $! >"$SANDBOX/pid"
  sleep 600
}
END
  expect 3 git okstra run
  assert_contains "$ERR" 'ran out of time'
  ! is_alive "$(<"$SANDBOX/pid")" || fail "the worker's child lives"
  is_alive "$stranger" || fail 'the stranger was killed'
  kill "$stranger"
}

test_a_rate_limit_or_a_missing_login_uses_up_no_attempt() {
  crew_with_plan '' 1
  script <<<'implement() { exit 77; }'
  expect 3 git okstra run
  assert_contains "$ERR" 'no valid login'
  script <<<'implement() { (($(wc -l <"$SANDBOX/calls") > 3)) || exit 75; work; echo "NOTES: try $OKSTRA_ATTEMPT"; }'
  expect 3 git okstra run
  assert_contains "$ERR" 'rate limit'
  expect 0 git okstra run --wait 1h
  assert_contains "$ERR" 'rate-limited, waiting'
  assert_equal "$(jq -r '.notes[]' .git/okstra/tasks/plans/plan/carry/stage-1.json)" 'try 1'
}

test_status_does_not_send_a_run_to_a_stage_that_a_person_holds() {
  crew_with_plan '' 1 2:1
  expect 0 git okstra run --stage 1
  assert_contains "$(standing plans/plan)" 'git okstra run'
  git okstra stage start 2
  assert_contains "$(standing plans/plan)" 'git okstra stage done 2'
}

test_a_stage_reads_the_configuration_as_it_is_when_it_starts() {
  crew_with_plan '' 1 2:1
  script <<<'implement() { git config okstra.worker.crew.command "exit 77"; work; }'
  expect 3 git okstra run
  assert_contains "$ERR" 'no valid login'
  assert_equal "$(stage_state 1) $(stage_state 2)" 'done started'
}

test_max_cost_stops_new_dispatches() {
  crew_with_plan '' 1 2:1
  expect 0 git okstra run --stage 1
  echo '{"kind":"dispatch","role":"implementer","outcome":"answered","cost_usd":1.5}' \
    >>.git/okstra/tasks/plans/plan/consumers.jsonl
  expect 3 git okstra run --max-cost 1
  assert_contains "$ERR" 'the task has cost $1.50'
  assert_equal "$(calls) $(stage_state 2)" '1 ready'
  expect 0 git okstra run --max-cost 2
}

test_progress_is_live_on_a_terminal_and_plain_elsewhere() {
  crew_with_plan '' 1 2:1
  expect 0 git okstra run --stage 1
  assert_contains "$ERR" "stage 1 'Part 1': implementing (crew)"
  assert_lacks "$ERR" $'\e'
  script <<<'implement() { until grep -qs implementing "$SANDBOX/screen"; do sleep 0.05; done; work; }'
  expect 0 env TERM=xterm script -qefc 'git okstra run' "$SANDBOX/screen"
  grep -Eq "stage 2 'Part 2' +crew +implementing +[0-9]+:[0-9]{2}" "$SANDBOX/screen"
  assert_contains "$OUT" '1/2 stages done'
}

test_the_wait_starts_at_the_rate_limit_and_not_with_the_dispatch() {
  crew_with_plan '' 1
  script <<<'implement() { (($(wc -l <"$SANDBOX/calls") > 1)) || { sleep 1.1 && exit 75; }; work; }'
  expect 0 git okstra run --wait 1s
}

test_the_first_ready_stage_resumes_at_its_own_review() {
  crew_with_plan 'review_mode: per-task' 1 2:1
  script <<<'review() { exit 75; }'
  expect 3 git okstra run --stage auto
  script </dev/null
  expect 0 git okstra run --stage auto
  assert_equal "$(calls implementer) $(stage_state 2)" '1 ready'
}

test_a_question_on_a_terminal_is_answered_below_the_live_progress() {
  crew_with_plan '' 1
  script <<'END'
implement() {
  grep -qs 'Answer: metric' .okstra/context/directive.md && work && return
  printf 'Files: 1.txt\n\nSTATUS: NEEDS_CONTEXT\nQUESTION: which units?\n'
}
END
  expect 0 env TERM=xterm script -qefc 'git okstra run' "$SANDBOX/screen" \
    < <(await "grep -qs 'Your answer:' '$SANDBOX/screen'" && echo metric)
  assert_contains "$OUT" 'asks: which units?'
}

test_an_open_question_holds_up_no_other_stage() {
  crew_with_plan '' 1 2
  script <<'END'
implement() {
  if [[ $OKSTRA_STAGE == 2 ]]; then
    until grep -qs 'Your answer' "$SANDBOX/screen"; do sleep 0.05; done
  elif ! grep -qs metric .okstra/context/directive.md; then
    printf 'STATUS: NEEDS_CONTEXT\nQUESTION: which units?\n' && return
  fi
  work
}
END
  { await 'git okstra log | grep -q "stage 2 done"' && echo metric; } |
    expect 0 env TERM=xterm script -qefc 'git okstra run' "$SANDBOX/screen"
}

run_tests
