# shellcheck shell=bash
# For scenarios of `git okstra run`: a repository, a small plan and the worker of crew_worker.sh.

TASK_DIR=.okstra/tasks/plans/plan
RESULT=okstra/plans/plan/result
export TASK_DIR RESULT

hire_crew() {
  new_repository
  git okstra init >/dev/null 2>&1
  git config okstra.worker.crew.command "bash '$SOURCE_DIR/tests/scenarios/lib/crew_worker.sh'"
  git config okstra.role.implementer.worker crew
  touch "$SANDBOX/calls"
}

# small_plan FRONT_MATTER ID[:DEPENDENCIES]...: stage ID has to write ID.txt.
# shellcheck disable=SC2016 # The backticks are Markdown.
small_plan() {
  local stage id
  printf -- '---\napproved: true\n%s\n---\n\n## Stage Map\n\n' "$1"
  printf '| Stage | Title | depends-on |\n|---|---|---|\n'
  for stage in "${@:2}"; do
    id=${stage%%:*}
    stage=${stage#"$id"}
    echo "| $id | Part $id | ${stage#:} |"
  done
  for stage in "${@:2}"; do
    id=${stage%%:*}
    printf '\n## Stage %s\n\n### Files\n- `%s.txt`\n\n' "$id" "$id"
    printf '### Stage Validation\n- post: `test -s %s.txt`\n\n' "$id"
    printf '### Stage Exit Contract\nIt exists.\n\n### Rollback\nRemove it.\n'
  done
}

approve_plan() {
  commit_all 'Plan'
  expect 0 git okstra approve plan.md --yes
}

# A repository with the crew, and that plan approved.
crew_with_plan() {
  hire_crew
  small_plan "$@" >plan.md
  approve_plan
}

# Replaces functions of the worker with those on standard input.
script() {
  cat >"$SANDBOX/script"
}

# calls [PATTERN]: the number of dispatches.
calls() {
  grep -c -- "${1:-.}" "$SANDBOX/calls" || true
}

stage_state() {
  git okstra status --json | jq -r --arg id "$1" '.tasks[0].stages[] | select(.id == $id).state'
}

# standing [TASK]: its phase, verdict and next command.
standing() {
  git okstra status --json --task "${1:-}" | jq -r '.tasks[0] | "\(.phase) \(.verdict): \(.next)"'
}

await() {
  timeout 60 sh -c "until $1; do sleep 0.05; done"
}
