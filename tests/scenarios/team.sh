#!/usr/bin/env bash
# shellcheck disable=SC2016 # Scripts for workers are literal.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/team.sh
source "$(dirname "$0")/lib/team.sh"

test_a_fresh_clone_syncs_agrees_and_builds_on_another_clones_carry() {
  found_team '' 1 2:1
  (enter start 1 && write 1.txt one && stage_done -m 'One' --note 'mind the gap')
  assert_equal "$(on_server rev-parse okstra/plans/plan/stage-1)" "$(git rev-parse okstra/plans/plan/stage-1)"

  clone_as bob
  expect 0 git okstra sync
  assert_equal "$OUT" 'plans/plan: 1/2 stages done'
  assert_contains "$ERR" 'next: git okstra approve --task plans/plan'
  refused 1 'nobody in this clone has agreed' git okstra stage start 2
  expect 3 git okstra approve --task plans/plan
  assert_contains "$ERR" 'test -s 2.txt'
  expect 0 git okstra approve --task plans/plan --yes
  enter start 2
  assert_equal "$(<1.txt)" one
  assert_contains "$(<.okstra/context/context.md)" 'mind the gap'
  write 2.txt two
  stage_done -m 'Two'

  as ann
  expect 0 git okstra integrate
  assert_equal "$(git show "$RESULT:2.txt")" two
  assert_equal "$(shared_view)" "$(as bob && shared_view)"
}

test_the_remote_learns_no_path_of_a_machine_and_no_consent() {
  found_team '' 1
  expect 0 git okstra run
  expect 1 on_server grep -F "$SANDBOX" "$STATE_REF"
  assert_equal "$(on_server ls-tree --name-only "$STATE_REF" | xargs)" \
    'carry consumers.jsonl receipts reviews snapshots'
}

test_status_shows_who_holds_what_and_how_old_that_view_is() {
  found_team '' 1 2
  git okstra stage start 1
  join_team bob
  expect 1 git okstra stage start 1
  assert_contains "$ERR" 'is already taken by ann in clone'
  stop_server
  touch -d '-2 hours' "$STATE_DIR/remote.json"
  expect 0 git okstra status
  assert_contains "$OUT" 'ann in clone'
  assert_contains "$OUT" "remote: 'origin' as it was 2 h 00 min ago"
  assert_equal "$(git okstra status --json |
    jq -c '.tasks[0] | [.stages[0].holder.by, .stages[0].worktree, .remote.age_seconds >= 7200]')" \
    '["ann",null,true]'
}

test_without_the_setting_nothing_touches_the_network() {
  found_team '' 1
  clone_as bob
  git config --unset okstra.remote
  export GIT_TRACE=$SANDBOX/trace
  expect 0 git okstra approve plan.md --yes
  expect 0 git okstra run
  expect 0 git okstra status
  expect 2 git okstra sync
  assert_contains "$ERR" 'git config okstra.remote origin'
  assert_contains "$(<"$GIT_TRACE")" 'git commit'
  expect 1 grep -E 'git (fetch|push|ls-remote) ' "$GIT_TRACE"
}

test_out_of_reach_the_work_goes_on_and_start_and_done_wait() {
  found_team '' 1 2
  enter start 1
  stop_server
  commit_file 1.txt one
  expect 0 git okstra stage test
  refused 1 "cannot reach the remote 'origin'" stage_done
  refused 1 "cannot reach the remote 'origin'" git okstra stage start 2
  start_server
  expect 0 stage_done
  assert_equal "$(shared_rows 'select(.status == "done").stage')" 1
}

test_anothers_stage_is_released_only_by_force_and_their_work_is_kept() {
  found_team '' 1
  enter start 1
  local worktree=$PWD
  commit_file 1.txt 'by ann'

  join_team bob
  refused 1 'is held by ann in clone' git okstra stage release 1
  expect 0 git okstra stage release --force 1
  assert_contains "$(git okstra log)" 'stage 1 released by force, from ann'
  git okstra stage start 1

  cd "$worktree"
  expect 1 stage_done
  assert_contains "$ERR" 'was released or taken by bob'
  expect 1 commit_file 1.txt more
  (as bob && cd "$(git okstra stage path 1)" && write 1.txt 'by bob' && stage_done -m 'One')
  expect 1 stage_done
  assert_contains "$ERR" 'was done by bob'
  as ann
  git okstra clean
  assert_equal "$(git show okstra/plans/plan/stage-1:1.txt)" 'by ann'
}

test_a_newer_approval_from_elsewhere_needs_consent_again() {
  found_team '' 1 2
  join_team bob
  as ann
  sed -i 's|test -s 2.txt|touch "$SANDBOX/ran"|' plan.md
  expect 0 git okstra approve plan.md --yes
  as bob
  expect 1 git okstra stage start 2
  assert_contains "$ERR" 'nobody in this clone has agreed'
  assert_equal "$(git okstra status --json | jq -r '.tasks[0].approval')" current
}

