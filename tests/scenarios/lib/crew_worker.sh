#!/usr/bin/env bash
# The scripted model behind the worker 'crew'. It does every role well, unless the test has put
# another function in its place with `script`. $SANDBOX/calls gets a line for each dispatch.
set -eu

# Each stage of a plan made by `small_plan` has one file to write.
work() {
  echo "$OKSTRA_STAGE" >>"${OKSTRA_STAGE%%.*}.txt"
}

implement() {
  work
}

# verdict PHASE TID
verdict() {
  echo PASS
}

blocks() {
  local tid
  for tid in $OKSTRA_TIDS; do
    echo "<<<REVIEW fid=$OKSTRA_FID tid=$tid phase=$1 verdict=$(verdict "$1" "$tid")>>>"
    echo "- point $OKSTRA_ATTEMPT of $1 on $tid"
    echo '<<<END>>>'
  done
}

review() {
  blocks "$1"
}

debug() {
  echo 'The cause is an off-by-one.'
}

# meet NAME OTHER: returns only if OTHER is running at the same time.
meet() {
  touch "$SANDBOX/met-$1"
  timeout 60 sh -c "until [ -e '$SANDBOX/met-$2' ]; do sleep 0.05; done"
}

# shellcheck source=/dev/null
[[ ! -e $SANDBOX/script ]] || source "$SANDBOX/script"

subject=${OKSTRA_TIDS:-$OKSTRA_STAGE}
cat >"$SANDBOX/prompt-$OKSTRA_ROLE-${subject// /-}-$OKSTRA_ATTEMPT"
echo "$OKSTRA_ROLE $subject${OKSTRA_MODEL:+ $OKSTRA_MODEL}" >>"$SANDBOX/calls"
case $OKSTRA_ROLE in
  implementer) implement ;;
  spec-reviewer) review B ;;
  code-reviewer) review C ;;
  debugger) debug ;;
esac
