#!/usr/bin/env bash
# The pages of `view`, in a real browser. The checks themselves are in browser/.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/crew.sh
source "$SOURCE_DIR/tests/scenarios/lib/crew.sh"
# shellcheck source=lib/briefs.sh
source "$SOURCE_DIR/tests/scenarios/lib/briefs.sh"
# shellcheck source=lib/proof.sh
source "$SOURCE_DIR/tests/scenarios/lib/proof.sh"
# shellcheck source=lib/tools.sh
source "$SOURCE_DIR/tests/scenarios/lib/tools.sh"

need_tools chromium node node_modules/.bin/playwright-core
CHROMIUM=$(command -v chromium)
NODE=$(command -v node)
HOSTILE='</script><img src=x onerror=alert(1)> [a](javascript:alert(2)) ![b](b.png) 한글'

# in_browser CHECK PAGE [ARGUMENT...]
in_browser() {
  NODE_PATH=$tools/node_modules timeout 300 "$NODE" \
    "$SOURCE_DIR/tests/scenarios/browser/harness.js" "$CHROMIUM" "$@"
}

# start_watch [FLAG...]: $SANDBOX/path then names the page.
start_watch() {
  git-okstra view --watch "$@" >"$SANDBOX/path" &
  WATCH=$!
  trap 'kill "$WATCH"' EXIT
  await "[ -s '$SANDBOX/path' ]"
}

end_watch() {
  trap - EXIT
  kill "$WATCH"
  wait "$WATCH"
  grep -q '"watched":false' "$(<"$SANDBOX/path")"
}

test_a_finished_task_shows_its_record_as_text_and_by_keyboard() {
  hire_crew
  small_plan 'review_mode: end-loaded' 1 2:1 3:2 >"$SANDBOX/plan"
  TITLE=$HOSTILE awk '{ sub(/Part 1/, "`" ENVIRON["TITLE"] "`") } 1' "$SANDBOX/plan" >plan.md
  commit_and_approve
  (cd "$(git okstra stage start 1)" && write 1.txt one &&
    git okstra stage 'done' -m One --identifier one_name --note "$HOSTILE")
  printf '%s\n' "$HOSTILE" '' 'See __init__.py.' >"$SANDBOX/remark"
  script <<'END'
verdict() { [[ $1$2 == BT1 ]] && mkdir "$SANDBOX/objected" 2>/dev/null && echo NEEDS_FIX || echo PASS; }
review() { blocks "$1" | sed "/^- point/ r $SANDBOX/remark"; }
END
  git config okstra.role.spec-reviewer.worker crew
  git config okstra.role.code-reviewer.worker crew
  expect 0 git okstra run
  # Only an agent's own program reports usage.
  jq -nc '{schema: 1, kind: "dispatch", stages: ["3"], role: "implementer", worker: "claude",
    model: "opus", outcome: "answered", input_tokens: 10000, cached_tokens: 2000, output_tokens: 600,
    cost_usd: 1.5, duration_ms: 120000, at: "2020-01-01T00:00:00Z", by: "Test"}' \
    >>.git/okstra/tasks/plans/plan/consumers.jsonl

  expect 0 git okstra view
  assert_equal "$OUT" "$PWD/$TASK_DIR/view.html"
  git check-ignore "$OUT"
  assert_lacks "$(<"$OUT")" "$SANDBOX"
  in_browser finishedTask "$OUT" "$HOSTILE"

  echo ' ' >>.git/okstra/tasks/plans/plan/carry/stage-2.json
  expect 0 git okstra view plans/plan
  assert_contains "$ERR" 'warning: the carry of stage 2 was altered'
  grep -q 'the carry of stage 2 was altered' "$OUT"
}

test_a_dropped_stage_a_fix_of_the_task_and_the_history_show() {
  crew_with_plan '' 1 2 3
  git okstra run
  commit_file other theirs
  git okstra update
  script <<<'implement() { echo fixed >>1.txt; }'
  git okstra fix "$HOSTILE"
  git okstra stage drop 3
  in_browser laterRounds "$(git okstra view)" "$HOSTILE"
}

