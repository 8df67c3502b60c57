# shellcheck shell=bash
# For scenarios of `git okstra run`: a repository, a small plan and the worker of crew_worker.sh.

# shellcheck source=plans.sh
source "$SOURCE_DIR/tests/scenarios/lib/plans.sh"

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
small_plan() {
  local stage id entries=()
  for stage in "${@:2}"; do
    id=${stage%%:*}
    stage=${stage#"$id"}
    entries+=("$id;${stage#:};$id.txt;test -s $id.txt")
  done
  plan_text "approved: true"$'\n'"$1" "${entries[@]}"
}

commit_and_approve() {
  commit_all 'Plan'
  expect 0 git okstra approve plan.md --yes
}

# A repository with the crew, and that plan approved.
crew_with_plan() {
  hire_crew
  small_plan "$@" >plan.md
  commit_and_approve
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
