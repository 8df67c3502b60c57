#!/usr/bin/env bash
# Live workers in `status`, `logs` and `stop`.
# shellcheck disable=SC2016 # Scripts for workers are literal.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/crew.sh
source "$(dirname "$0")/lib/crew.sh"

# A script for the worker, with these helpers. Whatever pauses goes on once $SANDBOX/go exists.
script_with_pauses() {
  script <<END
pause() {
  echo \$\$ >"\$SANDBOX/pid-\$1"
  timeout 60 sh -c "until [ -e '\$SANDBOX/go' ]; do sleep 0.05; done"
}
$(cat)
END
}

# start COMMAND...: of git okstra, in the background.
start() {
  git-okstra "$@" >"$SANDBOX/run.out" 2>"$SANDBOX/run.err" &
  RUN=$!
}

# paused NAME...
paused() {
  local name
  for name; do
    await "[ -s '$SANDBOX/pid-$name' ]" || fail "$name never paused: $(<"$SANDBOX/run.err")"
  done
}

ends_with() {
  local code=0
  wait "$RUN" || code=$?
  [[ $code == "$1" ]] || fail "the run exited with $code, not $1: $(<"$SANDBOX/run.err")"
}

is_alive() {
  [[ $(ps -o stat= -p "$(<"$SANDBOX/pid-$1")") == [^Z]* ]]
}

# live FILTER: of the task's status.
live() {
  git okstra status --json | jq -cr ".tasks[0] | $1"
}

test_a_worker_is_seen_and_followed_until_its_work_ends() {
  crew_with_plan '' 1 2:1
  assert_equal "$(live '[.running, .workers, .stages[0].worker, (.stages[0] | has("worker"))]')" '[false,[],null,true]'
  script_with_pauses <<'END'
implement() {
  printf '\033]0;title\007== forged \033[31mheading\n'
  [[ $OKSTRA_STAGE != 1 ]] || echo "thinking about 1" >&2 # Only a pause orders the two streams.
  pause "$OKSTRA_STAGE"
  work
  printf 'finished %s' "$OKSTRA_STAGE"
}
END
  start run
  paused 1
  await "git okstra status | grep -q 'implementer crew.* ago: '"
  assert_equal "$(live '[.running, (.stages[].worker | .role, .name)]')" '[true,"implementer","crew",null,null]'
  assert_contains "$(git okstra status)" 'next: git okstra logs -f'
  git okstra logs -f >"$SANDBOX/all" &
  local all=$!
  git okstra logs 2 -f --json >"$SANDBOX/second" &
  local second=$!
  await "grep -q 'thinking about 1' '$SANDBOX/all'"
  grep -q 'thinking about 1' "$(live '.stages[0].worker.log')"
  touch "$SANDBOX/go"
  ends_with 0
  wait "$all"
  wait "$second"

  assert_contains "$(<"$SANDBOX/all")" '== the implementer of stage 1 (crew)'
  assert_contains "$(<"$SANDBOX/all")" $'\n  == forged heading\n'
  assert_contains "$(<"$SANDBOX/all")" $'\n  finished 2\n-- answered after'
  assert_contains "$(<"$SANDBOX/all")" '== the code-reviewer of stages 1, 2 (crew)'
  assert_lacks "$(<"$SANDBOX/all")" $'\033'
  assert_equal "$(jq -r '.dispatches[].entries[].text' "$SANDBOX/second" | grep finished)" 'finished 2'
  assert_equal "$(live '[.running, .workers]')" '[false,[]]'
  assert_equal "$(ls .git/okstra/tasks/plans/plan/live)" ''
  expect 0 git okstra logs 1 -f
  assert_contains "$OUT" 'finished 1'
  assert_lacks "$OUT" 'finished 2'
}