test_proof_and_review_comments_stand_at_their_lines() {
  hire_crew
  write_calculator
  seq 40 >notes.txt
  plan_text $'approved: true\nproof: guard\nreview_mode: end-loaded' \
    '1;;calc.sh,tests/,notes.txt;sh tests/all.sh' >plan.md
  commit_and_approve
  enter start 1
  break_add_and_its_test
  add_vacuous_double
  sed -i 's/^2$/two/' notes.txt
  stage_done -m Multiply --accept-tests 'add multiplies now'
  leave
  printf '%s\n' 'Nothing else stands out.' '' "- \`calc.sh:2\` multiplies: $HOSTILE" \
    '- /a/checkout/notes.txt:30 is far away' '- README.md:1 is untouched' '- double_cases.sh#L2 is vacuous' \
    '' '### Naming, calc.sh line 5' '' 'Call it twice.' '' '- It is shorter.' >"$SANDBOX/remark"
  script <<'END'
is_first() { [[ $1 == B && ! -e $SANDBOX/fixed ]]; }
implement() { touch "$SANDBOX/fixed"; sed -i '1i # Sums.' calc.sh; }
verdict() { is_first "$1" && echo NEEDS_FIX || echo PASS; }
review() {
  if is_first "$1"; then
    blocks "$1" | sed "/^- point/ { r $SANDBOX/remark
      d }"
  elif [[ $1 == B ]]; then
    blocks "$1" | sed 's/^- point.*/- calc.sh:1 is a good comment\n- notes.txt:2 is still a word/'
  else
    blocks "$1"
  fi
}
END
  git config okstra.role.spec-reviewer.worker crew
  git config okstra.role.code-reviewer.worker crew
  expect 0 git okstra run
  in_browser notesAtLines "$(git okstra view)" "$HOSTILE"
}

test_a_run_can_be_watched_and_its_results_proof_stands_in_the_diff_of_the_whole() {
  hire_crew
  write_calculator
  plan_text $'approved: true\nproof: report' '1;;calc.sh,tests/;sh tests/all.sh' '2;;2.txt' >plan.md
  commit_and_approve
  (enter start 1 && add_vacuous_double && stage_done -m Double)
  start_watch
  # The worker goes on only once the page has its edit.
  script <<'END'
implement() {
  echo under-way >2.txt
  timeout 60 sh -c "until grep -q +under-way '$(<"$SANDBOX/path")'; do sleep 0.1; done"
  cp "$(<"$SANDBOX/path")" "$SANDBOX/midway.html"
}
END
  expect 0 git okstra run
  assert_lacks "$ERR" warning
  end_watch
  in_browser wholeResult "$(git okstra view)" "$SANDBOX/midway.html"
}

test_every_kind_of_file_reads_sensibly_and_stays_text() {
  hire_crew
  seq 30 >old.txt
  write gone.txt bye
  write script.sh true
  write link target
  write words.txt 'one two three' '' last
  git config diff.suppressBlankEmpty true
  plan_text 'approved: true' '1;;**' >plan.md
  commit_and_approve
  enter start 1
  git mv old.txt 'new name.txt'
  rm gone.txt
  chmod +x script.sh
  ln -sf words.txt link
  printf 'one 2 three\n\nlast' >words.txt
  printf '\0\1' >image.bin
  touch empty
  printf 'a\r\nb\r\n' >dos.txt
  printf 'caf\351 \\351\n\033[31mred\ra\342\200\256b\342\200\213\n' >$'odd\n"\351<b>.txt'
  printf '%s\n' "$HOSTILE" '<!--<script>' 'diff --git a/x b/x' '{{DATA}}' >page.html
  printf '%05000d\n' 0 >long.txt
  seq 400000 >huge.txt
  leave
  local before
  before=$(footprint)
  expect 0 git okstra view -o "$SANDBOX/page.html"
  assert_equal "$(footprint)" "$before"
  in_browser oddFiles "$OUT" "$HOSTILE"
}

test_a_watched_page_follows_the_edits_and_keeps_the_readers_place_in_ten_thousand_lines() {
  local worktree
  crew_with_plan '' 1 2
  expect 2 git okstra view --watch -o -
  assert_contains "$ERR" "'--watch' needs a file"
  worktree=$(git okstra stage start 1)
  git okstra stage start 2
  seq -f 'line %g' 10000 >"$worktree/1.txt"
  start_watch -o "$SANDBOX/page.html"
  in_browser watchedPage "$(<"$SANDBOX/path")" "$worktree"
  end_watch
}

