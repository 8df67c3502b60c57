#!/usr/bin/env bash
# shellcheck source=tests/scenarios/lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=tests/scenarios/lib/reports.sh
source "$(dirname "$0")/lib/reports.sh"

test_the_examples_are_valid_without_a_repository() {
  cp -R "$EXAMPLES/." .
  expect 0 git okstra validate brief.md plan.md tasks.md
  assert_equal "$OUT" valid
  expect 0 git okstra validate report/final-report.md --brief brief.md
  assert_equal "$OUT" 'valid, with 1 warning'
  assert_equal "$ERR" "report/final-report.md:27: warning: Lens: 'architecture' is not one of the priority lenses [candidate-lens]"
  install_example_report
  expect 0 git okstra validate "$REPORT"
}

test_each_broken_rule_is_named_with_its_line() {
  new_repository shop
  install_example_report
  expect 0 git okstra validate
  for_each_breakage git okstra validate "$REPORT"
}

test_every_gated_document_is_checked_from_any_folder() {
  new_repository shop
  install_example_report
  edit "$BRIEF" '13s/performance/perf/'
  write .specops/F1/tasks.md '# No tasks'
  write src/notes.md '# Not gated'
  cd src || exit
  expect 1 git okstra validate --json
  assert_equal "$(jq -c '[.schema, .ok, (.diagnostics[] | [.file, .line, .severity])]' <<<"$OUT")" \
    "[1,false,[\"../$BRIEF\",13,\"error\"],[\"../.specops/F1/tasks.md\",1,\"error\"]]"
  assert_contains "$OUT" "did you mean 'performance'?"
}

test_evidence_has_to_be_in_the_commit_that_was_analysed() {
  new_repository shop
  mkdir -p app/orders app/auth
  seq 31 | tee app/orders/{list,export}.py >app/auth/login.py
  commit_all 'Add the application'
  seq 99 >app/auth/login.py
  install_example_report
  write "$REPORT" --- "commit: $(git rev-parse HEAD)" --- "$(<"$REPORT")"
  expect 1 git okstra validate
  assert_contains "$ERR" "$REPORT:29: error: in commit"
  assert_contains "$ERR" "'app/auth/login.py' has 31 lines, and no line 57 [evidence-exists]"
  edit "$REPORT" 's/:57/:30/'
  expect 0 git okstra validate
  edit "$REPORT" '2s/.*/commit: 0123456789abcdef/'
  expect 0 git okstra validate
  assert_contains "$ERR" "$REPORT:2: warning: the commit '0123456789abcdef' is not in this clone"
}

test_a_wrong_call_says_what_is_wrong() {
  expect 2 git okstra validate
  assert_contains "$ERR" 'not in a git repository'
  expect 2 git okstra validate missing.md
  assert_contains "$ERR" missing.md
  expect 2 git okstra validate "$EXAMPLES/brief.md" --type breif
  assert_contains "$ERR" "did you mean 'brief'?"
  write notes.md '# Notes'
  expect 1 git okstra validate notes.md
  assert_contains "$ERR" 'notes.md:1: error: cannot tell the type'
}

run_tests
