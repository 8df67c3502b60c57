#!/usr/bin/env bash
# Workers that take over from one that its service refuses, and workers that fall silent.
# shellcheck disable=SC2016 # The workers are scripts.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/crew.sh
source "$(dirname "$0")/lib/crew.sh"

# dispatches ROLE
dispatches() {
  jq -rs --arg role "$1" 'map(select(.role == $role) | "\(.worker):\(.outcome):\(.attempt)") | join(" ")' \
    .git/okstra/tasks/plans/plan/consumers.jsonl
}

test_a_fallback_worker_finishes_the_edits_and_the_record_says_who_did_what() {
  crew_with_plan '' 1 2:1
  git config okstra.worker.first.command 'echo half >>1.txt; exit 75'
  git config okstra.worker.second.command 'exit 77'
  git config okstra.role.implementer.worker first
  git config okstra.role.implementer.model big
  git config okstra.role.implementer.fallback 'second, codex'
  git config --add okstra.role.implementer.fallback crew
  git config okstra.role.code-reviewer.fallback crew
  git config okstra.role.spec-reviewer.worker crew
  git config okstra.role.code-reviewer.worker second
  script <<<'implement() { cat .okstra/context/edits.md >>"$SANDBOX/told" || true; work; }'
  expect 0 git okstra run
  assert_contains "$ERR" "'codex' is not on PATH"
  assert_equal "$(git show "$RESULT:1.txt" | xargs)" 'half 1'
  assert_contains "$(<"$SANDBOX/told")" '`1.txt`'
  assert_contains "$(<"$SANDBOX/prompt-implementer-1-1")" edits.md
  assert_equal "$(dispatches implementer)" \
    'first:rate-limited:1 second:no-login:1 crew:answered:1 crew:answered:1'
  assert_equal "$(calls big)" 0
  assert_contains "$(<"$TASK_DIR/dispatch-log.md")" 'implementer crew took over from first'
  assert_equal "$(git okstra log --json | jq -r '.. | .reviewer? // empty' | xargs)" 'crew crew'
  expect 0 git okstra log
  assert_contains "$OUT" ', taking over from first'
  expect 0 git okstra review audit
  expect 0 git okstra doctor
  assert_contains "$OUT" 'first, model big, then second, codex, crew'
}

test_when_all_are_refused_the_run_names_each_cause_or_waits_for_the_first() {
  crew_with_plan '' 1
  git config okstra.worker.second.command 'exit 77'
  git config okstra.role.implementer.fallback second
  script <<<'implement() { (($(grep -c implementer "$SANDBOX/calls") > 2)) || exit 75; work; }'
  expect 3 git okstra run
  assert_contains "$ERR" "'crew' has hit a rate limit"
  assert_contains "$ERR" "'second' has no valid login"
  expect 0 git okstra run --wait 1m
  assert_equal "$(dispatches implementer | cut -d ' ' -f 3-)" \
    'crew:rate-limited:1 second:no-login:1 crew:answered:1'
}

test_a_fallback_that_names_no_worker_is_a_model_and_a_limit_says_so() {
  crew_with_plan '' 1
  git config okstra.role.implementer.fallback codx
  script <<<'implement() { exit 75; }'
  expect 3 git okstra run
  assert_contains "$ERR" "'codx' is taken for a model"
  git config okstra.role.implementer.fallback 'codex gemni opus'
  expect 2 git okstra run
  assert_contains "$ERR" "'gemni'"
}

test_a_silent_worker_is_tried_again_and_a_talking_one_is_left_alone() {
  crew_with_plan '' 1
  git config okstra.idleTimeout 2
  script <<'SCRIPT'
implement() {
  [[ -e 1.txt ]] || { echo half >1.txt; sleep 60; }
  for _ in {1..12}; do echo working >&2; sleep 0.2; done
  work
}
SCRIPT
  expect 0 git okstra run
  assert_contains "$ERR" 'was silent for'
  assert_equal "$(dispatches implementer)" 'crew:idle:1 crew:answered:1'
  assert_equal "$(git show "$RESULT:1.txt" | xargs)" 'half 1'
}

test_a_worker_that_stays_silent_uses_up_its_attempts() {
  crew_with_plan '' 1
  git config okstra.idleTimeout 1
  git config okstra.worker.crew.command 'sleep 60'
  expect 3 git okstra run
  assert_contains "$ERR" 'is not done after two attempts'
  assert_equal "$(dispatches implementer)" 'crew:idle:1 crew:idle:1 crew:idle:2 crew:idle:2'
}

run_tests
