# shellcheck shell=bash
# shellcheck disable=SC1010,SC2034 # 'done' is a subcommand, and the scenarios use the variables.
# The commands that have to survive a kill. For each NAME, before_NAME makes a repository and sets
# COMMAND, and after_NAME says whether the job is finished, given the exit code of the second try.
# CRASH_BACKEND=git has them do without libgit2.

# shellcheck source=crew.sh
source "$SOURCE_DIR/tests/scenarios/lib/crew.sh"
# shellcheck source=forge.sh
source "$SOURCE_DIR/tests/scenarios/lib/forge.sh"

VICTIMS=(approve stage_start stage_done integrate review_save clean run parallel_run reuse)
VICTIMS+=(handoff handoff_stack handoff_rewrite)
VICTIMS+=(update fix stage_drop stage_redo abandon)
STATE=.git/okstra/tasks/plans/plan
LOG=$STATE/consumers.jsonl

rows() {
  jq -s "map(select($1)) | length" $LOG
}

finish() {
  echo "$1" >"$(git okstra stage start "$1")/$1.txt"
  git okstra stage done "$1" -m "Part $1"
}

before_approve() {
  hire_crew
  small_plan '' 1 >plan.md
  commit_all 'Plan'
  COMMAND=(approve plan.md --yes)
}

after_approve() {
  (($1 == 0 && $(rows '.kind == "approval"') == 1)) && git okstra stage start
}

before_stage_start() {
  crew_with_plan '' 1 2:1
  finish 1
  COMMAND=(stage start 2)
}

# Killed after its last row, the first start had succeeded in all but saying so.
has_started() {
  (($1 == 0)) || grep -q 'already taken' "$SANDBOX/again"
}

after_stage_start() {
  local worktree
  has_started "$1" &&
    (($(rows '.status == "started" and .stage == "2"') == 1)) &&
    worktree=$(git okstra stage path 2) &&
    [[ -s $worktree/1.txt && -s $worktree/.okstra/context/carry/stage-1.json ]] &&
    [[ -z $(git -C "$worktree" status --porcelain) ]]
}

before_stage_done() {
  crew_with_plan '' 1
  PRECIOUS=$(git okstra stage start 1)/1.txt
  echo 1 >"$PRECIOUS"
  COMMAND=(stage done 1 -m One)
}

after_stage_done() {
  (($1 == 0 && $(rows '.status == "done"') == 1)) &&
    [[ $(jq -r '.files[]' $STATE/carry/stage-1.json) == 1.txt ]] &&
    [[ $(git rev-list --count main..refs/okstra/heads/plans/plan/stage-1) == 1 ]]
}

before_integrate() {
  crew_with_plan '' 1 2
  finish 1
  finish 2
  COMMAND=(integrate)
}

after_integrate() {
  (($1 == 0)) && [[ $(git diff --name-only main $RESULT | xargs) == '1.txt 2.txt' ]]
}

before_review_save() {
  crew_with_plan 'review_mode: end-loaded' 1
  finish 1
  printf '<<<REVIEW fid=plan tid=T1 phase=%s verdict=PASS>>>\nfine\n<<<END>>>\n' B C >"$SANDBOX/input"
  COMMAND=(review save)
}

after_review_save() {
  (($1 == 0)) && git okstra review audit
}

before_clean() {
  before_integrate
  PRECIOUS=$(git okstra stage path 2)/notes.txt
  echo mine >"$PRECIOUS"
  git okstra integrate
  git merge -q $RESULT
  git pack-refs --all
  COMMAND=(clean)
}

after_clean() {
  (($1 == 0)) && [[ $(git worktree list | wc -l) == 2 ]] &&
    [[ -z $(git branch --list '*stage-1' '*result') && -z $(find ~ -name '*stage-1*') ]]
}

before_run() {
  crew_with_plan '' 1
  COMMAND=(run)
}

after_run() {
  (($1 == 0 && $(rows '.status == "started"') == 1 && $(rows '.kind == "review"') == 2)) &&
    (($(calls implementer) <= 2)) && git cat-file -e $RESULT:1.txt
}

before_parallel_run() {
  crew_with_plan '' 1 2 3:1
  COMMAND=(run -j 2)
}

