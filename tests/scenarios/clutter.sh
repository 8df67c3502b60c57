#!/usr/bin/env bash
# What `git status` shows after a task. released_state.sh has the folders of the release.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/crew.sh
source "$(dirname "$0")/lib/crew.sh"
# shellcheck source=lib/briefs.sh
source "$(dirname "$0")/lib/briefs.sh"

test_a_task_leaves_its_brief_and_reports_and_these_are_valid_in_a_clone() {
  local worker lib=$SOURCE_DIR/tests/scenarios/lib
  orders_repository
  git okstra init
  commit_all 'Adopt okstra'
  write "$SANDBOX/worker" "[ -z \"\${OKSTRA_STEP:-}\" ] || exec bash '$lib/analyst.sh'" \
    "exec bash '$lib/crew_worker.sh'"
  for worker in claude codex; do
    git config "okstra.worker.$worker.command" "sh '$SANDBOX/worker'"
  done
  script <<<'work() { echo Hello >>greeting.txt; }'
  git okstra 'do' 'Say hello' --yes --workers claude,codex
  git okstra view
  git okstra view .okstra/tasks/do/say-hello/runs/implementation-planning/001/final-report.md
  expect 0 git ls-files --others --exclude-standard
  assert_equal "$(grep -v '/final-report.md$' <<<"$OUT")" .okstra/briefs/do/say-hello.md
  assert_contains "$OUT" implementation-planning/001/final-report.md

  commit_all 'Keep the reports'
  git clone -q . ../clone
  cd ../clone || exit
  expect 0 git okstra validate .okstra/tasks/do/say-hello/runs/*/*/final-report.md
}

test_init_renews_the_rules_that_okstra_wrote_and_keeps_the_users() {
  local rules=.okstra/tasks/plans/plan/.gitignore
  approve_plan '1;;a.txt'
  complete_stage 1 a.txt
  cp $rules ../newest
  {
    echo "# okstra writes this file. It hides what okstra can make again from the task's ledger."
    printf '/%s\n' .gitignore auto-state.md dispatch/ dispatch-log.md handoffs/implementing.md \
      instruction-set/ metrics.jsonl pull-requests/ reviews/ run-all.log session-progress.md \
      view.html task-manifest.json
  } >$rules
  git okstra init
  cmp $rules ../newest
  write $rules /view.html
  git okstra init
  assert_equal "$(<$rules)" /view.html
}

run_tests
