#!/usr/bin/env bash
# Kills a command before a sample of its steps (see tests/tools/kill_at.cpp), and then has the same
# command finish the job. CRASH_STRIDE=N takes every Nth step instead, so 1 leaves out none.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/crashes.sh
source "$(dirname "$0")/lib/crashes.sh"
# shellcheck source=lib/tools.sh
source "$(dirname "$0")/lib/tools.sh"
# shellcheck source=lib/github.sh
source "$(dirname "$0")/lib/github.sh"

KILLER=$(dirname "$OKSTRA_BINARY")/libkill_at.so
STRIDE=${CRASH_STRIDE:-}
if [[ ! -e $KILLER ]]; then
  echo "skipped: there is no $KILLER"
  exit 77
fi

# kill_at STEP [VARIABLE=VALUE]: fails if the command ends before that step.
kill_at() {
  local code=0
  rm -f "$SCRATCH/steps"
  touch "$SCRATCH/steps"
  setsid env KILL_AT_STEP="$1" KILL_STEPS="$SCRATCH/steps" LD_PRELOAD="$KILLER" "${@:2}" \
    git-okstra "${COMMAND[@]}" <"$SANDBOX/input" >"$SCRATCH/first" 2>&1 &
  wait $! 2>/dev/null || code=$?
  ((code == 0 || code == 137)) || fail "the first try exited with $code: $(<"$SCRATCH/first")"
  ((code == 137))
}

# kill_throughout SAMPLES WHAT [VARIABLE=VALUE]
kill_throughout() {
  local steps stride step kills=0
  kill_at 0 "${@:3}" || steps=$(wc -l <"$SCRATCH/steps")
  stride=${STRIDE:-$(((steps + $1 - 1) / $1))}
  for ((step = (stride + 1) / 2; step <= steps && steps > 0; step += stride)); do
    restore
    kill_at "$step" "${@:3}" || continue
    recovers "a kill at step $step ($(tail -n 1 "$SCRATCH/steps" | xargs))"
    kills=$((kills + 1))
  done
  restore
  ((kills > 0)) || fail 'nothing was killed'
  echo "${COMMAND[*]} survived a kill at $kills of $steps $2" >>"$SCRATCH/summary"
}