after_parallel_run() {
  (($1 == 0 && $(rows '.status == "started"') == 3 && $(rows '.status == "done"') == 3)) &&
    [[ $(git diff --name-only main $RESULT | xargs) == '1.txt 2.txt 3.txt' ]]
}

# Stage 2 gets the worktree of stage 1, which it does not build on, and needs other dependencies.
before_reuse() {
  hire_crew
  write .gitignore deps/
  write 1.txt old
  small_plan $'setup: mkdir -p deps && cp 1.txt deps/\nreview_mode: per-task' 1 2 >plan.md
  commit_and_approve
  git okstra run --stage 1
  script <<'SCRIPT'
check() {
  cmp 1.txt deps/1.txt && git diff --quiet HEAD 1.txt && [[ ! -e junk ]] || touch "$SANDBOX/passed-on"
}
implement() { check; work; }
review() { check; echo spoiled | tee 1.txt >junk; blocks "$1"; }
SCRIPT
  COMMAND=(run)
}

after_reuse() {
  (($1 == 0 && $(rows '.status == "done"') == 2)) && [[ ! -e $SANDBOX/passed-on ]] &&
    [[ $(git diff --name-only main okstra/plans/plan/stage-2) == 2.txt ]] &&
    git okstra clean && (($(git worktree list | wc -l) == 1))
}

before_handoff() {
  before_integrate
  add_forge
  COMMAND=(handoff --history linear --branch x --publish)
}

# has_published CODE BRANCH COMMITS REQUESTS
has_published() {
  (($1 == 0)) && [[ $(remote_tip "$2") == "$(git rev-parse "$2")" ]] && git diff --quiet "$2" $RESULT &&
    [[ $(git rev-list --count "main..$2") == "$3" && $(requests length) == "$4" ]]
}

after_handoff() {
  has_published "$1" x 2 1
}

before_handoff_stack() {
  before_handoff
  COMMAND+=(--stack)
}

after_handoff_stack() {
  has_published "$1" x-2 2 2
}

before_handoff_rewrite() {
  before_handoff
  git okstra "${COMMAND[@]}"
  COMMAND=(handoff --history squash --publish)
}

after_handoff_rewrite() {
  has_published "$1" x 1 1
}

# A task that has passed, and main with a change that conflicts with it.
before_update() {
  crew_with_plan '' 1
  git okstra run
  commit_file 1.txt theirs
  script <<<'implement() { echo both >1.txt; }'
  COMMAND=(update)
}

is_verified() {
  [[ $(git okstra status --json | jq '.tasks[0].verified') == true ]]
}

after_update() {
  (($1 == 0 && $(rows '.kind == "fix"') == 1 && $(rows '.kind == "base"') == 1)) && is_verified &&
    git merge-base --is-ancestor main $RESULT && [[ $(git show $RESULT:1.txt) == both ]]
}

before_fix() {
  crew_with_plan '' 1
  git okstra run
  script <<<'implement() { echo fixed >1.txt; }'
  COMMAND=(fix 'Mend it')
}

after_fix() {
  (($1 == 0 && $(rows '.kind == "task-fix"') == 1)) && is_verified &&
    [[ $(git show $RESULT:1.txt) == fixed ]]
}

# The fix is built on stage 2, and so has to be copied.
before_stage_drop() {
  before_integrate
  git okstra integrate
  echo fixed >"$(git okstra stage fix 1)/1.txt"
  git okstra stage done 1.fix1 -m Fix
  git okstra integrate
  TIP=$(git rev-parse okstra/plans/plan/stage-2)
  COMMAND=(stage drop 2)
}

is_taken_out() {
  (($(rows '.kind == "drop"') == 1)) && git rev-parse "refs/okstra/retired/$TIP" &&
    [[ $(git diff --name-only main $RESULT) == 1.txt && $(git show $RESULT:1.txt) == fixed ]] &&
    [[ $(git branch && git worktree list && find ~ -name '*stage-2*') != *stage-2* ]]
}

after_stage_drop() {
  (($1 == 0)) && is_taken_out && [[ $(states) == 'done dropped done' ]]
}

before_stage_redo() {
  before_stage_drop
  COMMAND=(stage redo 2 --directive 'Do better')
}

after_stage_redo() {
  (($1 == 0)) && is_taken_out && grep 'Do better' "$(git okstra stage start 2)/.okstra/context/context.md"
}

