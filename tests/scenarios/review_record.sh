#!/usr/bin/env bash
# Verdicts saved by hand or by a hook, the readable record, and its audit.
# shellcheck source=tests/scenarios/lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"

FID=20261225-temperature

# finish STAGE [FILE LINE...]
finish() (
  worktree=$(git okstra stage path "$1")
  cd "$worktree"
  if (($# > 1)); then write "${@:2}"; fi
  git okstra stage "done" -m "Finish $1"
)

implement() {
  git okstra stage start "$1"
  finish "$@"
}

# approve_tasks [FOLDER]: sets $DIR to the task folder.
approve_tasks() {
  local folder=${1:-.specops/$FID}
  new_repository repo
  mkdir -p "$folder"
  cp "$EXAMPLES/tasks.md" "$folder/"
  commit_all 'Plan'
  git okstra approve --yes "$folder/tasks.md"
  DIR=$PWD/$folder
  [[ $folder == .specops/* ]] || DIR=$PWD/.okstra/tasks/plans/$FID
}

finish_tasks() {
  approve_tasks "$@"
  implement T1 bin/c2f.sh "echo \$((\$1 * 9 / 5 + 32))"
  implement T2 bin/f2c.sh "echo \$(((\$1 - 32) * 5 / 9))"
  implement T2a
}

# block TID PHASE VERDICT [REPORT]
block() {
  printf '<<<REVIEW fid=%s tid=%s phase=%s verdict=%s>>>\n%s\n<<<END>>>\n' \
    "$FID" "$1" "$2" "$3" "${4:-Read it all.}"
}

pass() {
  local tid
  for tid; do
    block "$tid" B PASS
    block "$tid" C READY_TO_MERGE
  done | git okstra review save
}

# stop_event ACTIVE MESSAGE
stop_event() {
  jq -n --argjson active "$1" --arg message "$2" --arg cwd "$SANDBOX/repo" \
    '{stop_hook_active: $active, last_assistant_message: $message, cwd: $cwd, agent_type: "spec"}'
}

test_verify_and_the_push_gate_wait_for_the_reviews() {
  finish_tasks
  git okstra init
  git okstra integrate
  git init -q --bare "$SANDBOX/remote"
  git remote add origin "$SANDBOX/remote"
  [[ ! -e $DIR/dispatch-log.md ]] || fail 'a record without any history'
  expect 1 git okstra verify
  assert_contains "$OUT$ERR" 'phase B review is missing'
  expect 1 git push origin "okstra/specops/$FID/result:refs/heads/main"
  assert_contains "$ERR" 'review'

  pass T1 T2 T2a
  expect 0 git okstra review audit
  assert_equal "$OUT" 'REVIEW-AUDIT: PASS'
  expect 0 git okstra verify
  expect 0 git push origin "okstra/specops/$FID/result:refs/heads/main"
}

test_a_fix_makes_verdicts_stale_and_a_new_round_replaces_the_files() {
  finish_tasks
  pass T1 T2 T2a
  expect 0 git okstra review save < <(block T1 C NEEDS_FIX 'Say what it does.')
  assert_equal "$OUT" "$DIR/reviews/T1-C-report.md"$'\n'"$DIR/reviews/T1-C-feedback.md"
  git okstra stage fix T1 --reason 'No comment'
  expect 1 git okstra review save < <(block T1 C PASS)
  assert_contains "$ERR" 'until stage T1.fix1 is done'
  finish T1.fix1 bin/c2f.sh '# To Fahrenheit' "echo \$((\$1 * 9 / 5 + 32))"
  expect 1 git okstra review audit --json
  assert_contains "$(jq -r '.findings[]' <<<"$OUT")" 'phase B review is stale'

  pass T1
  expect 0 git okstra review audit
  [[ ! -e $DIR/reviews/T1-C-feedback.md ]] || fail 'the feedback outlived its round'
  grep -qr 'Say what it does' ".git/okstra/tasks/specops/$FID/reviews"
  assert_contains "$(<"$DIR/dispatch-log.md")" '재시도 누적: B=0/2 C=1/2 (cap=2)'
}

test_a_specops_folder_keeps_its_words_and_what_others_wrote() {
  finish_tasks
  write .specops/session-progress.md '# Progress' '' "## $FID · 온도" '' '- 2026-12-24 10:00 /plan DONE'
  write "$DIR/dispatch-log.md" '# Log' '' '## Mine' '' 'Keep this.'
  pass T1 T2
  pass T2a
  assert_contains "$(<"$DIR/dispatch-log.md")" 'Keep this.'
  assert_contains "$(<"$DIR/dispatch-log.md")" '## task-T1: 섭씨를 화씨로'
  assert_equal "$(grep -c '| End-loaded-B | .* | PASS | reviews/' "$DIR/dispatch-log.md")" 3
  assert_equal "$(grep -cE '^- [0-9-]{10} [0-9:]{5} /implement DONE \(T1, T2, T2a; 3 stages' \
    .specops/session-progress.md)" 1
  assert_equal "$(grep -c -e '^## ' -e '/plan DONE' .specops/session-progress.md)" 2
  assert_contains "$(<"$DIR/handoffs/implementing.md")" 'T2a: verify AC-3'
}

test_any_other_plan_gets_the_record_in_its_task_folder() {
  finish_tasks "work/$FID"
  expect 0 git okstra review save --json < <(block T2 B NEEDS_FIX)
  assert_equal "$(jq -r '.saved[1]' <<<"$OUT")" "$DIR/reviews/T2-B-feedback.md"
  assert_contains "$(<"$DIR/dispatch-log.md")" 'Attempts used: B=1/2 C=0/2'
  assert_contains "$(<"$DIR/session-progress.md")" '/implement DONE'
}

test_an_edited_or_deleted_report_fails_the_audit_until_it_is_restored() {
  finish_tasks
  pass T1 T2
  echo 'Or not.' >>"$DIR/reviews/T1-B-report.md"
  rm "$DIR/reviews/T2-C-report.md"
  pass T2a
  expect 1 git okstra review audit
  assert_contains "$OUT" "'reviews/T1-B-report.md' differs from the saved verdict; run:"
  assert_contains "$OUT" "'reviews/T2-C-report.md' is missing"
  assert_equal "${OUT##*$'\n'}" 'REVIEW-AUDIT: FAIL'
  expect 0 git okstra review audit --restore
  assert_equal "$(<"$DIR/reviews/T1-B-report.md")" 'Read it all.'
}

test_a_report_that_a_power_cut_emptied_is_written_again() {
  finish_tasks
  pass T1 T2
  : >"$DIR/reviews/T1-B-report.md"
  pass T2a
  assert_equal "$(<"$DIR/reviews/T1-B-report.md")" 'Read it all.'
}

test_nothing_is_saved_from_a_bad_answer_or_from_a_worker() {
  finish_tasks
  expect 1 git okstra review save < <(block T1 B PASS && block T9 B PASS)
  assert_contains "$ERR" "line 4: the tid 'T9' is unknown"
  expect 1 env OKSTRA_ROLE=implementer git okstra review save < <(block T1 B PASS)
  assert_contains "$ERR" 'a worker may not save a review'
  [[ ! -e $DIR/reviews ]] || fail 'a review was saved'
}

test_the_fid_picks_the_task() {
  finish_tasks
  cp "$EXAMPLES/tasks.md" other.md
  git okstra approve --yes other.md
  expect 0 git okstra review save < <(block T1 B PASS)
  assert_equal "$OUT" "$DIR/reviews/T1-B-report.md"
}

test_saves_at_the_same_time_all_reach_the_log() {
  local tid
  finish_tasks
  for tid in T1 T2 T2a; do pass "$tid" & done
  wait
  expect 0 git okstra review audit
  assert_equal "$(grep -c 'reviews/' "$DIR/dispatch-log.md")" 6
}

test_the_hook_sends_a_reviewer_back_once() {
  finish_tasks
  cd "$SANDBOX"
  expect 0 git okstra review save --hook < <(stop_event false 'I found the file.')
  assert_equal "$OUT$ERR" ''
  expect 2 git okstra review save --hook < <(stop_event false "$(block T1 B NEEDS_FIX)")
  assert_contains "$ERR" "저장: $DIR/reviews/T1-B-report.md"
  expect 0 git okstra review save --hook < <(stop_event true "$(block T1 B NEEDS_FIX)")
  assert_contains "$(<"$DIR/dispatch-log.md")" 'B=1/2'

  expect 2 git okstra review save --hook < <(stop_event false "$(block T2 B MAYBE)")
  assert_contains "$ERR" "the verdict 'MAYBE'"
  expect 1 git okstra review save --hook < <(stop_event true "$(block T2 B MAYBE)")
  expect 0 git okstra review save --hook < <(stop_event true "$(block T2 B PASS)")
  test -f "$DIR/reviews/T2-B-report.md"
  expect 1 git okstra review save --hook <<<'not JSON'
}

test_a_c_that_ran_beside_a_failing_b_is_discarded() {
  finish_tasks
  block T1 C NEEDS_FIX '**Phase B 상태**: PENDING(병렬)' | git okstra review save
  block T1 B NEEDS_FIX | git okstra review save
  assert_contains "$(<"$DIR/dispatch-log.md")" '| BC-PAR-CHECK:T1 | okstra | C 폐기(B FAIL) |'
  assert_contains "$(<"$DIR/dispatch-log.md")" 'B=1/2 C=0/2'
}

test_a_folder_is_audited_without_a_ledger_or_a_repository() {
  write f/reviews/T1-C-report.md '**Phase B 상태**: PENDING(병렬 — 대기)'
  write f/dispatch-log.md '## task-T1: 하나' '| # | Phase | 결과 |' '|---|---|---|' \
    '| 1 | End-loaded-C | PASS (모델 fallback: opus → sonnet) |'
  expect 1 git okstra review audit f
  assert_contains "$OUT" 'has no row BC-PAR-CHECK:T1'
  assert_contains "$OUT" "has no 'evaluator-degradation'"
  echo '| 2 | BC-PAR-CHECK:T1 | B PASS |' >>f/dispatch-log.md
  write f/metrics.jsonl '{"fid":"f","task":"T1","phase":"evaluator-degradation","fallback":true}'
  expect 0 git okstra review audit f
  assert_equal "$OUT" 'REVIEW-AUDIT: PASS'
  expect 2 git okstra review audit nowhere
}

test_a_run_records_its_attempts_and_its_parallel_reviews() {
  approve_tasks
  cat >"$SANDBOX/worker" <<'EOF'
mkdir -p bin
case $OKSTRA_ROLE:${OKSTRA_STAGE:-} in
  implementer:T1) echo "echo \$((\$1 * 9 / 5 + 30 + $OKSTRA_ATTEMPT))" >bin/c2f.sh ;;
  implementer:T2) echo 'echo $((($1 - 32) * 5 / 9))' >bin/f2c.sh ;;
  spec-reviewer:*) phase=B ;;
  code-reviewer:*) phase=C ;;
esac
for tid in ${OKSTRA_TIDS:-}; do
  printf '<<<REVIEW fid=%s tid=%s phase=%s verdict=PASS>>>\nFine.\n<<<END>>>\n' "$OKSTRA_FID" "$tid" "$phase"
done
echo 'STATUS: DONE'
EOF
  git config okstra.worker.claude.command "sh $SANDBOX/worker"
  expect 0 git okstra run
  assert_equal "$(grep '| A |' "$DIR/dispatch-log.md" | grep -oE 'PASS|FAIL' | xargs)" 'FAIL PASS PASS PASS'
  assert_contains "$(<"$DIR/dispatch-log.md")" '모델 상향: sonnet → opus'
  assert_equal "$(grep -c 'BC-PAR-CHECK:.* | B PASS |' "$DIR/dispatch-log.md")" 3
  assert_equal "$(head -n 1 "$DIR/reviews/T1-C-report.md")" '**Phase B 상태**: PENDING(병렬)'
  assert_equal "$(jq -s 'map(select(.phase | endswith("reviewer"))) | length' "$DIR/metrics.jsonl")" 2
  expect 0 git okstra review audit "$DIR"
}

test_a_task_that_needs_no_review_passes_the_audit() {
  new_repository repo
  git okstra approve --yes "$EXAMPLES/plan.md"
  expect 0 git okstra review audit
  assert_equal "$OUT" 'REVIEW-AUDIT: PASS'
}

run_tests