test_stop_ends_the_run_and_the_next_worker_is_told_of_the_edits() {
  crew_with_plan '' 1
  script_with_pauses <<'END'
implement() {
  if [[ -e 1.txt ]]; then
    cp .okstra/context/last-attempt.md "$SANDBOX/told"
  else
    work
    git okstra stop 2>"$SANDBOX/refused" || pause 1
  fi
}
END
  start run
  paused 1
  assert_contains "$(<"$SANDBOX/refused")" 'a worker may not stop'
  expect 0 git okstra stop
  assert_contains "$OUT" 'stopped the run of plans/plan, with the implementer of stage 1 (crew)'
  ! is_alive 1 || fail 'the worker lives'
  assert_equal "$(live '[.running, .stages[0].worker]')" '[false,null]'
  ends_with 143
  assert_contains "$(<"$SANDBOX/run.err")" 'interrupted by `git okstra stop`'
  assert_contains "$(git okstra log)" 'interrupted after'

  expect 0 git okstra run
  assert_contains "$(<"$SANDBOX/told")" '`1.txt`'
  assert_contains "$(<"$SANDBOX/prompt-implementer-1-1")" last-attempt.md
  assert_equal "$(git show "$RESULT:1.txt")" 1
}

test_a_directive_restarts_one_stage_at_no_cost_while_another_goes_on() {
  crew_with_plan '' 1 2
  script_with_pauses <<'END'
implement() {
  work
  grep -qs third .okstra/context/directive.md || pause "$OKSTRA_STAGE"
  [[ $OKSTRA_STAGE == 2 ]] || cat .okstra/context/directive.md >>1.txt
}
END
  start run
  local words
  for words in first second '$(third) {{TASK}}'; do
    paused 1 2
    rm "$SANDBOX/pid-1"
    expect 0 git okstra stop 1 --directive "$words" --json
    assert_equal "$(jq -c '[.stopped, .restarted, .workers[].stages]' <<<"$OUT")" '[true,true,["1"]]'
  done
  expect 0 git okstra logs 1 -f
  assert_equal "$(stage_state 1)" 'done'
  is_alive 2 || fail 'the other worker was ended'
  expect 1 git okstra stop 1 --directive 'too late'
  assert_contains "$ERR" 'git okstra fix'
  touch "$SANDBOX/go"
  ends_with 0
  assert_equal "$(git show "$RESULT:1.txt" | xargs -d '\n')" '1 1 1 1 first  second  $(third) {{TASK}}'
  assert_equal "$(calls 'implementer 1') $(calls 'implementer 2')" '4 1'
  [[ ! -e $SANDBOX/prompt-implementer-1-2 ]] || fail 'an attempt was used'
}

test_a_stage_is_stopped_or_redirected_in_its_tests_and_the_others_finish() {
  hire_crew
  write "$SANDBOX/check" 'grep -qs mended "$1" || { echo $$ >"$SANDBOX/pid-$1"; exec sleep 60; }'
  plan_text 'approved: true' "1;;1.txt;test -s 1.txt && sh $SANDBOX/check 1.txt" \
    "2;;2.txt;test -s 2.txt && sh $SANDBOX/check 2.txt" >plan.md
  commit_and_approve
  script <<<'implement() { work; cat .okstra/context/directive.md >>"$OKSTRA_STAGE.txt" || true; }'
  start run
  paused 1.txt 2.txt
  expect 0 git okstra status
  assert_contains "$OUT" 'stage 1  testing'
  expect 0 git okstra stop 1
  ! is_alive 1.txt || fail 'the test lives'
  is_alive 2.txt || fail "the other stage's test was ended"
  expect 0 git okstra stop 2 --directive mended
  ends_with 3
  assert_contains "$(<"$SANDBOX/run.err")" "was stopped with 'git okstra stop'"
  assert_equal "$(stage_state 1) $(stage_state 2)" 'started done'
  assert_equal "$(<"$(git okstra stage path 1)/1.txt")" 1
  assert_lacks "$(git okstra log)" rejected

  rm "$SANDBOX/pid-1.txt"
  start run
  paused 1.txt
  expect 0 git okstra stop
  ! is_alive 1.txt || fail 'the test has outlived the run'
  ends_with 143
}

