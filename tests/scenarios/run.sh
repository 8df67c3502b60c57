#!/usr/bin/env bash
# shellcheck disable=SC1010,SC2016 # 'done' is a subcommand; workers' scripts are literal.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/crew.sh
source "$(dirname "$0")/lib/crew.sh"

test_the_example_plan_becomes_a_working_program_and_the_users_checkout_is_untouched() {
  hire_crew
  cp "$EXAMPLES/plan.md" .
  commit_all 'Plan'
  echo staged >>README.md && git add README.md && echo unstaged >>README.md
  local before
  before=$(git rev-parse HEAD && git ls-files -s && git diff)
  script <<'END'
implement() {
  mkdir -p bin
  case $OKSTRA_STAGE in
    1) echo "tr -cs A-Za-z '\\n' | tr A-Z a-z | grep ." >bin/words.sh
       echo 'IDENTIFIERS: words.sh' ;;
    2) meet 2 3
       grep -q 'identifiers: `words.sh`' "$OKSTRA_CONTEXT"
       echo 'sh bin/words.sh | grep -c .' >bin/count.sh
       echo 'COMMIT: Count the words' ;;
    3) meet 3 2
       echo "sh bin/words.sh | awk 'length > length(m) { m = \$0 } END { print m }'" >bin/longest.sh ;;
    4) echo 't=$(cat); echo "$(echo "$t" | sh bin/count.sh) words, longest $(echo "$t" | sh bin/longest.sh)"' >bin/report.sh ;;
  esac
}
END
  expect 0 git okstra --approved-plan plan.md --yes
  assert_equal "$OUT" 'VERIFY: PASS'
  assert_equal "$(git rev-parse HEAD && git ls-files -s && git diff)" "$before"
  assert_contains "$(git log --format=%s okstra/tools/word-stats/result)" 'Count the words'
  expect 0 git okstra validate .okstra/tasks/tools/word-stats/runs/implementation/001/final-report.md

  expect 0 git okstra run
  assert_equal "$(calls)" 6
  assert_equal "$(ls .okstra/tasks/tools/word-stats/runs/implementation)" 001
  git worktree add -q --detach ../result okstra/tools/word-stats/result
  assert_equal "$(cd ../result && echo 'to be, or never' | sh bin/report.sh)" '4 words, longest never'
}

test_the_example_tasks_are_run_in_a_specops_folder() {
  hire_crew
  local folder=.specops/20261225-temperature
  write $folder/acceptance-criteria.md '## AC-1: 화씨' '## AC-2: 섭씨' '## AC-3: 왕복'
  write .specops/memory/api-spec.md '# API'
  write scripts/tests/run-all.sh 'echo "the suite ran"'
  cp "$EXAMPLES/tasks.md" $folder
  commit_all 'Plan'
  script <<'END'
implement() {
  mkdir -p bin
  case $OKSTRA_STAGE in
    T1) echo 'echo $(($1 * 9 / 5 + 32))' >bin/c2f.sh ;;
    T2) echo 'echo $((($1 - 32) * 5 / 9))' >bin/f2c.sh ;;
  esac
}
END
  expect 1 git okstra run --approved-plan $folder/tasks.md --yes
  assert_contains "$ERR" '--approve'
  expect 0 git okstra run --approved-plan $folder/tasks.md --yes --approve
  assert_equal "$(git show okstra/specops/20261225-temperature/result:bin/c2f.sh | sh -s 10)" 50
  assert_contains "$(<$folder/dispatch/T1-context.md)" $'## 1. 담당 AC\n\n- AC-1: 화씨'
  assert_contains "$(<$folder/dispatch/T1-context.md)" 'contracts/api-spec.md'
  assert_equal "$(grep -c '^the suite ran' $folder/run-all.log)" 1
}

