#!/usr/bin/env bash
# shellcheck disable=SC2016  # Backticks and dollars here are text.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/briefs.sh
source "$(dirname "$0")/lib/briefs.sh"

test_a_request_is_kept_word_for_word_whatever_it_holds() {
  orders_repository
  local request=$'Fix it\n\n## Context\n```sh\nrm "$x" {{TASK}}\n<!-- 장바구니'
  expect 0 git okstra brief --task shop/fix --ticket 'https://t.example/1#a: b' \
    --context $'# Not a heading\n<!--' "$request"
  assert_equal "$OUT" "$PWD/.okstra/briefs/shop/fix.md"
  assert_contains "$(<"$OUT")" "$request"
  assert_contains "$ERR" 'next: git okstra run --task-type requirements-discovery --task-brief .okstra/briefs/shop/fix.md'
  expect 0 git okstra validate
}

test_a_request_comes_from_a_file_or_standard_input_and_names_its_task() {
  orders_repository
  printf 'Add a --json flag\r\n' >../request.txt
  expect 0 git okstra brief --source ../request.txt --json
  assert_equal "$(jq -r .task <<<"$OUT")" requests/add-a-json-flag
  expect 0 git okstra brief --source - --task-group api <<<'Limit the rate'
  assert_contains "$(<.okstra/briefs/api/limit-the-rate.md)" $'```text\nLimit the rate\n```'
}

test_a_brief_is_never_replaced_by_another() {
  orders_repository
  git okstra brief --task a/b 'One thing'
  expect 0 git okstra brief --task a/b 'One thing'
  expect 1 git okstra brief --task a/b 'Another thing'
  assert_contains "$(<.okstra/briefs/a/b.md)" 'One thing'
}

test_a_scan_takes_its_paths_from_where_the_user_stands() {
  orders_repository
  cd app
  expect 0 git okstra brief --task health/scan --scan-scope orders/,app/auth \
    --out-of-scope orders/legacy --priority-lenses security,dx
  assert_contains "$ERR" '--task-type improvement-discovery'
  assert_contains "$(<"$OUT")" 'scan-scope: [app/orders'
  assert_contains "$(<"$OUT")" $'out-of-scope: [app/orders/legacy]\ncandidate-cap: 8'
  expect 0 git okstra render-bundle --task-type improvement-discovery --task health/scan
}

test_without_a_terminal_what_is_wrong_or_missing_is_refused_at_once() {
  orders_repository
  expect 2 unattended git okstra brief
  assert_contains "$ERR" 'needs a request'
  expect 2 unattended git okstra brief --scan-scope app
  assert_contains "$ERR" 'needs --priority-lenses'
  expect 2 unattended git okstra brief 'A request' --scan-scope app --priority-lenses dx
  expect 1 unattended git okstra brief --scan-scope app --priority-lenses secuirty
  assert_contains "$ERR" "did you mean 'security'"
  expect 1 unattended git okstra brief --scan-scope orders --priority-lenses dx
  assert_contains "$ERR" "the nearest is 'app/orders/'"
  expect 1 unattended git okstra brief --scan-scope app --priority-lenses dx --candidate-cap 13
  assert_contains "$ERR" '1 to 12'
  [[ ! -e .okstra ]]
}

test_yes_takes_each_recommended_correction_and_says_so() {
  orders_repository
  expect 0 git okstra brief --yes --scan-scope app/ordrs --out-of-scope README.md \
    --priority-lenses perf,security,dx,readability,architecture --candidate-cap 13
  assert_contains "$ERR" "'perf' is not a lens"
  assert_contains "$(<"$OUT")" 'priority-lenses: [performance, security, dx, readability]
scan-scope: [app/orders/]
out-of-scope: []
candidate-cap: 12'
}

test_yes_makes_no_wild_guess() {
  orders_repository
  expect 1 git okstra brief --yes --scan-scope zzzzqq --priority-lenses dx
  assert_contains "$ERR" "'zzzzqq' is not a committed path"
  assert_lacks "$ERR" nearest
  expect 1 git okstra brief --yes --scan-scope app --priority-lenses banana
  assert_contains "$ERR" "'banana' is not one of performance"
  assert_lacks "$ERR" 'did you mean'
  [[ ! -e .okstra ]]
}

test_the_interview_sharpens_a_scan() {
  orders_repository
  expect 0 on_terminal 'a scan for improvements' code '[codebase]' '' \
    'paths to scan' 'the orders stuff' 'to leave out' app/auth 'Which matter most' secrity \
    'How many' '' 'Why scan' 'An audit is due' 'come of it' '' 'must stay' '' \
    'GROUP/ID' health/audit '[app/orders/]' '' 'not inside the scan scope' '' '[security]' '' \
    'why does security matter' 'it takes card numbers' -- git okstra brief
  local brief
  brief=$(<.okstra/briefs/health/audit.md)
  assert_contains "$brief" $'scan-scope: [app/orders/]\nout-of-scope: []'
  assert_contains "$brief" 'security — it takes card numbers'
  assert_contains "$brief" 'An audit is due'
}

test_the_interview_asks_a_request_no_more_than_six_follow_ups() {
  orders_repository
  expect 0 on_terminal 'Is this a request' '' 'The request' 'See x/list.py x/a.py x/b.py x/c.py' \
    ticket SHOP-7 GROUP/ID shop/slow 'it is done' 'Under a second' newcomer '' 'must stay' '' \
    "'x/list.py'" '' "'x/a.py'" none "'x/b.py'" none -- git okstra brief
  assert_lacks "$OUT" "'x/c.py'"
  assert_contains "$(<.okstra/briefs/shop/slow.md)" '`x/list.py` means `app/orders/list.py`'
  assert_contains "$(<.okstra/briefs/shop/slow.md)" 'ticket-id: SHOP-7'
}

test_an_interview_that_is_left_writes_nothing() {
  orders_repository
  expect 1 on_terminal 'Is this a request' '' 'The request' ^D -- git okstra brief
  [[ ! -e .okstra ]]
}

test_a_candidate_becomes_a_brief_of_its_own() {
  orders_repository
  local run=.okstra/tasks/health/scan-orders/runs/improvement-discovery/001
  mkdir -p "$run" .okstra/briefs/health
  cp -r "$EXAMPLES/report/." "$run"
  cp "$EXAMPLES/brief.md" .okstra/briefs/health/scan-orders.md
  expect 2 git okstra brief --from "$run/final-report.md" --candidate I-009
  assert_contains "$ERR" "'I-001', 'I-002'"
  expect 0 git okstra brief --from "$run/final-report.md" --candidate I-002
  assert_equal "$OUT" "$PWD/.okstra/briefs/health/imp-I-002.md"
  assert_contains "$ERR" '--task-type error-analysis'
  for part in 'parent-id: scan-orders' 'depth: 1' 'Evidence: app/auth/login.py:57' 'schema stays'; do
    assert_contains "$(<"$OUT")" "$part"
  done
  expect 0 git okstra validate
}

run_tests