test_two_hundred_stages_fit_a_phone_and_a_desk() {
  local id stages=(1)
  for id in {2..200}; do
    stages+=("$id:$(((id + 1) / 3))")
  done
  crew_with_plan '' "${stages[@]}"
  (cd "$(git okstra stage start 1)" && write 1.txt one && git okstra stage 'done' -m One)
  git okstra stage start 2
  in_browser manyStages "$(git okstra view -o "$SANDBOX/pages/many.html")"
}

test_a_report_sorts_its_candidates_by_rank_even_outside_a_repository() {
  TITLE=$HOSTILE awk '{ sub(/Stream the export/, ENVIRON["TITLE"]); sub(/high \| S/, "medium | S") } 1' \
    "$EXAMPLES/report/final-report.md" >report.md
  expect 0 git okstra view report.md
  assert_equal "$OUT" "$PWD/report.html"
  in_browser candidates "$OUT" "$HOSTILE"
}

test_exported_answers_let_the_next_phase_start() {
  local name command brief=.okstra/briefs/health/scan-orders.md
  orders_repository
  mkdir -p "${brief%/*}"
  sed '/^## Open Questions/{n;s/.*/- intent-check: web, or API?\n- intent-check: by when?/}' \
    "$EXAMPLES/brief.md" >"$brief"
  for name in claude codex gemini; do
    git config "okstra.worker.$name.command" "bash $SOURCE_DIR/tests/scenarios/lib/analyst.sh"
  done
  expect 0 git okstra run --task-type requirements-discovery --task-brief "$brief"

  command=$(in_browser answers "$(git okstra view)" $'API만 | glob:**/a <!--\nC-002: not this' answers.md)
  expect 0 sh -c "$command"
  expect 3 git okstra run --task-type implementation-planning --task-brief "$brief"
  assert_contains "$ERR" 'C-002: intent-check: by when?'
  assert_lacks "$ERR" C-001
  write answers.md '**C-002:** soon'
  expect 0 git okstra run --task-type implementation-planning --task-brief "$brief" \
    --clarification-response answers.md
  assert_equal "$(jq -r '[.answers[].answer] | join("; ")' "$SANDBOX/seen/analyse-codex.json")" \
    'API만 | glob:**/a <!-- C-002: not this; soon'
}

test_it_replaces_its_own_pages_and_nothing_else() {
  local name
  cp "$EXAMPLES/report/final-report.md" report.md
  write mine.html '<!doctype html>'
  ln -s nowhere link.html
  mkdir folder
  for name in mine.html link.html folder report.md; do
    expect 1 git okstra view report.md -o "$name"
    assert_contains "$ERR" 'is not a page that'
  done
  assert_equal "$(<mine.html)" '<!doctype html>'
  cmp report.md "$EXAMPLES/report/final-report.md"
  expect 0 git okstra view report.md
  sed -i 's/Stream the export/Page the export/' report.md
  expect 0 git okstra view report.md
  grep -q 'Page the export' report.html
  expect 0 git okstra view report.md -o -
  diff <(grep -v '"made"' <<<"$OUT") <(grep -v '"made"' report.html)
  [[ $OUT == *'Page the export'* && ! -e - ]]
}

test_references_to_one_long_link_do_not_swell_the_page() {
  cp "$EXAMPLES/report/final-report.md" report.md
  printf '\n[a]: %020000d\n\n' 0 >>report.md
  printf '[a] %.0s' {1..2000} >>report.md
  expect 0 git okstra view report.md
  (($(wc -c <report.html) < 400000))
}

test_it_says_what_cannot_be_viewed() {
  crew_with_plan '' 1
  expect 1 git okstra view README.md
  assert_contains "$ERR" "'README.md' is not a report"
  expect 2 git okstra view docs/missing.md
  assert_contains "$ERR" 'neither a report file nor a task'
  expect 2 git okstra view plans/other
  assert_contains "$ERR" "the tasks are 'plans/plan'"
}

run_tests