test_a_criterion_that_the_criteria_file_lacks_stops_the_dispatch() {
  hire_crew
  small_plan '' 1 | sed 's/^## Stage 1$/&\n\n- ac: AC-9/' >plan.md
  write acceptance-criteria.md '## AC-1: Something'
  commit_all 'Plan'
  refused 1 "'AC-9' is not in acceptance-criteria.md" git okstra run --approved-plan plan.md --yes
  assert_equal "$(calls)" 0
}

test_nothing_runs_without_a_yes() {
  hire_crew
  small_plan "setup: touch $SANDBOX/ran" 1 >plan.md
  commit_all 'Plan'
  expect 3 git okstra run --approved-plan plan.md
  expect 0 git okstra render-bundle --approved-plan plan.md
  expect 1 git okstra stage test 1
  assert_contains "$ERR" 'nobody in this clone has agreed'
  [[ ! -e $SANDBOX/ran ]] || fail 'the setup ran'
  expect 0 git okstra approve plan.md --yes
  echo x >"$(git okstra stage path 1)/1.txt"
  expect 0 git okstra stage done 1 -m 'One'
  [[ -e $SANDBOX/ran ]] || fail 'the setup never ran'
}

test_render_only_reserves_one_stage_at_a_time() {
  crew_with_plan '' 1 2 3:1
  expect 0 git okstra run --render-only --stage ''
  assert_contains "$OUT" 'selected stages: 1'
  expect 0 git okstra render-bundle
  assert_contains "$OUT" 'selected stages: 2'
  grep -rq 'Stage for this implementation run: 2' $TASK_DIR/instruction-set
  expect 1 git okstra render-bundle
  expect 1 git okstra run
  assert_contains "$ERR" 'held by someone else'
  assert_equal "$(calls)" 0
}

test_one_stage_is_exactly_one_and_the_longest_chain_goes_first() {
  crew_with_plan '' 1 2 3 4:3 5:4
  expect 0 git okstra run --stage auto
  expect 1 git okstra run --stage 4
  assert_contains "$ERR" 'waits for stage 3'
  expect 2 git okstra run --stage 9
  expect 0 git okstra run -j 1
  assert_equal "$(sed -n 's/^implementer //p' "$SANDBOX/calls" | xargs)" '1 3 4 2 5'
}

test_a_worker_that_claims_success_and_changed_nothing_holds_up_only_its_dependents() {
  crew_with_plan '' 1 2:1 3
  git config okstra.role.implementer.model small
  git config okstra.role.implementer.upgrade large
  script <<<'implement() { [[ $OKSTRA_STAGE == 1 ]] || work; echo "STATUS: DONE"; }'
  expect 3 git okstra run
  assert_contains "$ERR" "stage 1 'Part 1' changed nothing"
  assert_equal "$(grep 'implementer 1' "$SANDBOX/calls" | xargs)" 'implementer 1 small implementer 1 large'
  assert_equal "$(stage_state 1) $(stage_state 2) $(stage_state 3)" 'started waiting done'

  echo 'by hand' >"$(git okstra stage path 1)/1.txt"
  expect 0 git okstra run
  assert_equal "$(calls 'implementer 1')" 2
}

test_a_worker_that_strays_is_shown_the_refusal_and_tries_again() {
  crew_with_plan '' 1
  script <<'END'
implement() {
  work
  if ((OKSTRA_ATTEMPT == 1)); then
    echo stray >>README.md
    git commit -qam 'Stray' --no-verify
  else
    grep -q "may not change 'README.md'" .okstra/context/last-attempt.md
    git checkout -q HEAD~1 -- README.md
  fi
}
END
  expect 0 git okstra run
  assert_contains "$(<"$SANDBOX/prompt-implementer-1-2")" last-attempt.md
  assert_equal "$(git diff --name-only main $RESULT)" 1.txt
}

