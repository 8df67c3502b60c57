#!/usr/bin/env bash
# shellcheck disable=SC2016 # Scripts for workers are literal.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/crew.sh
source "$(dirname "$0")/lib/crew.sh"

test_two_runs_of_the_first_ready_stage_take_one_each() {
  crew_with_plan '' 1 2 3:1,2
  script <<<'implement() { meet "$OKSTRA_STAGE" $((3 - OKSTRA_STAGE)) && work; }'
  git okstra run --stage auto &
  await "[ -e '$SANDBOX/met-1' ]"
  expect 0 git okstra run --stage auto
  wait $!
  assert_equal "$(calls) $(stage_state 3)" '2 ready'
}

test_a_second_run_passes_over_what_the_first_has() {
  crew_with_plan '' 1 2
  script <<<'implement() { [[ $OKSTRA_STAGE == 2 ]] || meet 1 go; work; }'
  git okstra run -j 1 &
  await "[ -e '$SANDBOX/met-1' ]"
  expect 1 git okstra run
  assert_contains "$ERR" "stage '1' is held by someone else"
  touch "$SANDBOX/met-go"
  wait $!
  assert_equal "$(calls implementer) $(calls reviewer)" '2 2'
}

test_a_second_run_takes_the_last_look_only_after_the_reviews_of_the_first() {
  crew_with_plan $'review_mode: per-task\nsuite: touch "$SANDBOX/met-suite"' 1 2:1
  expect 0 git okstra run --stage 1
  script <<<'review() { [[ $1 == C ]] || meet B suite; blocks "$1"; }'
  git okstra run &
  await "[ -e '$SANDBOX/met-B' ]"
  expect 0 git okstra run
  wait $!
  assert_equal "$(tail -n +4 "$SANDBOX/calls" | xargs)" \
    'implementer 2 spec-reviewer T2 code-reviewer T2 code-reviewer T1 T2'
}

test_stages_that_fail_side_by_side_share_the_one_automatic_retry() {
  crew_with_plan $'review_mode: per-task\nmode: auto' 1 2
  script <<'END'
verdict() { echo NEEDS_FIX; }
review() { ((OKSTRA_ATTEMPT != 2)) || meet "$OKSTRA_TIDS" "$(tr 12 21 <<<"$OKSTRA_TIDS")"; blocks "$1"; }
END
  expect 3 git okstra run
  assert_equal "$(grep -c ^AUTO-HARD-GATE <<<"$OUT") $(calls debugger) $(calls implementer)" '2 1 5'
  expect 3 git okstra run
  assert_equal "$(calls)" 11
}

test_auto_mode_widens_a_stage_once_the_files_are_free() {
  crew_with_plan 'mode: auto' 1 2
  script <<'END'
implement() {
  if [[ $OKSTRA_STAGE == 2 ]]; then
    timeout 60 sh -c 'until grep -q "stage 1.*needs" "$SANDBOX/.err"; do sleep 0.05; done'
  elif ((OKSTRA_ATTEMPT == 1)); then
    until [[ $(git okstra status --json | jq -r '.tasks[0].stages[1].state') == started ]]; do sleep 0.05; done
    printf 'STATUS: NEEDS_CONTEXT\nFILES: 2.txt\n'
  fi
  work
}
END
  expect 0 git okstra run
  assert_contains "$ERR" 'has to wait: it then overlaps started stage 2'
  assert_contains "$ERR" 'SCOPE-MOVED: 1 +2.txt'
  assert_equal "$(calls implementer)" 3
}

test_a_fix_made_by_hand_during_a_review_is_in_the_next_reviewers_checkout() {
  crew_with_plan '' 1
  script <<'END'
review() { ((OKSTRA_ATTEMPT > 1)) || meet "$1" go; blocks "$1"; }
verdict() { ((OKSTRA_ATTEMPT == 1)) || grep -q mended 1.txt && echo PASS || echo NEEDS_DISCUSSION; }
END
  git okstra run &
  await "[ -e '$SANDBOX/met-B' ] && [ -e '$SANDBOX/met-C' ]"
  echo mended >>"$(git okstra stage fix 1)/1.txt"
  expect 0 git okstra stage 'done' 1.fix1 -m 'Mend'
  touch "$SANDBOX/met-go"
  wait $!
  assert_equal "$(calls reviewer)" 4
}

test_what_depends_on_a_folded_chain_waits_for_the_reviews_of_all_of_it() {
  hire_crew
  small_plan 'review_mode: per-task' 1 2:1 3:2 | sed 's/^- `[12].txt`$/&\n- `shared.txt`/' >plan.md
  commit_and_approve
  script <<'END'
implement() { work; [[ $OKSTRA_STAGE != 1 ]] || echo 2 >2.txt; }
verdict() { [[ $2 == T1 ]] && ((OKSTRA_ATTEMPT < 3)) && [[ $1 == B ]] && echo NEEDS_FIX || echo PASS; }
review() { [[ $OKSTRA_TIDS != T2 ]] || grep -q 'together with stage 1' "$OKSTRA_CONTEXT"; blocks "$1"; }
END
  expect 3 git okstra run --fold
  assert_equal "$(stage_state 3)" waiting
  expect 0 git okstra run --retry
}

run_tests
