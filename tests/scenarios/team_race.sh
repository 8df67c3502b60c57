#!/usr/bin/env bash
# shellcheck disable=SC2016 # Scripts for workers are literal.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/team.sh
source "$(dirname "$0")/lib/team.sh"

CLONES=(ann bob cho dev eve fay gus hal)

# Five layers of eight. A stage builds on the one above it and on that one's neighbour.
layers() {
  local id
  seq 8
  for id in {9..40}; do
    echo "$id:$((id - 8)),$((id - 8 - (id - 1) % 8 + id % 8))"
  done
}

# The first layer waits until eight stages are under way, so every clone has one of them. Each
# worker notes what it was given: "STAGE DEPENDENCY AUTHOR-OF-THAT-WORK ITSELF CARRY-HASH".
script_the_race() {
  script <<'END'
implement() {
  local self carry id
  self=$(git config user.name)
  touch "$SANDBOX/under-way/$OKSTRA_STAGE"
  for _ in {1..1000}; do
    set -- "$SANDBOX"/under-way/*
    (($# < 8)) || break
    sleep 0.3
  done
  for carry in .okstra/context/carry/stage-*.json; do
    [[ -e $carry ]] || continue
    id=${carry//[^0-9]/}
    echo "$OKSTRA_STAGE $id $(<"$id.txt") $self $(sha256sum <"$carry")" >>"$SANDBOX/received"
  done
  echo "$self" >"$OKSTRA_STAGE.txt"
}
END
  mkdir "$SANDBOX/under-way"
}

assert_each_stage_was_done_once() {
  local status
  for status in started 'done'; do
    assert_equal "$(shared_rows "select(.status == \"$status\").stage" | sort -n)" "$(seq 40)"
  done
  assert_equal "$(sed -n 's/^implementer //p' "$SANDBOX/calls" | sort -n)" "$(seq 40)"
  assert_equal "$(shared_rows 'select(.status == "done").clone' | sort -u | wc -l)" 8
}

assert_each_dependent_had_its_carry() {
  assert_equal "$(awk '{ print $1, $2 }' "$SANDBOX/received" | sort)" \
    "$(layers | awk -F '[:,]' 'NF > 1 { print $1, $2; print $1, $3 }' | sort)"
  assert_equal "$(awk '{ print $2, $3, $5 }' "$SANDBOX/received" | sort -un)" \
    "$(shared_rows 'select(.status == "done") | "\(.stage) \(.by) \(.carry_hash)"' | sort -n | head -32)"
  # No two stages of the first layer are from one clone, so all of the second needed another's.
  assert_equal "$(awk '$3 != $4 { print $1 }' "$SANDBOX/received" | sort -un | head -8)" "$(seq 9 16)"
}

assert_one_clone_concluded() {
  assert_equal "$(shared_rows 'select(.kind == "review" or .kind == "verify").clone' | sort -u | wc -l)" 1
  assert_equal "$(shared_rows 'select(.kind == "verify").passed')" true
  assert_equal "$(calls spec-reviewer) $(calls code-reviewer)" '1 1'
  assert_equal "$(shared_rows 'select(.kind == "duty" and .held).duty')" conclusion
}

test_eight_clones_race_through_forty_stages() {
  local name run runs=() stages view
  mapfile -t stages < <(layers)
  found_team '' "${stages[@]}"
  for name in "${CLONES[@]:1}"; do
    join_team "$name"
  done
  script_the_race
  for name in "${CLONES[@]}"; do
    (as "$name" && exec timeout 800 git okstra run -j 1 >"$SANDBOX/$name.out") &
    runs+=($!)
  done
  for run in "${runs[@]}"; do
    wait "$run"
  done

  assert_each_stage_was_done_once
  assert_each_dependent_had_its_carry
  assert_one_clone_concluded
  for name in "${CLONES[@]}"; do
    assert_contains "$(<"$SANDBOX/$name.out")" 'VERIFY: PASS'
    as "$name"
    expect 0 git okstra sync
    assert_equal "$(shared_view)" "${view:=$(shared_view)}"
    assert_equal "$(git rev-parse "$STATE_REF" "$RESULT")" "$(on_server rev-parse "$STATE_REF" "$RESULT")"
  done
  assert_equal "$(git ls-tree --name-only "$RESULT" | grep -c '\.txt$')" 40
}

run_tests