test_a_worker_that_detaches_head_or_fails_is_not_done() {
  crew_with_plan '' 1 2 3
  script <<'END'
implement() {
  work
  case $OKSTRA_STAGE in
    1) git checkout -q --detach ;;
    2) exit 7 ;;
    3) printf 'STATUS: BLOCKED\nREASON: the API is gone\n' ;;
  esac
}
END
  expect 3 git okstra run
  assert_contains "$ERR" 'has a detached HEAD'
  assert_contains "$ERR" 'exited with 7'
  assert_contains "$ERR" 'the API is gone'
  assert_equal "$(calls)" 6
}

test_a_worker_that_commits_in_another_checkout_is_told_where() {
  crew_with_plan '' 1
  script <<'END'
implement() {
  cd "$SANDBOX/repo" && work && git add 1.txt && git -c core.hooksPath=none commit -q -m 'Misplaced'
  echo 'STATUS: DONE'
}
END
  expect 3 git okstra run
  assert_contains "$ERR" "its files were committed in another checkout, '$PWD'"
  assert_equal "$(stage_state 1)" started
}

test_a_worker_may_print_a_megabyte_before_it_reads_a_long_prompt() {
  hire_crew
  git config okstra.workerTimeout 60
  git config okstra.worker.crew.command \
    "yes | head -c 1048576; yes | head -c 1048576 >&2; $(git config okstra.worker.crew.command)"
  write .okstra/prompts/roles/implementer.md "$(seq -f 'Keep promise number %g.' 13000)"
  small_plan '' 1 >plan.md
  commit_and_approve
  expect 0 git okstra run
  (($(wc -c <"$SANDBOX/prompt-implementer-1-1") > 300000))
}

test_a_worker_cannot_widen_approve_or_finish() {
  crew_with_plan '' 1
  script <<'END'
implement() {
  work
  git okstra stage widen README.md --reason mine 2>>"$SANDBOX/refusals" && exit 1
  git okstra approve plan.md --yes 2>>"$SANDBOX/refusals" && exit 1
  git okstra stage done -m mine 2>>"$SANDBOX/refusals" && exit 1
  git okstra stage test
}
END
  expect 0 git okstra run
  assert_equal "$(grep -c '^error' "$SANDBOX/refusals") $(calls implementer)" '3 1'
}

test_a_hook_that_rewrites_files_has_them_tested_again() {
  hire_crew
  git okstra uninstall >/dev/null 2>&1
  write .git/hooks/pre-commit '#!/bin/sh' '[ ! -e 1.txt ] || grep -q tidy 1.txt || ! echo tidy >>1.txt'
  chmod +x .git/hooks/pre-commit
  git okstra init >/dev/null 2>&1
  small_plan 'gate: receipt' 1 >plan.md
  commit_and_approve
  expect 0 git okstra run
  assert_equal "$(git show $RESULT:1.txt | xargs) $(calls implementer)" '1 tidy 1'
}

test_a_request_for_files_waits_for_a_person_unless_the_mode_is_auto() {
  crew_with_plan '' 1 2:1
  script <<'END'
implement() {
  if grep -q "extra$OKSTRA_STAGE" "$OKSTRA_CONTEXT"; then
    work && touch "extra$OKSTRA_STAGE"
  else
    printf 'STATUS: NEEDS_CONTEXT\nFILES: extra%s\n' "$OKSTRA_STAGE"
  fi
}
END
  expect 3 git okstra run
  assert_contains "$ERR" 'git okstra stage widen 1 extra1'
  expect 3 git okstra run
  assert_equal "$(calls)" 1
  expect 0 git okstra stage widen 1 extra1 --reason 'it asked'
  expect 0 git okstra run --mode auto
  assert_contains "$ERR" 'SCOPE-MOVED: 2 +extra2'
  git cat-file -e $RESULT:extra2
}

