#!/usr/bin/env bash
# `status --watch`, on a pseudo-terminal and in a pipe.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/crew.sh
source "$SOURCE_DIR/tests/scenarios/lib/crew.sh"

# watch_on ROWS COLUMNS [TEXT ACTION]...
watch_on() {
  python3 -B "$SOURCE_DIR/tests/scenarios/lib/watch.py" "$@" -- git-okstra status --watch
}

# widest TEXT: in columns, as the C library counts them.
widest() {
  wc -L <<<"$1"
}

test_it_redraws_aligned_columns_until_ctrl_c() {
  local line
  hire_crew
  small_plan '' 1 2:1 3:1 4:1 |
    sed "s/Part 2/로그인 고치기/; s/Part 3/$(printf '\u1112\u1161\u11ab\u1100\u1173\u11af')/; s/Part 4/🚀 배포/" >plan.md
  commit_and_approve
  expect 0 watch_on 24 100 ' ready ' 'git okstra stage start 1 2>&1' ' started ' '^C'
  assert_equal "$ERR" ''
  assert_equal "$(grep -c 'waits for' <<<"$OUT")" 3
  while IFS= read -r line; do
    assert_equal "$(widest "${line%%waits for*}.")" 30
  done < <(grep 'waits for' <<<"$OUT")

  expect 0 watch_on 24 100 '고치기' 24x20 '로그…' '^C'
  (($(widest "$OUT") <= 20))
}

test_a_short_terminal_keeps_the_stages_at_work() {
  crew_with_plan '' 1 2:1 3:1 4:1 5:1 6:1 7
  git okstra stage start 7
  expect 0 watch_on 8 100 'next:' '^C'
  assert_equal "$(awk '/^  / { printf "%s ", $1 }' <<<"$OUT")" '1 2 7 '
  assert_contains "$OUT" '4 lines left out'
}

test_a_pipe_gets_each_change_once_and_ends_the_watch_by_closing() {
  crew_with_plan '' 1
  {
    timeout 60 git okstra status --watch --json
    echo $? >"$SANDBOX/code"
  } | {
    head -n 1
    git okstra stage start 1 >/dev/null
    head -n 1
  } >"$SANDBOX/lines"
  assert_equal "$(<"$SANDBOX/code")" 0
  assert_equal "$(jq -r '.tasks[0].stages[0].state' "$SANDBOX/lines" | xargs)" 'ready started'

  git-okstra status --watch >"$SANDBOX/text" &
  await "grep -q next: '$SANDBOX/text'"
  touch .git/okstra/tasks/plans/plan/consumers.jsonl
  sleep 1
  kill $!
  wait $!
  assert_equal "$(<"$SANDBOX/text")" "$(git okstra status)"
}

run_tests
