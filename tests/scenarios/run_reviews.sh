#!/usr/bin/env bash
# shellcheck disable=SC1010,SC2016 # 'done' is a subcommand; workers' scripts are literal.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/crew.sh
source "$(dirname "$0")/lib/crew.sh"

reviews_after_the_pair() {
  grep reviewer "$SANDBOX/calls" | tail -n +3 | xargs
}

test_twenty_stages_take_twenty_two_dispatches_and_the_pair_runs_at_once() {
  # shellcheck disable=SC2046 # One word a stage.
  crew_with_plan '' $(seq 20)
  script <<<'review() { meet "$1" "$(tr BC CB <<<"$1")" && blocks "$1"; }'
  expect 0 git okstra run
  assert_equal "$(calls) $(calls implementer)" '22 20'
  assert_equal "$(grep -c 'BC-PAR-CHECK.*B PASS' $TASK_DIR/dispatch-log.md)" 20
  assert_equal "$(git worktree list | grep -c checkout- || true)" 0
}

test_a_failure_in_b_discards_c_and_is_fixed_with_both_reports() {
  crew_with_plan '' 1 2
  git config okstra.role.implementer.upgrade large
  script <<'END'
verdict() { [[ $2$OKSTRA_ATTEMPT == T21 ]] && echo NEEDS_FIX || echo PASS; }
implement() { work; cat .okstra/context/feedback/* >"$SANDBOX/feedback" 2>/dev/null || true; }
END
  expect 0 git okstra run
  assert_equal "$(xargs <"$SANDBOX/feedback")" '- point 1 of B on T2 - point 1 of C on T2'
  assert_equal "$(calls 'implementer 2.fix1 large')" 1
  assert_equal "$(reviews_after_the_pair)" 'spec-reviewer T2 code-reviewer T2'
  assert_contains "$(<"$SANDBOX/prompt-code-reviewer-T2-2")" '/T2-B-'
  assert_lacks "$(<"$SANDBOX/prompt-code-reviewer-T1-T2-1")" '/T2-B-'
  assert_contains "$(<$TASK_DIR/dispatch-log.md)" 'C discarded (B FAIL)'
  assert_contains "$(<$TASK_DIR/dispatch-log.md)" 'B=1/2 C=0/2'
}

test_a_second_failure_stops_at_the_hard_gate_until_a_retry_is_granted() {
  crew_with_plan '' 1
  git init -q --bare ../remote.git
  script <<<'verdict() { [[ $1 == C ]] && ((OKSTRA_ATTEMPT < 4)) && echo NEEDS_FIX || echo PASS; }'
  expect 3 git okstra run
  assert_contains "$OUT" 'HARD-GATE: T1 phase C'
  assert_contains "$OUT" 'point 2 of C on T1'
  expect 3 git okstra run --yes
  assert_equal "$(calls)" 6
  expect 1 git okstra verify
  expect 1 git push ../remote.git $RESULT:refs/heads/feature
  assert_contains "$ERR" 'its phase C review has failed'

  expect 3 git okstra run --retry
  assert_equal "$(calls)" 9
  expect 0 git okstra run --retry
  assert_equal "$(git okstra log | grep -c 'granted a retry')" 2
  expect 0 git push ../remote.git $RESULT:refs/heads/feature
}

test_b_and_c_have_two_attempts_each() {
  crew_with_plan '' 1
  script <<<'verdict() { [[ $1$OKSTRA_ATTEMPT =~ B1|C2 ]] && echo NEEDS_FIX || echo PASS; }'
  expect 0 git okstra run
  assert_contains "$(<$TASK_DIR/dispatch-log.md)" 'B=1/2 C=1/2'
}

test_auto_mode_has_one_retry_with_the_debugger() {
  hire_crew
  small_plan '' 1 >plan.md
  write spec.md '# Spec' '' '**§auto**: true'
  commit_and_approve
  script <<'END'
verdict() { [[ $1 == B ]] && echo NEEDS_FIX || echo PASS; }
implement() { work; [[ $OKSTRA_STAGE != 1.fix2 ]] || grep -rq off-by-one .okstra/context/feedback; }
END
  expect 3 git okstra run
  assert_contains "$OUT" 'AUTO-HARD-GATE: T1 phase B'
  assert_equal "$(calls debugger) $(calls spec-reviewer) $(calls implementer)" '1 3 3'
  assert_contains "$(<$TASK_DIR/auto-state.md)" 1
}

test_the_automatic_retry_mends_a_failed_verification() {
  crew_with_plan 'suite: grep -q fix 1.txt' 1
  expect 1 git okstra run
  assert_equal "$OUT" 'VERIFY: FAIL'
  assert_equal "$(calls reviewer)" 2
  expect 0 git okstra run --mode auto
  assert_equal "$(calls debugger) $(calls implementer) $(calls reviewer)" '1 2 4'
}

test_the_automatic_retry_is_shared_with_verification() {
  crew_with_plan $'mode: auto\nsuite: "false"' 1
  script <<<'verdict() { [[ $1$OKSTRA_ATTEMPT =~ B[12] ]] && echo NEEDS_FIX || echo PASS; }'
  expect 3 git okstra run
  assert_contains "$OUT" 'AUTO-HARD-GATE: verify'
  assert_equal "$(calls debugger) $(calls implementer)" '1 3'
}

test_the_suite_runs_beside_the_reviews_and_only_once() {
  crew_with_plan 'suite: echo ran >>"$SANDBOX/met-suite"' 1
  script <<<'review() { meet "$1" suite && blocks "$1"; }'
  expect 0 git okstra run
  expect 0 git okstra verify
  assert_equal "$(<"$SANDBOX/met-suite")" ran
}

test_per_task_reviews_come_before_dependents_and_end_with_a_look_at_the_whole() {
  crew_with_plan 'review_mode: per-task' 1 2:1
  script <<<'verdict() { [[ $1$2$OKSTRA_ATTEMPT == CT11 ]] && echo NEEDS_FIX || echo PASS; }'
  expect 0 git okstra run
  assert_equal "$(<"$SANDBOX/calls")" "$(printf '%s\n' 'implementer 1' {spec,code}'-reviewer T1' \
    'implementer 1.fix1' {spec,code}'-reviewer T1' 'implementer 2' {spec,code}'-reviewer T2' \
    'code-reviewer T1 T2')"
}

test_a_lone_stage_skips_the_last_review_and_says_why() {
  crew_with_plan 'review_mode: per-task' 1
  expect 0 git okstra run
  assert_equal "$(calls)" 3
  assert_contains "$(git okstra log)" 'skipped the last review: there is only one stage'
}

test_malformed_blocks_are_asked_for_once_more_and_never_saved() {
  crew_with_plan '' 1 2
  script <<'END'
review() {
  case $1$OKSTRA_ATTEMPT in
    B1) OKSTRA_TIDS=T1 blocks B ;;
    B2) blocks B && blocks B ;;
    C1) echo 'Looks good to me!' ;;
    *) blocks "$1" ;;
  esac
}
END
  expect 3 git okstra run
  assert_contains "$ERR" 'gave no usable answer twice'
  assert_equal "$(find $TASK_DIR -name '*-B-*')" ''
  expect 0 git okstra run
  assert_equal "$(calls spec-reviewer) $(calls code-reviewer)" '3 2'
  assert_contains "$(<$TASK_DIR/dispatch-log.md)" 'B=0/2 C=0/2'
}

test_a_dispute_goes_to_the_user() {
  crew_with_plan '' 1
  script <<<'verdict() { [[ $1 == C || -e .okstra/context/directive.md ]] && echo PASS || echo NEEDS_DISCUSSION; }'
  expect 3 git okstra run
  assert_contains "$ERR" "needs a person's decision"
  expect 0 git okstra run --directive 'Keep it as it is'
  assert_equal "$(calls implementer) $(calls spec-reviewer) $(calls code-reviewer)" '1 2 2'
}

test_an_unavailable_reviewer_model_falls_back_alone() {
  crew_with_plan 'risk: strict' 1
  git config okstra.role.code-reviewer.model best
  script <<<'review() { [[ $OKSTRA_MODEL != best ]] || exit 69; blocks "$1"; }'
  expect 3 git okstra run
  assert_contains "$ERR" 'git config --add okstra.role.code-reviewer.fallback'
  git config okstra.role.code-reviewer.fallback good
  expect 0 git okstra run
  assert_equal "$(calls spec-reviewer) $(calls 'code-reviewer T1 good')" '1 1'
  assert_contains "$(<$TASK_DIR/metrics.jsonl)" evaluator-degradation
  assert_lacks "$(<"$SANDBOX/prompt-spec-reviewer-T1-1")" 'at most two commands'
}

test_review_alone_judges_work_done_by_hand_and_fixes_nothing() {
  crew_with_plan 'review_mode: end-loaded' 1
  expect 1 git okstra review
  echo x >"$(git okstra stage start)/1.txt"
  expect 0 git okstra stage done 1 -m 'One'
  script <<<'review() { echo spoiled >1.txt; grep -q "^+x" .okstra/context/T1.diff && blocks "$1"; }
verdict() { [[ $1$OKSTRA_ATTEMPT == B1 ]] && echo NEEDS_FIX || echo PASS; }'
  expect 1 git okstra review
  assert_equal "$OUT $(calls implementer)" 'REVIEW: FAIL 0'
  assert_contains "$(<"$SANDBOX/prompt-spec-reviewer-T1-1")" 'at most two commands'
  echo y >>"$(git okstra stage fix 1)/1.txt"
  expect 0 git okstra stage done 1.fix1 -m 'Mend'
  expect 0 git okstra review
  expect 0 git okstra verify
  assert_equal "$(git show $RESULT:1.txt | xargs)" 'x y'
}

test_verification_requires_the_last_look_at_the_whole() {
  crew_with_plan 'review_mode: per-task' 1 2
  script <<<'review() { [[ $OKSTRA_TIDS != "T1 T2" ]] || exit 75; blocks "$1"; }'
  expect 3 git okstra run
  expect 1 git okstra verify
  assert_contains "$ERR" 'the last review of the whole is missing'
  git init -q --bare ../remote.git
  expect 1 git push ../remote.git $RESULT:refs/heads/feature
  assert_contains "$ERR" 'its last review is missing'
  script </dev/null
  expect 0 git okstra review
  expect 0 git okstra verify
}

test_a_workers_edits_need_review_even_if_it_never_answered() {
  crew_with_plan '' 1
  script <<<'implement() { work; exit 75; }'
  expect 3 git okstra run
  expect 0 git okstra stage done 1 -m 'One'
  expect 0 git okstra integrate
  expect 1 git okstra verify
  assert_contains "$ERR" 'its phase B review is missing'
}

run_tests