test_a_task_that_began_alone_can_be_shared_unless_the_remote_has_gone_another_way() {
  found_team '' 1 2
  on_server update-ref -d "$STATE_REF"
  git config --unset okstra.remote
  complete_stage 1 1.txt
  local name
  for name in bob cho; do
    clone_as "$name"
    git -c okstra.remote= okstra approve plan.md --yes
  done
  git -c okstra.remote= okstra stage start 1
  as ann
  expect 0 git -c okstra.remote=origin okstra sync
  as bob
  expect 0 git okstra sync
  assert_equal "$(states)" 'done ready'
  as cho
  expect 1 git okstra sync
  assert_contains "$ERR" 'each have a history'
  assert_equal "$(states)" 'started ready'
}

test_a_copy_of_a_clone_does_not_take_the_originals_reservations_for_its_own() {
  found_team '' 1
  cp -R "$SANDBOX/ann" "$SANDBOX/copy"
  git okstra stage start 1
  as copy
  expect 1 git okstra stage start 1
  assert_contains "$ERR" 'is already taken by ann in clone'
}

test_the_users_push_hook_sees_code_and_is_spared_reservations() {
  found_team '' 1
  write .git/hooks.okstra/pre-push '#!/bin/sh' 'cat >>"$SANDBOX/pushed"' '! test -e "$SANDBOX/veto"'
  chmod +x .git/hooks.okstra/pre-push
  enter start 1
  [[ ! -e $SANDBOX/pushed ]]
  commit_file 1.txt one
  touch "$SANDBOX/veto"
  expect 1 stage_done
  assert_contains "$(<"$SANDBOX/pushed")" refs/heads/okstra/plans/plan/stage-1
  expect 1 on_server cat-file -e "$(git rev-parse HEAD)"
  rm "$SANDBOX/veto"
  expect 0 stage_done
}

test_two_runs_share_the_stages_and_one_of_them_concludes() {
  found_team '' 1 2 3:1,2
  join_team bob
  script <<<'implement() { [[ $OKSTRA_STAGE == 3* ]] || meet "$OKSTRA_STAGE" $((3 - OKSTRA_STAGE)); work; }
    verdict() { [[ $1 == B && $2 == T3 && $OKSTRA_ATTEMPT == 1 ]] && echo NEEDS_FIX || echo PASS; }'
  (as ann && git okstra run -j 1 >"$SANDBOX/ann.out") &
  expect 0 git okstra run -j 1
  wait $!
  assert_contains "$OUT" 'VERIFY: PASS'
  assert_contains "$(<"$SANDBOX/ann.out")" 'VERIFY: PASS'
  assert_equal "$(calls implementer)" 4
  assert_equal "$(shared_rows 'select(.kind == "review" or .kind == "verify").by' | sort -u | wc -l)" 1
  assert_equal "$(git rev-parse "$RESULT")" "$(as ann && git rev-parse "$RESULT")"
  join_team cho
  expect 0 git okstra verify
}

test_under_per_task_review_each_stage_is_reviewed_once() {
  found_team 'review_mode: per-task' 1 2 3:1,2
  join_team bob
  (as ann && git okstra run -j 1) &
  expect 0 git okstra run -j 1
  wait $!
  assert_equal "$(calls implementer) $(calls spec-reviewer) $(calls code-reviewer)" '3 3 4'
}

test_a_run_does_not_wait_for_a_stage_that_another_run_has_stopped_at() {
  found_team '' 1 2:1
  script <<<'implement() { :; }'
  expect 3 git okstra run
  join_team bob
  expect 1 git okstra run
  assert_contains "$ERR" 'git okstra stage release --force 1'
  assert_contains "$(git okstra status)" 'its run has stopped'

  script <<<'implement() { meet ann bob; work; }'
  (as ann && git okstra run --stage 1 --directive 'Try again') &
  wait_for "$SANDBOX/met-ann"
  git okstra run 2>"$SANDBOX/bob.err" &
  await "grep -q 'waiting for stage 1' '$SANDBOX/bob.err'"
  touch "$SANDBOX/met-bob"
  wait $!
  wait
}

test_a_stage_that_a_person_holds_is_not_reported_as_a_stopped_run() {
  found_team '' 1
  git okstra stage start 1
  expect 1 git okstra run
  assert_equal "$(shared_rows 'select(.kind == "paused")')" ''
}

test_a_by_product_of_any_name_can_be_shared() {
  found_team '' 1
  sed -i 's|test -s 1.txt|mkdir -p ./~ \&\& touch ./~/x|' plan.md
  git okstra approve plan.md --yes
  complete_stage 1 1.txt
  join_team bob
  assert_equal "$(shared_rows '.paths[]?')" \~/x
}

run_tests
