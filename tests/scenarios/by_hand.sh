#!/usr/bin/env bash
# The example plans, from approval to a working result, without a worker.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/plans.sh
source "$(dirname "$0")/lib/plans.sh"

users_work() {
  git rev-parse --symbolic-full-name HEAD
  git rev-parse HEAD
  git ls-files --stage
  git stash list
  git status --porcelain -- ':!.okstra/tasks' ':!.specops'
  cat README.md scratch.txt
}

leave_work_lying_about() {
  write README.md 'staged'
  git add README.md
  write README.md 'not staged'
  write scratch.txt 'untracked'
  BEFORE=$(users_work)
}

carry_out_the_stage_map() {
  local id
  approve_example plan.md
  leave_work_lying_about
  for id in 1 2 3 4; do
    enter start
    assert_equal "$(git branch --show-current)" "okstra/tools/word-stats/stage-$id"
    solve "$id"
    commit_all "Solve $id"
    stage_done
    leave
  done
  git okstra integrate
  expect 0 git okstra verify
  assert_equal "$OUT" 'VERIFY: PASS'
  assert_contains "$ERR" 'git merge okstra/tools/word-stats/result'
  git okstra clean
  assert_equal "$(git worktree list | wc -l)" 1
  assert_equal "$(users_work)" "$BEFORE"
  git clone -q -b okstra/tools/word-stats/result . "$SANDBOX/result"
  assert_equal "$(cd "$SANDBOX/result" && echo 'To be, or never' | sh bin/report.sh)" \
    '4 words, longest never'
}

test_a_stage_map_is_carried_out_and_the_users_work_is_left_alone() {
  carry_out_the_stage_map
}

test_the_same_through_git_alone() {
  git config --global okstra.backend git
  carry_out_the_stage_map
}

test_a_task_list_needs_receipts_and_reviews() {
  local id
  approve_example tasks.md
  leave_work_lying_about
  for id in T1 T2; do
    enter start
    solve "$id"
    git add -A
    refused 1 'has no receipt for the staged tree' git commit -m 'Untested'
    git okstra stage test
    git commit -q -m "Solve $id"
    stage_done
  done
  enter start
  stage_done
  leave
  git okstra integrate
  expect 1 git okstra verify
  assert_equal "$OUT" 'VERIFY: FAIL'
  for id in T1 T2 T2a; do
    printf '<<<REVIEW fid=20261225-temperature tid=%s phase=%s verdict=%s>>>\nRead.\n<<<END>>>\n' \
      "$id" B PASS "$id" C READY_TO_MERGE
  done | git okstra review save
  expect 0 git okstra verify
  assert_equal "$(users_work)" "$BEFORE"
  assert_equal "$(git show okstra/specops/20261225-temperature/result:bin/c2f.sh | sh -s 100)" 212
}

test_status_and_log_answer_in_json() {
  approve_plan '1;;a' '2;1;b' '3;;c' '4;;d'
  complete_stage 3 c
  enter start 1
  expect 0 git okstra status --json
  assert_equal "$(jq -c '[.schema, (.tasks[] | .task, .approval, .state_dir, .result_branch)]' <<<"$OUT")" \
    "[1,\"plans/plan\",\"current\",\"$STATE\",\"okstra/plans/plan/result\"]"
  assert_equal "$(jq -r '.tasks[0].task_dir' <<<"$OUT")" "$SANDBOX/repo/.okstra/tasks/plans/plan"
  assert_equal "$(jq -c '.tasks[0].stages[1] | [.id, .title, .depends_on, .branch, .worktree]' <<<"$OUT")" \
    '["2","Part 2",["1"],"okstra/plans/plan/stage-2",null]'
  assert_equal "$(jq -r '.tasks[0].stages[0].worktree' <<<"$OUT")" "$PWD"
  assert_equal "$(states)" 'started waiting done ready'

  echo '{"kind":"from-the-future"}' >>"$STATE/consumers.jsonl"
  expect 0 git okstra log --json
  assert_equal "$(jq -c '[.rows[] | select(.status) | [.schema, .stage, .status, .by]]' <<<"$OUT")" \
    '[[1,"3","started","Test"],[1,"3","done","Test"],[1,"1","started","Test"]]'
  assert_equal "$(jq -r '.rows[-1].kind' <<<"$OUT")" from-the-future
  expect 0 git okstra log
  assert_contains "$OUT" 'stage 3 done at'
}

test_polling_the_status_never_locks_an_index() {
  local count
  approve_plan '1;;a'
  enter start 1
  commit_file a 0
  until [[ -e $SANDBOX/stop ]]; do git okstra status >/dev/null || touch "$SANDBOX/failed"; done &
  trap 'touch "$SANDBOX/stop"; wait' EXIT
  for count in {1..200}; do
    echo "$count" >a
    git commit -q -a -m "$count"
  done
  [[ ! -e $SANDBOX/failed ]]
}

run_tests
