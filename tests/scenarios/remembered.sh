#!/usr/bin/env bash
# What a task remembers of how it was run.

# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/crew.sh
source "$(dirname "$0")/lib/crew.sh"

# Further names for the crew.
hire() {
  local name
  for name; do
    git config "okstra.worker.$name.command" "$(git config okstra.worker.crew.command)"
  done
}

# last_dispatch ROLE: its worker, and any model that was named.
last_dispatch() {
  git okstra log --json | jq -r --arg role "$1" \
    '[.rows[] | select(.role == $role)][-1] | "\(.worker) \(.model)" | rtrimstr(" ")'
}

test_run_and_fix_go_on_with_the_workers_models_mode_and_language_of_the_last_run() {
  crew_with_plan '' 1 2:1
  hire codex judge
  expect 0 git okstra run --stage 1 --executor codex --codex-model big --reviewer judge \
    --mode batch --language ko --directive 'Only this once'
  expect 0 git okstra run
  assert_contains "$ERR" \
    "last run: --executor codex --reviewer judge --mode batch --codex-model big --language ko"
  assert_equal "$OUT" 'VERIFY: PASS'
  assert_equal "$(last_dispatch implementer), $(last_dispatch code-reviewer)" 'codex big, judge'
  assert_lacks "$(cat "$SANDBOX/prompt-implementer-2-1")" 'Only this once'
  script <<<'implement() { echo more >>1.txt; }'
  expect 0 git okstra fix 'Say more' --codex-model small
  assert_equal "$(last_dispatch implementer), $(last_dispatch code-reviewer)" 'codex small, judge'
  assert_equal "$(jq -r .language "$TASK_DIR/task-manifest.json")" ko
  expect 0 git okstra run
  assert_contains "$ERR" '--codex-model small'
}

test_the_later_of_a_flag_and_a_setting_holds_and_a_misspelt_worker_is_forgotten() {
  crew_with_plan '' 1 2 3
  hire ann bob
  expect 0 git okstra run --stage 1 --executor ann
  expect 2 git okstra run --executor nobody
  expect 0 git okstra run --stage 2
  assert_equal "$(last_dispatch implementer)" ann
  git config okstra.role.implementer.worker bob
  expect 0 git okstra run --stage 3
  assert_equal "$(last_dispatch implementer)" bob
}

test_run_takes_the_only_worker_and_keeps_it_when_another_comes() {
  crew_with_plan '' 1 2
  git config --unset okstra.role.implementer.worker
  expect 0 git okstra run --stage 1
  hire codex
  expect 0 git okstra run --stage 2
  assert_equal "$(last_dispatch implementer)" crew
}

test_a_task_that_was_abandoned_remembers_nothing() {
  crew_with_plan '' 1 2
  hire ann
  expect 0 git okstra run --stage 1 --executor ann
  expect 0 git okstra abandon
  expect 0 git okstra approve plan.md --yes
  expect 0 git okstra run --stage 1
  assert_equal "$(last_dispatch implementer)" crew
}

run_tests