# Beside a finished task, which a repeat must not take for its own.
before_abandon() {
  crew_with_plan '' 1 2
  finish 1
  git okstra integrate
  echo unsaved >"$(git okstra stage start 2)/2.txt"
  small_plan '' 9 >other.md
  git okstra approve other.md --yes
  git okstra stage drop 9 --task plans/other
  COMMAND=(abandon)
}

# Killed after its last write, the first had succeeded in all but saying so.
after_abandon() {
  { (($1 == 0)) || grep -q 'name the one to abandon' "$SANDBOX/again"; } &&
    (($(rows '.kind == "abandon"') == 1 && $(git worktree list | wc -l) == 1)) &&
    [[ -z $(git branch --list 'okstra/*' && find ~ -name '*stage-*') ]] &&
    [[ $(git okstra status --json | jq '.tasks | length') == 1 ]] &&
    git okstra abandon --task plans/plan --json | jq -r '.kept[].ref' >"$SANDBOX/kept" &&
    [[ $(xargs git grep -hE '^(1|unsaved)$' <"$SANDBOX/kept" | sort -u | xargs) == '1 unsaved' ]]
}

# prepare NAME: its repository, with work of the user's in it, and a copy for `restore`.
prepare() {
  VICTIM=$1
  touch "$SANDBOX/input"
  "before_$VICTIM"
  [[ -z ${CRASH_BACKEND:-} ]] || git config okstra.backend "$CRASH_BACKEND"
  echo untracked >untracked.txt
  echo staged >staged.txt
  git add staged.txt
  echo edited >>README.md
  sha256sum untracked.txt staged.txt README.md plan.md .git/index ${PRECIOUS:+"$PRECIOUS"} \
    >"$SANDBOX/mine"
  ACKNOWLEDGED=$(whole_rows)
  rm -f .git/hooks/*.sample
  cp -a "$SANDBOX" "$SANDBOX.before"
}

restore() {
  cd /
  rm -rf "$SANDBOX"
  cp -a "$SANDBOX.before" "$SANDBOX"
  cd "$SANDBOX/repo" || exit
}

whole_rows() {
  local row
  [[ ! -e $LOG ]] || while IFS= read -r row; do printf '%s\n' "$row"; done <$LOG
}

# check_invariants WHEN ROWS: they are the rows that the log has to begin with.
check_invariants() {
  local now sums carries
  now=$(whole_rows)
  [[ $now == "$2"* ]] || fail "$1: a row was lost"
  sums=$(jq -rs --arg state $STATE '
    def held_twice: map(.status) | indices(["started", "started"]) != [];
    if map(select(.status)) | group_by(.stage) | any(held_twice) then error else . end
    | .[] | select(.status == "done") | "\(.carry_hash)  \($state)/\(.carry_path)"' <<<"$now") ||
    fail "$1: a stage is held twice, or a row is damaged"
  sha256sum --quiet -c - <<<"$(<"$SANDBOX/mine")${sums:+$'\n'$sums}" ||
    fail "$1: a file of the user's or a recorded carry has changed"
  mapfile -t carries < <(find "$SANDBOX" -path '*/carry/stage-*.json' 2>/dev/null)
  ((${#carries[@]} == 0)) ||
    [[ $(jq -n '[inputs.head] | length' "${carries[@]}") == "${#carries[@]}" ]] ||
    fail "$1: a carry is half written"
}

# okstra's own are kernel locks, whose files mean nothing.
git_locks() {
  find .git -path .git/okstra -prune -o -name '*.lock' ! -name 'okstra-*' -print
}

# recovers KILL: the invariants hold now, and again when the same command has finished the job.
recovers() {
  local code=0 written locks
  written=$(whole_rows)
  check_invariants "after $1" "$ACKNOWLEDGED"
  timeout 300 git-okstra "${COMMAND[@]}" <"$SANDBOX/input" >"$SANDBOX/again" 2>&1 || code=$?
  "after_$VICTIM" "$code" >>"$SANDBOX/again" 2>&1 ||
    fail "after $1, the second try exited with $code: $(<"$SANDBOX/again")"
  check_invariants "after $1 and a second try" "$written"
  locks=$(git_locks)
  [[ -z $locks ]] || fail "after $1 and a second try, git is still locked: $locks"
}