# survives NAME STEPS [LOCKS]: the sizes of the samples.
survives() {
  prepare "$1"
  kill_throughout "$2" steps
  (($# < 3)) || kill_throughout "$3" "locks of git's" KILL_IN_GIT=1
}

test_approve() {
  survives approve 5 1
}

# Every step: half a link between a worktree and its entry names another folder.
test_stage_start() {
  STRIDE=1 survives stage_start 1 1
}

# A released stage gets its work back, and has to merge what was done meanwhile.
before_stage_restart() {
  new_repository repo
  write src/old.txt old
  write_plan '1;;src/' '2;;src/'
  commit_and_approve
  WORKTREE=$(git okstra stage start 2)
  (cd "$WORKTREE" && commit_file src/2.txt two)
  PRECIOUS=$WORKTREE/src/draft.txt
  echo draft >"$PRECIOUS"
  git okstra stage release 2
  echo new >"$(git okstra stage start 1)/src/old.txt"
  write "$(git okstra stage path 1)/src/1.txt" one
  git okstra stage 'done' 1 -m One
  COMMAND=(stage start 2)
}

after_stage_restart() {
  has_started "$1" && [[ $(cat "$WORKTREE"/src/{1,2,old}.txt | xargs) == 'one two new' ]] &&
    git okstra stage 'done' 2 -m Two &&
    [[ $(jq -r '.files[]' "$STATE/carry/stage-2.json" | xargs) == 'src/2.txt src/draft.txt' ]]
}

test_stage_start_that_merges() {
  survives stage_restart 2 12
}

test_stage_done() {
  survives stage_done 6 4
}

test_integrate() {
  survives integrate 4 1
}

test_review_save() {
  survives review_save 4
}

test_clean() {
  survives clean 4 2
}

test_handoff() {
  survives handoff 2 1
}

test_handoff_of_a_stack() {
  survives handoff_stack 2
}

test_handoff_that_rewrites() {
  survives handoff_rewrite 2
}

test_run() {
  survives run 4 1
}

test_parallel_run() {
  survives parallel_run 2
}

test_run_that_reuses_a_worktree() {
  survives reuse 2 1
}

before_fix_from_pr() {
  crew_with_plan '' 1
  add_github
  git okstra run
  git okstra handoff --publish --history linear
  github_thread ann 1.txt 1 'Say more'
  github_push 'Add a note' 'echo note >note.md'
  THEIRS=$(github_head)
  script <<<'implement() { echo fixed >1.txt; }'
  COMMAND=(fix --from-pr --yes --publish)
}

after_fix_from_pr() {
  (($1 == 0 && $(rows '.kind == "task-fix"') == 1)) &&
    git merge-base --is-ancestor "$THEIRS" "$(github_head)" &&
    [[ $(git show "$(github_head)":{1.txt,note.md} | xargs) == 'fixed note' ]]
}

test_fix_from_pr() {
  [[ -x $tools/conda/bin/gh ]] || skip 'gh is not installed; see tests/tools/install.sh'
  survives fix_from_pr 2
}

test_update() {
  survives update 2 1
}

test_fix() {
  survives fix 2 1
}

test_stage_drop() {
  survives stage_drop 3 1
}

test_stage_redo() {
  survives stage_redo 2
}

test_abandon() {
  survives abandon 4 1
}

# Leaves the note of a dead `stage done` that names the worktree's index.lock, and that lock.
die_holding_the_index() {
  local step
  prepare stage_done
  WORKTREE=$(dirname "$PRECIOUS")
  INDEX_LOCK=$(git -C "$WORKTREE" rev-parse --absolute-git-dir)/index.lock
  kill_at 0 KILL_IN_GIT=1 || step=$(grep -nFm 1 "$INDEX_LOCK" "$SCRATCH/steps")
  restore
  kill_at "${step%%:*}" KILL_IN_GIT=1
  [[ -e $INDEX_LOCK ]]
}

test_a_lock_that_okstra_did_not_take_stays() {
  prepare stage_done
  local lock
  lock=$(git -C "$(dirname "$PRECIOUS")" rev-parse --absolute-git-dir)/index.lock
  touch "$lock"
  expect 2 git okstra "${COMMAND[@]}"
  assert_contains "$ERR" "$lock"
  [[ -e $lock ]]
}

test_a_lock_stays_while_the_users_git_may_own_it() {
  die_holding_the_index
  rm "$INDEX_LOCK"
  git -C "$WORKTREE" add 1.txt
  GIT_EDITOR="touch ~/editing; timeout 200 sh -c 'until [ -e ~/saved ]; do sleep 0.1; done'; echo One >" \
    git -C "$WORKTREE" commit -qa &
  await '[ -e ~/editing ]'
  expect 2 git okstra "${COMMAND[@]}"
  [[ -e $INDEX_LOCK ]]
  touch ~/saved
  wait $!
  recovers "the user's commit"
}

test_a_commit_that_outlives_okstra_is_ended() {
  before_stage_done
  git config core.hooksPath ~/hooks
  write ~/hooks/pre-commit '#!/bin/sh' '[ ! -e ~/hook ] || exit 0' 'echo $$ >~/hook' 'exec sleep 200'
  chmod +x ~/hooks/pre-commit
  git-okstra "${COMMAND[@]}" &
  await '[ -s ~/hook ]'
  kill -9 $!
  wait $! || true
  expect 0 git okstra "${COMMAND[@]}"
  after_stage_done 0
  assert_lacks "$(tr -d '\0' <"/proc/$(<~/hook)/cmdline" || true)" sleep
}

run_tests && { [[ ! -e $SCRATCH/summary ]] || cat "$SCRATCH/summary"; }
