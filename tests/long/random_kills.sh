#!/usr/bin/env bash
# usage: tests/long/random_kills.sh [COUNT] [SEED]
#
# Kills the commands of the crash scenario at COUNT random instants, in turn okstra alone and its
# whole process group, and has the same command finish the job at once. A kill counts only if it
# ended the process. The seed fixes each instant as a share of the command's running time.
# shellcheck source=../scenarios/lib/harness.sh
source "$(dirname "$0")/../scenarios/lib/harness.sh" ''
# shellcheck source=../scenarios/lib/crashes.sh
source "$(dirname "$0")/../scenarios/lib/crashes.sh"

COUNT=${1:-1000}
SEED=${2:-1}
if [[ ! $COUNT =~ ^[1-9][0-9]*$ || ! $SEED =~ ^(0|[1-9][0-9]*)$ ]] || ((COUNT < ${#VICTIMS[@]})); then
  echo "usage: $0 [COUNT] [SEED], where COUNT is at least ${#VICTIMS[@]}" >&2
  exit 2
fi

# Sets SPAN to the microseconds that the command takes when it is left alone. Linux may schedule
# by session, so it gets one of its own here too.
measure() {
  local start
  restore
  start=${EPOCHREALTIME/./}
  setsid -w git-okstra "${COMMAND[@]}" <"$SANDBOX/input" >/dev/null
  SPAN=$((${EPOCHREALTIME/./} - start))
}

# kill_after MICROSECONDS okstra|group: fails if the command had ended by then.
kill_after() {
  local seconds code=0
  printf -v seconds '%d.%06d' $(($1 / 1000000)) $(($1 % 1000000))
  setsid git-okstra "${COMMAND[@]}" <"$SANDBOX/input" >"$SCRATCH/first" 2>&1 &
  local target=$!
  [[ $2 == okstra ]] || target=-$target
  sleep "$seconds"
  kill -9 -- "$target" 2>/dev/null || true
  wait $! 2>/dev/null || code=$?
  ((code == 0 || code == 137)) || fail "the first try exited with $code: $(<"$SCRATCH/first")"
  ((code == 137))
}

# kill_at_random INDEX: gives that victim its share of the kills.
kill_at_random() {
  local wanted=$(((COUNT + ${#VICTIMS[@]} - 1 - $1) / ${#VICTIMS[@]}))
  local kills=0 tries=0 locked=0 targets=(okstra group) target instant
  prepare "${VICTIMS[$1]}"
  RANDOM=$((SEED * ${#VICTIMS[@]} + $1))
  while ((kills < wanted)); do
    # The load on the machine changes.
    ((tries++ % 20 > 0)) || measure
    restore
    target=${targets[kills % 2]}
    instant=$((SPAN * RANDOM / 32768))
    kill_after "$instant" "$target" || continue
    [[ $target == okstra || -z $(git_locks) ]] || locked=$((locked + 1))
    recovers "a kill of $target at $instant of $SPAN microseconds (try $tries, seed $SEED)"
    kills=$((kills + 1))
  done
  echo "${COMMAND[*]} survived $kills kills in $tries tries; $locked left a lock of git's" \
    >>"$SCRATCH/summary"
}

for index in "${!VICTIMS[@]}"; do
  eval "test_${VICTIMS[index]}() { kill_at_random $index; }"
done

run_tests && cat "$SCRATCH/summary"
