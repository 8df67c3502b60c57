# shellcheck shell=bash
# For scenarios of `okstra.sandbox`.

# Prints why bubblewrap cannot confine a process here, and fails if it can.
why_no_sandbox() {
  ! bwrap --unshare-user-try --unshare-net --unshare-pid --ro-bind / / --proc /proc true 2>&1
}

need_sandbox() {
  local reason
  ! reason=$(why_no_sandbox) || skip "bubblewrap cannot run here: $reason"
}

# hire LEVEL: a repository whose worker is the crew. Its files are in a folder that it may write to.
hire() {
  need_sandbox
  new_repository "src/$1"
  git okstra init >/dev/null 2>&1
  export REPO=$PWD NOTES=$SANDBOX/notes-$1
  mkdir "$NOTES"
  cp "$SOURCE_DIR/tests/scenarios/lib/crew_worker.sh" "$NOTES"
  git config okstra.worker.crew.command "SANDBOX='$NOTES' bash '$NOTES/crew_worker.sh'"
  git config okstra.role.implementer.worker crew
  git config okstra.sandboxWrite "$NOTES"
  [[ $1 == default ]] || git config okstra.sandbox "$1"
}

script() {
  cat >"$NOTES/script"
}

levels() {
  git okstra log --json | jq -r '[.. | objects | select(.kind == "dispatch").sandbox] | unique | join(" ")'
}
