#!/usr/bin/env bash
# Opens what the released binary left in a repository: see tests/examples/released/make.sh.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/crew.sh
source "$(dirname "$0")/lib/crew.sh"
# shellcheck source=lib/forge.sh
source "$(dirname "$0")/lib/forge.sh"
# shellcheck source=lib/released.sh
source "$(dirname "$0")/lib/released.sh"

FINISHED=plans/finished
UNFINISHED=plans/unfinished

fixture() {
  without_placeholders <"$EXAMPLES/released/version-1/$1"
}

restore_files() {
  local folder
  fixture files.diff | git -C "$SANDBOX" apply --whitespace=nowarn
  find "$SANDBOX" -name dot-git -prune | while read -r folder; do
    cp -R "$folder/." "$(git -C "$folder" rev-parse --absolute-git-dir)"
    rm -r "$folder"
  done
}

restore_hooks() {
  local name
  mkdir -p .git/hooks
  for name in pre-commit pre-merge-commit prepare-commit-msg commit-msg pre-push; do
    fixture hook.txt | sed "s/@HOOK@/$name/" >".git/hooks/$name"
    chmod +x ".git/hooks/$name"
  done
}

# Enters the repository, on which the binary under test has not yet run.
restore() {
  local branch worktree
  git init -q repo
  leave
  fixture history.txt | git fast-import --quiet
  git reset -q --hard
  fixture worktrees.txt | while read -r branch worktree; do
    git worktree add -q "$worktree" "$branch"
  done
  restore_files
  restore_hooks
}

test_status_and_log_hold_every_key_and_value_that_the_release_printed() {
  restore
  printed_state >"$SANDBOX/now.json"
  # shellcheck disable=SC2016 # The variables are jq's.
  local lost='def kept($now): if type == "object" then ($now | type) == "object"
      elif type == "array" then ($now | type) == "array" and ($now | length) == length
      else . == $now end;
    [$now[0] | paths] as $present | . as $was | paths | . as $path
    | select(IN($present[]) and ($was | getpath($path) | kept($now[0] | getpath($path))) | not)
    | join(".")'
  expect 0 jq -r --slurpfile now "$SANDBOX/now.json" "$lost" <(fixture printed.json)
  assert_equal "$OUT" ''
  assert_equal "$(jq -c 'map(.status.tasks[0].verified)' "$SANDBOX/now.json")" '[true,false,false]'
}

test_init_hides_all_but_the_reports_in_the_releases_task_folders() {
  restore
  git ls-files --others --exclude-standard | grep -q dispatch-log.md
  git okstra init
  assert_equal "$(git ls-files --others --exclude-standard)" \
    .okstra/tasks/$FINISHED/runs/implementation/001/final-report.md
}

test_an_unchanged_plan_is_already_approved() {
  local plan before
  restore
  before=$(footprint)
  for plan in finished.md unfinished.md .specops/F1/tasks.md; do
    expect 0 git okstra approve "$plan"
    assert_contains "$OUT$ERR" 'already approved'
  done
  assert_equal "$(footprint)" "$before"
}

test_the_reviews_open_and_none_is_due_again() {
  restore
  expect 0 git okstra review audit --task $FINISHED
  expect 0 git okstra view --task $FINISHED
  assert_contains "$(<.okstra/tasks/$FINISHED/view.html)" 'point 2 of B on T1'
  expect 0 git okstra verify --task $FINISHED
  assert_contains "$OUT" 'VERIFY: PASS'
}

test_a_carry_reaches_the_stage_that_depends_on_it() {
  restore
  git okstra stage release 2 --task $UNFINISHED
  rm -r "$HOME"/.okstra/worktrees/*/$UNFINISHED/stage-2/.okstra/context
  enter start 2 --task $UNFINISHED
  assert_contains "$(<.okstra/context/context.md)" 'a.txt has one line'
}

test_the_released_hooks_gate_commits_and_take_the_released_receipt() {
  restore
  enter path 2 --task $UNFINISHED
  git reset -q --soft HEAD~
  expect 0 git commit -m 'Do stage 2 again'
  assert_contains "$(git log -1 --format=%B)" "$UNFINISHED"
  expect 1 commit_file b.txt 'untested'
  assert_contains "$ERR" 'git okstra stage test'
  expect 1 commit_file c.txt 'of another stage'
  assert_contains "$ERR" "may not change 'c.txt'"
}

test_the_verified_result_is_handed_off_and_pushed_but_an_unfinished_stage_is_not() {
  restore
  add_forge
  expect 0 git okstra handoff --task $FINISHED --publish
  assert_equal "$(remote_tip handoff/$FINISHED/result)" "$(git rev-parse okstra/$FINISHED/result)"
  expect 0 git push origin okstra/$FINISHED/result:refs/heads/feature
  expect 1 git push origin okstra/$UNFINISHED/stage-2:refs/heads/early
  assert_contains "$ERR" 'stage 2'
}

test_the_unfinished_task_is_finished_and_verified() {
  restore
  stage_done 2 --task $UNFINISHED
  enter start 3 --task $UNFINISHED
  stage_done
  enter start 4 --task $UNFINISHED
  write d.txt 'from 4'
  write e.txt 'a helper'
  stage_done -m 'Do stage 4'
  leave
  expect 0 git okstra integrate --task $UNFINISHED
  expect 0 git okstra verify --task $UNFINISHED
  assert_contains "$OUT" 'VERIFY: PASS'
  assert_equal "$(git diff --name-only main okstra/$UNFINISHED/result | xargs)" \
    'a.txt b.txt c.txt d.txt e.txt'
}

test_the_task_list_is_run_to_its_end() {
  restore
  git config okstra.worker.crew.command "bash '$SOURCE_DIR/tests/scenarios/lib/crew_worker.sh'"
  script <<<'work() { echo one >t.txt; }'
  expect 0 git okstra run --task specops/F1 --executor crew --reviewer crew
  assert_contains "$OUT" 'VERIFY: PASS'
}

run_tests
