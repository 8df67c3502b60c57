#!/usr/bin/env bash
# Which failures of a worker's process cost an attempt, and how a process is ended.
# shellcheck disable=SC2016 # The workers, hooks and checks are scripts.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/crew.sh
source "$(dirname "$0")/lib/crew.sh"

# outcomes ROLE
outcomes() {
  jq -rs --arg role "$1" 'map(select(.role == $role) | .outcome, .attempt) | join(" ")' \
    .git/okstra/tasks/plans/plan/consumers.jsonl
}

test_a_command_that_cannot_start_uses_no_attempt_in_any_role() {
  crew_with_plan '' 1
  git config okstra.worker.gone.command no-such-program
  expect 3 git okstra run --executor gone --wait 1h
  assert_contains "$ERR" "'gone' could not start: exited with 127"
  assert_contains "$ERR" okstra.worker.gone.command
  git config okstra.worker.gone.command ./README.md
  expect 3 git okstra run --executor crew --reviewer gone
  assert_contains "$ERR" "'gone' could not start: exited with 126"
  expect 0 git okstra run --reviewer crew
  assert_equal "$(outcomes implementer)" 'not-started 1 answered 1'
  assert_equal "$(outcomes spec-reviewer)" 'not-started 1 answered 1'
}

test_a_command_that_worked_before_it_failed_is_charged_whatever_it_says() {
  crew_with_plan '' 1
  git config okstra.worker.crew.command 'echo x >>1.txt; echo out of credits >&2; no-such-program'
  expect 3 git okstra run
  assert_equal "$(outcomes implementer)" 'failed 1 failed 2'
}

test_a_deletion_is_work_and_an_earlier_attempts_edits_are_not() {
  crew_with_plan '' 1
  git config okstra.worker.crew.command 'rm -f README.md; no-such-program'
  expect 3 git okstra run
  assert_equal "$(outcomes implementer)" 'failed 1 not-started 2'
}

test_undoing_an_earlier_attempt_is_work() {
  crew_with_plan '' 1
  git config okstra.worker.crew.command 'rm 1.txt || touch 1.txt; no-such-program'
  expect 3 git okstra run
  assert_equal "$(outcomes implementer)" 'failed 1 failed 2'
}

test_an_agent_that_runs_out_of_time_after_its_model_spoke_is_charged() {
  crew_with_plan '' 1
  write ~/agent '#!/bin/sh' "echo '{\"type\":\"assistant\"}'" 'sleep 60'
  chmod +x ~/agent
  git config okstra.worker.claude.path ~/agent
  git config okstra.workerTimeout 1
  expect 3 git okstra run --executor claude
  assert_equal "$(outcomes implementer)" 'timed-out 1 timed-out 2'
}

# ~/tree.sh starts a child, a runaway and one with no environment. Each is slow to clean up.
write_process_tree() {
  write ~/tidy.sh 'trap "sleep 0.3; touch $1.tidy; exit" TERM' 'touch "$1.up"' 'sleep 60 & wait'
  write ~/tree.sh 'sh ~/tidy.sh ~/child &' '(setsid sh ~/tidy.sh ~/runaway &)' \
    '(env -i PATH="$PATH" sh ~/tidy.sh ~/bare &)' wait
}

test_a_time_out_lets_every_descendant_clean_up() {
  write_process_tree
  approve_plan '1;;a;sh ~/tree.sh'
  git config okstra.commandTimeout 2
  enter start 1
  expect 1 git okstra stage test
  ls ~/{child,runaway,bare}.tidy
}

test_an_interruption_lets_every_descendant_clean_up() {
  write_process_tree
  crew_with_plan '' 1
  git config okstra.worker.crew.command 'sh ~/tree.sh'
  git-okstra run &
  await 'ls ~/child.up ~/runaway.up ~/bare.up 2>/dev/null'
  kill "$!"
  wait "$!" || true
  ls ~/{child,runaway,bare}.tidy
}

run_tests
