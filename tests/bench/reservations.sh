#!/usr/bin/env bash
# usage: OKSTRA_BINARY=build/bin/git-okstra tests/bench/reservations.sh [CLONES...]
#
# Prints the reservations per second that 2, 8 and 32 clones make together through `git daemon` on
# loopback. Each repeats `git okstra stage start` until all of $STAGES (64) stages are taken. It
# fails unless every stage went to one clone.

# shellcheck source=../scenarios/lib/harness.sh
source "$(dirname "$0")/../scenarios/lib/harness.sh"
# shellcheck source=../scenarios/lib/team.sh
source "$(dirname "$0")/../scenarios/lib/team.sh"

stages=${STAGES:-64}

# Notes "STAGE CLONE NANOSECONDS" for each stage that this clone is told it has.
take_stages() {
  local worktree
  as "$1"
  while worktree=$(git okstra stage start 2>"$SANDBOX/$1.err"); do
    echo "${worktree##*/stage-} $1 $(date +%s%N)" >>"$SANDBOX/taken"
  done
  assert_contains "$(<"$SANDBOX/$1.err")" 'no stage is ready'
}

measure() {
  local clones=$1 ids number began taker takers=()
  mapfile -t ids < <(seq "$stages")
  found_team '' "${ids[@]}" >/dev/null
  for number in $(seq "$clones"); do
    join_team "clone$number"
  done
  began=$(date +%s%N)
  for number in $(seq "$clones"); do
    take_stages "clone$number" &
    takers+=($!)
  done
  for taker in "${takers[@]}"; do
    wait "$taker"
  done
  assert_equal "$(cut -d ' ' -f 1 "$SANDBOX/taken" | sort -n)" "$(seq "$stages")"
  assert_equal "$(shared_rows 'select(.status == "started") | "\(.stage) \(.by)"' | sort -n)" \
    "$(cut -d ' ' -f 1,2 "$SANDBOX/taken" | sort -n)"
  sort -n -k 3 "$SANDBOX/taken" | awk -v clones="$clones" -v began="$began" '
    { seconds = ($3 - began) / 1e9 }
    END { printf "| %d | %d | %.1f | %.1f |\n", clones, NR, seconds, NR / seconds }'
}

(($# > 0)) || set -- 2 8 32
make_path
printf '%s\n' '| Clones | Reservations | Seconds | Per second |' '|---|---|---|---|'
set -e
for clones; do
  (
    isolate "$clones"
    measure "$clones"
  )
done
