#!/usr/bin/env bash
# shellcheck disable=SC1010 # 'done' is a subcommand.
# Kills a command before each of its steps in turn (see tests/tools/kill_at.cpp), and then has the
# same command finish the job. CRASH_STRIDE=1 leaves out no step of the longer commands.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/crew.sh
source "$(dirname "$0")/lib/crew.sh"

KILLER=$(dirname "$OKSTRA_BINARY")/libkill_at.so
STRIDE=${CRASH_STRIDE:-5}
STATE=.git/okstra/tasks/plans/plan
if [[ ! -e $KILLER ]]; then
  echo "skipped: there is no $KILLER"
  exit 77
fi

# kill_everywhere EVERY CHECK ARGUMENT...: CHECK gets the exit code of the second try.
kill_everywhere() {
  local every=$1 check=$2 step code acknowledged
  shift 2
  echo 'mine' >untracked.txt
  acknowledged=$(cat $STATE/consumers.jsonl 2>/dev/null || true)
  cp -a "$SANDBOX" "$SANDBOX.before"
  for ((step = 1; ; step += every)); do
    echo "step $step"
    code=0
    KILL_AT_STEP=$step LD_PRELOAD=$KILLER git-okstra "$@" <<<"${INPUT-}" >/dev/null 2>&1 || code=$?
    ((code == 137)) || break
    code=0
    git-okstra "$@" <<<"${INPUT-}" >"$SANDBOX/again" 2>&1 || code=$?
    "$check" "$code" || fail "after a kill at step $step: $(<"$SANDBOX/again")"
    [[ $(<$STATE/consumers.jsonl) == "$acknowledged"* && $(<untracked.txt) == mine ]] ||
      fail "a kill at step $step lost something"
    cd /
    rm -rf "$SANDBOX"
    cp -a "$SANDBOX.before" "$SANDBOX"
    cd "$SANDBOX/repo" || exit
  done
  assert_equal "$code" 0
  ((step > 5)) || fail 'nothing was killed'
  echo "$* survived a kill at $(((step - 1) / every)) steps" >>"$SCRATCH/summary"
}

rows() {
  jq -s "map(select($1)) | length" $STATE/consumers.jsonl
}

finish() {
  echo "$1" >"$(git okstra stage start "$1")/$1.txt"
  git okstra stage done "$1" -m "Part $1"
}

approved_once() {
  (($1 == 0 && $(rows '.kind == "approval"') == 1)) && git okstra stage start
}

test_approve() {
  hire_crew
  small_plan '' 1 >plan.md
  commit_all 'Plan'
  kill_everywhere 1 approved_once approve plan.md --yes
}

# Killed after its last row, the first start had succeeded in all but saying so.
started_once() {
  local worktree
  { (($1 == 0)) || grep -q 'already taken' "$SANDBOX/again"; } &&
    (($(rows '.status == "started" and .stage == "2"') == 1)) &&
    worktree=$(git okstra stage path 2) &&
    [[ -s $worktree/1.txt && -s $worktree/.okstra/context/carry/stage-1.json ]] &&
    [[ -z $(git -C "$worktree" status --porcelain) ]]
}

test_stage_start() {
  crew_with_plan '' 1 2:1
  finish 1
  kill_everywhere 1 started_once stage start 2
}

done_once() {
  (($1 == 0 && $(rows '.status == "done"') == 1)) &&
    [[ $(jq -r '.files[]' $STATE/carry/stage-1.json) == 1.txt ]] &&
    [[ $(git rev-list --count main..refs/okstra/heads/plans/plan/stage-1) == 1 ]]
}

test_stage_done() {
  crew_with_plan '' 1
  echo 1 >"$(git okstra stage start 1)/1.txt"
  kill_everywhere $((STRIDE > 1 ? 2 : 1)) done_once stage done 1 -m 'One'
}

integrated() {
  (($1 == 0)) && [[ $(git diff --name-only main $RESULT | xargs) == '1.txt 2.txt' ]]
}

test_integrate() {
  crew_with_plan '' 1 2
  finish 1
  finish 2
  kill_everywhere 1 integrated integrate
}

audited() {
  (($1 == 0)) && git okstra review audit
}

test_review_save() {
  crew_with_plan 'review_mode: end-loaded' 1
  finish 1
  INPUT=$(printf '<<<REVIEW fid=plan tid=T1 phase=%s verdict=PASS>>>\nfine\n<<<END>>>\n' B C)
  kill_everywhere 1 audited review save
}

cleaned() {
  (($1 == 0)) && [[ $(git worktree list | wc -l) == 2 && $(<"$KEPT") == mine ]] &&
    [[ -z $(git branch --list '*stage-1' '*result') && -z $(find ~ -name '*stage-1*') ]]
}

test_clean() {
  crew_with_plan '' 1 2
  finish 1
  finish 2
  KEPT=$(git okstra stage path 2)/notes.txt
  echo mine >"$KEPT"
  git okstra integrate
  git merge -q $RESULT
  kill_everywhere 1 cleaned clean
}

verified() {
  (($1 == 0 && $(rows '.status == "started"') == 1 && $(rows '.kind == "review"') == 2)) &&
    (($(calls implementer) <= 2)) && git cat-file -e $RESULT:1.txt
}

test_run() {
  crew_with_plan '' 1
  kill_everywhere $((STRIDE > 1 ? 2 * STRIDE : 1)) verified run
}

run_tests && cat "$SCRATCH/summary"
