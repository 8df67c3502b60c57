#!/usr/bin/env bash
# shellcheck disable=SC1010 # 'done' is a subcommand.
# Many processes take the stages of one plan at once.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/plans.sh
source "$(dirname "$0")/lib/plans.sh"

PROCESSES=64
STAGES=200

# Neighbours share a file, so the first stages to be ready overlap. Every tenth stage also has the
# file of the next pair, and every fourth of the later ones depends on an early one.
lay_out_stages() {
  local id entries=()
  for ((id = 1; id <= STAGES; id++)); do
    FILES[id]=$(((id + 1) / 2)).txt
    ((id % 10 > 0)) || FILES[id]+=" $((id / 2 + 1)).txt"
    NEEDS[id]=
    ((id <= 40 || id % 4 > 0)) || NEEDS[id]=$((id % 37 + 1))
    entries+=("$id;${NEEDS[id]};${FILES[id]// /,}")
  done
  approve_plan "${entries[@]}"
}

# Creates the marker, which no one else may have.
claim() {
  (set -C && : >"$MARKS/$1") || fail "two processes have $1"
}

work_on() {
  local id=${1##*-} file held=()
  claim "stage-$id"
  [[ -z ${NEEDS[id]} || -e $MARKS/worked-${NEEDS[id]} ]] || fail "stage $id began too early"
  for file in ${FILES[id]}; do
    claim "$file"
    held+=("$MARKS/$file")
    echo "$id" >>"$1/$file"
  done
  echo +1 >>"$MARKS/busy"
  sleep 1
  echo -1 >>"$MARKS/busy"
  rm "${held[@]}"
  : >"$MARKS/worked-$id"
  git-okstra stage done "$id" -m "Part $id" >/dev/null
}

# A process that finds nothing to take sleeps on descriptor 3. One that finds a stage wakes another,
# since there may be more, and one that leaves wakes all.
take_stages() {
  local answer
  trap ': >"$MARKS/over"; printf "%${PROCESSES}s" "" >&3' EXIT
  until [[ -e $MARKS/over ]]; do
    if answer=$(git-okstra stage start 2>&1); then
      printf ' ' >&3
      work_on "${answer##*$'\n'}"
    elif [[ $answer == *'all are done'* ]]; then
      break
    else
      assert_contains "$answer" 'no stage is ready'
      read -r -N 1 -u 3
    fi
  done
}

# Replays the log, and prints the most stages that were held at once.
replay_log() {
  local status id file running=0 most=0
  local -A holder=() standing=()
  while read -r status id; do
    if [[ $status == started ]]; then
      [[ -z ${standing[$id]-} ]] || fail "the log starts stage $id twice"
      [[ -z ${NEEDS[id]} || ${standing[${NEEDS[id]}]-} == 'done' ]] ||
        fail "the log starts stage $id before its dependency is done"
      for file in ${FILES[id]}; do
        [[ -z ${holder[$file]-} ]] || fail "the log has $id and ${holder[$file]} on $file at once"
        holder[$file]=$id
      done
      most=$((++running > most ? running : most))
    else
      assert_equal "${standing[$id]-} $status" 'started done'
      for file in ${FILES[id]}; do holder[$file]=; done
      running=$((running - 1))
    fi
    standing[$id]=$status
  done < <(jq -r 'select(.status) | "\(.status) \(.stage)"' "$STATE/consumers.jsonl")
  assert_equal "${#standing[@]} $running" "$STAGES 0"
  echo "$most"
}

test_each_stage_is_finished_once_and_overlapping_ones_take_turns() {
  local process pids=() failures=0 held working
  MARKS=$SANDBOX/marks
  mkdir "$MARKS"
  lay_out_stages
  mkfifo "$SANDBOX/bell"
  exec 3<>"$SANDBOX/bell"
  for ((process = 0; process < PROCESSES; process++)); do
    take_stages &
    pids+=($!)
  done
  for process in "${pids[@]}"; do
    wait "$process" || failures=$((failures + 1))
  done
  assert_equal "$failures" 0

  assert_equal "$(find "$MARKS" -name 'worked-*' | wc -l)" "$STAGES"
  held=$(replay_log)
  working=$(awk '{ now += $1; if (now > most) most = now } END { print most }' "$MARKS/busy")
  ((held > 1 && working > 1)) || fail 'the stages ran one by one'
  echo "at most $held stages were held at once, and $working worked on" >"$SCRATCH/summary"
}

run_tests && cat "$SCRATCH/summary"