test_a_killed_run_is_dead_at_once_and_stop_ends_only_what_it_left() {
  crew_with_plan '' 1
  script_with_pauses <<<'implement() { work; echo halfway; pause 1; }'
  start run
  paused 1
  kill -KILL "$RUN"
  ends_with 137
  is_alive 1 || fail 'the worker died with the run'
  assert_equal "$(live '[.running, .workers, .stages[0].worker]')" '[false,[],null]'
  assert_contains "$(git okstra status)" 'a run was killed'
  assert_equal "$(live .next)" 'git okstra run --task plans/plan'
  expect 0 git okstra logs -f
  assert_contains "$OUT" '-- interrupted after'
  assert_contains "$(git okstra log)" 'its run was killed'

  # A copy of the repository has the same files, and none of the processes.
  cp -R . "$SANDBOX/copy"
  expect 0 git -C "$SANDBOX/copy" okstra stop
  is_alive 1 || fail "the copy ended the original's worker"
  (cd "$(git okstra stage path 1)" && exec sleep 60) &
  echo $! >"$SANDBOX/pid-stranger"
  expect 0 git okstra stop
  assert_contains "$OUT" 'which had outlived its run'
  ! is_alive 1 || fail 'the worker lives'
  is_alive stranger || fail 'a stranger in the worktree was ended'
  kill "$(<"$SANDBOX/pid-stranger")"
  assert_equal "$(git okstra log | grep -c interrupted)" 1
  assert_equal "$(<"$(git okstra stage path 1)/1.txt")" 1
  assert_lacks "$(git okstra status)" killed
}

test_two_reviewers_are_shown_redirected_and_stopped() {
  crew_with_plan '' 1
  script_with_pauses <<'END'
review() {
  pause "$1$(grep -s . .okstra/context/directive.md)"
  blocks "$1"
}
END
  start run
  paused B C
  assert_equal "$(live '[.workers[].role] | sort')" '["code-reviewer","spec-reviewer"]'
  assert_contains "$(live '.stages[0].worker.role')" reviewer
  expect 0 git okstra stop 1 --directive -again
  paused B-again C-again
  assert_contains "$(<"$SANDBOX/prompt-code-reviewer-T1-1")" directive.md
  expect 0 git okstra stop 1
  ends_with 3
  assert_equal "$(git okstra log | grep -c 'reviewer.*interrupted')" 4
}

test_a_wait_for_a_rate_limit_is_shown_and_cut_short() {
  crew_with_plan '' 1
  script <<<'implement() { exit 75; }'
  start run --wait 1h
  await "git okstra status | grep -q 'rate-limited, waiting'"
  expect 0 git okstra stop 1
  ends_with 3
}

test_a_planner_is_shown_and_stopped_before_there_is_a_plan() {
  hire_crew
  git config okstra.worker.crew.command 'echo planning; echo $$ >"$SANDBOX/pid-planner"; exec sleep 60'
  start 'do' 'Say hello' --yes
  paused planner
  assert_equal "$(live '[.workers[] | .name, .stages]')" '["crew",[]]'
  await 'git okstra logs | grep -q planning'
  expect 0 git okstra stop
  ! is_alive planner || fail 'the planner lives'
  ends_with 143
  assert_contains "$(git okstra log --task "$(live .task)")" interrupted
}

test_nothing_to_stop_or_to_show_is_said_plainly() {
  hire_crew
  expect 0 git okstra stop
  assert_equal "$OUT" 'nothing is running'
  small_plan '' 1 >plan.md
  commit_and_approve
  expect 0 git okstra stop 1 --json
  assert_equal "$(jq -c '[.task, .stopped]' <<<"$OUT")" '["plans/plan",false]'
  expect 1 git okstra stop 1 --directive words
  assert_contains "$ERR" 'git okstra run --stage 1 --directive'
  expect 2 git okstra stop --directive words
  expect 2 git okstra stop 1 --directive ' '
  expect 2 git okstra stop 9
  expect 2 git okstra logs 9
  expect 0 git okstra logs -f
  assert_contains "$ERR" 'no worker has been started'

  # What a power cut may leave.
  write .git/okstra/tasks/plans/plan/live/0a.1.work '{"stages": 7'
  touch .git/okstra/tasks/plans/plan/live/0a.run
  assert_equal "$(live '[.running, .workers]')" '[false,[]]'
  expect 0 git okstra stop
  assert_equal "$(ls .git/okstra/tasks/plans/plan/live)" ''
}

run_tests