test_a_question_is_answered_by_a_directive_and_concerns_reach_the_reviewer() {
  crew_with_plan '' 1
  script <<'END'
implement() {
  if grep -qs metric .okstra/context/directive.md; then
    work && printf 'STATUS: DONE_WITH_CONCERNS\nCONCERNS: it rounds down\n'
  else
    printf 'STATUS: NEEDS_CONTEXT\nQUESTION: which units?\n'
  fi
}
review() { grep -q 'CONCERN: it rounds down' "$OKSTRA_CONTEXT" && blocks "$1"; }
END
  expect 3 git okstra run
  assert_contains "$ERR" 'asks: which units?'
  expect 0 git okstra run --directive metric
  assert_contains "$ERR" 'has a concern: it rounds down'
  assert_lacks "$(<"$SANDBOX/prompt-implementer-1-2")" metric
}

test_an_irreversible_stage_needs_its_own_word() {
  hire_crew
  small_plan '' 1 2 | sed 's/^## Stage [12]$/&\n\n- irreversible: true/' >plan.md
  commit_and_approve
  expect 3 git okstra run --yes --allow-irreversible 1
  assert_contains "$ERR" '--allow-irreversible 2'
  assert_equal "$(stage_state 1) $(stage_state 2)" 'done ready'
  expect 0 git okstra run --mode batch
}

test_conflicts_are_handed_to_a_worker_at_start_and_at_the_end() {
  crew_with_plan 'generated: [a.lock, b.lock]' 1 2 3:1,2 4 5
  script <<'END'
implement() {
  case $OKSTRA_STAGE in
    1 | 2) work && echo "$OKSTRA_STAGE" >a.lock ;;
    4 | 5) work && echo "$OKSTRA_STAGE" >b.lock ;;
    3) work ;;
    *) sed -i '/^[<=>]/d' $(git diff --name-only --diff-filter=U) ;;
  esac
}
END
  expect 0 git okstra run
  assert_equal "$(git show $RESULT:a.lock $RESULT:b.lock | sort | xargs)" '1 2 4 5'
  assert_equal "$(calls 'implementer.*fix')" 2
}

test_a_chain_on_the_same_files_folds_into_one_dispatch() {
  hire_crew
  small_plan '' 1 2:1 3:2 4:3 | sed 's/^- `[123].txt`$/&\n- `shared.txt`/' >plan.md
  commit_and_approve
  script <<<'implement() { if [[ $OKSTRA_STAGE == 1 ]]; then echo x | tee 1.txt 2.txt 3.txt; else work; fi; }'
  expect 0 git okstra run --fold
  assert_equal "$(calls implementer)" 2
  local carry=.git/okstra/tasks/plans/plan/carry
  assert_equal "$(jq -r .head $carry/stage-[123].json | uniq | wc -l)" 1
  assert_equal "$(jq -r '.validation[].command' $carry/stage-3.json)" 'test -s 3.txt'
  assert_contains "$(git okstra log)" "stages 1, 2, 3 folded: they run in a chain and change 'shared.txt'"
}

test_bad_flags_are_refused_by_name() {
  crew_with_plan '' 1
  local flag
  for flag in --bogus '-j 0' '--mode fast' '--wait soon' '--max-cost much' '--executor nobody' \
    '--allow-irreversible 9'; do
    # shellcheck disable=SC2086 # A flag and its value.
    expect 2 git okstra run $flag
    assert_contains "$ERR" "${flag#* }"
  done
  assert_equal "$(stage_state 1)" ready
}

test_status_shows_a_question_that_was_added_to_the_report_of_a_finished_task() {
  crew_with_plan '' 1
  expect 0 git okstra run
  expect 0 git okstra status --json
  assert_equal "$(jq -c '.tasks[0].open_clarifications' <<<"$OUT")" '[]'
  sed -i '/^|---|---|---|---|---|---|---|---|$/a | C-001 | - | decision | Ship it? | yes | none | open | |' \
    "$(jq -r '.tasks[0].report' <<<"$OUT")"
  expect 0 git okstra status
  assert_contains "$OUT" 'Ship it?'
}

run_tests
