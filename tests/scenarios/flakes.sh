#!/usr/bin/env bash
# A failed check runs once more before a worker is blamed, and a flake is never hidden.
# shellcheck disable=SC2016 # The worker expands its own script.

# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/crew.sh
source "$(dirname "$0")/lib/crew.sh"

# failing NAME RUN...: prints a command that fails on its runs with those numbers.
failing() {
  write "$SANDBOX/$1.sh" "echo >>'$SANDBOX/$1.runs'" \
    "case ' ${*:2} ' in *\" \$(wc -l <'$SANDBOX/$1.runs') \"*) exit 3 ;; esac"
  echo "sh $SANDBOX/$1.sh"
}

runs() {
  wc -l <"$SANDBOX/$1.runs"
}

crew_with() {
  hire_crew
  write_plan 'approved: true' "$@"
  commit_and_approve
}

# The stage of each flake in the log.
flakes() {
  git okstra log --json | jq -c '[.rows[] | select(.kind == "flake") | .stage // ""]'
}

test_a_flake_costs_no_attempt_and_is_in_the_log_the_verdict_the_report_and_the_pull_request() {
  crew_with "1;;1.txt;$(failing check 1)"
  expect 0 git okstra run --json
  assert_equal "$(calls implementer) $(flakes)" '1 ["1"]'
  assert_contains "$(jq -r '.warnings[]' <<<"$OUT")" 'a check of stage 1 is flaky'
  assert_contains "$(cat "$(jq -r .report <<<"$OUT")")" 'a check of stage 1 is flaky'
  assert_contains "$(git okstra log)" 'flake in stage 1: exited with 3, then passed'
  expect 0 git okstra verify
  assert_contains "$ERR" 'warning: a check of stage 1 is flaky'
  expect 0 git okstra handoff
  grep -rq 'Warning:.* a check of stage 1 is flaky' "$TASK_DIR"
}

test_a_check_that_fails_twice_goes_to_the_worker_and_is_no_flake() {
  crew_with "1;;1.txt;$(failing check 1 2)"
  expect 0 git okstra run
  assert_equal "$(calls implementer) $(flakes)" '2 []'
}

test_a_check_does_not_pass_on_what_its_first_run_left() {
  hire_crew
  write .gitignore cache
  write check.sh 'grep -q good 1.txt && exit' 'test -e cache && exit' 'touch cache' 'exit 1'
  write_plan 'approved: true' '1;;1.txt;sh check.sh'
  commit_and_approve
  script <<<'implement() { work; [[ $OKSTRA_ATTEMPT == 1 ]] || echo good >>1.txt; }'
  expect 0 git okstra run
  assert_equal "$(calls implementer) $(flakes)" '2 []'
}

test_a_flake_in_verification_opens_no_fix() {
  crew_with "suite: $(failing suite 1)" "1;;1.txt;$(failing check 2)"
  expect 0 git okstra run
  assert_equal "$(calls implementer) $(flakes)" '1 ["","1"]'
  assert_contains "$ERR" 'warning: the suite is flaky'
  assert_contains "$ERR" 'warning: a check of stage 1 is flaky'
}

test_a_flake_is_logged_although_another_check_fails_again() {
  crew_with "suite: $(failing suite 1)" "1;;a;$(failing check 2 3)"
  complete_stage 1 a
  expect 1 git okstra integrate --verify --json
  assert_equal "$(jq '.failures | length' <<<"$OUT") $(flakes)" '1 [""]'
}

test_by_hand_nothing_runs_twice_and_a_repeated_verification_reports_the_flake() {
  approve_plan "1;;a;$(failing check 1 3)"
  enter start
  write a one
  expect 1 stage_done -m One
  expect 1 stage_done -m One --verify
  assert_equal "$(runs check)" 3
  expect 0 git okstra verify
  assert_contains "$ERR" 'warning: a check of stage 1 is flaky'
}

run_tests
