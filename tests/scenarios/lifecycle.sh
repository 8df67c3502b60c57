#!/usr/bin/env bash
# The whole way to a pull request: phase by phase from a scan, and with `do` alone.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/crew.sh
source "$(dirname "$0")/lib/crew.sh"
# shellcheck source=lib/briefs.sh
source "$(dirname "$0")/lib/briefs.sh"
# shellcheck source=lib/forge.sh
source "$(dirname "$0")/lib/forge.sh"

REQUEST='Say hello'
KEY=do/say-hello
PLAN=.okstra/tasks/$KEY/runs/implementation-planning/001/final-report.md

# project_with WORKER...: each plays every role, and carries out the plan that it drafts.
project_with() {
  local worker lib=$SOURCE_DIR/tests/scenarios/lib
  orders_repository
  git okstra init >/dev/null 2>&1
  commit_all 'Adopt okstra'
  add_forge
  write "$SANDBOX/worker" "[ -z \"\${OKSTRA_STEP:-}\" ] || exec bash '$lib/analyst.sh'" \
    "exec bash '$lib/crew_worker.sh'"
  for worker; do
    git config "okstra.worker.$worker.command" "sh '$SANDBOX/worker'"
  done
  script <<<'work() { echo Hello >>greeting.txt; }'
  touch "$SANDBOX/calls"
}

# follow TASK WORD...: runs the command that `status` gives, with these words after it.
follow() {
  local command
  command=$(git okstra status --json --task "$1" | jq -r '.tasks[0].next')
  expect 0 unattended sh -c "$command ${*:2}"
}

# Runs `do`, which a worker is to kill by the id in $SANDBOX/pid.
killed_do() {
  expect 137 sh -c "echo \$\$ >'$SANDBOX/pid'; exec git-okstra do '$REQUEST' --yes --thorough"
}

ask_in_the_plan() {
  write "$SANDBOX/answers/plan" \
    '{"clarifications": [{"statement": "In which language?", "recommended": "English",' \
    '"blocking": true}], "stages": []}'
}

assert_greeting_is_published() {
  local branch=handoff/$1/result
  assert_equal "$(remote_refs)" "$branch main"
  assert_equal "$(git diff --name-only "$(remote_tip main)" "$(remote_tip "$branch")")" greeting.txt
  assert_equal "$(git -C "$SANDBOX/remote.git" show "$branch:greeting.txt")" Hello
  assert_equal "$(requests 'map([.title, .headRefName, .baseRefName] | join(", ")) | join(";")')" \
    "Add a greeting, $branch, main"
  assert_real_gh_takes_the_calls
  assert_equal "$(standing "$1")" 'release-handoff handed-off: null'
}

test_a_request_from_a_subfolder_tells_the_planner_where_it_was_made() {
  project_with claude
  (cd app/orders && expect 3 git okstra 'do' "$REQUEST" --task a/b)
  assert_contains "$(<.okstra/briefs/a/b.md)" "made in the folder \`app/orders\`"
}

test_a_scans_candidate_becomes_a_pull_request_one_phase_at_a_time() {
  local task=health/imp-I-001
  project_with claude codex gemini
  expect 0 git okstra brief --task health/scan --scan-scope app/orders --priority-lenses dx --yes
  expect 0 git okstra run --task-type improvement-discovery --task-brief "$OUT" --yes
  assert_contains "$(standing health/scan)" 'improvement-discovery candidates-ready: git okstra brief'
  follow health/scan
  assert_contains "$(<"$OUT")" 'It does not say.'
  expect 0 git okstra run --task-type implementation-planning --task-brief "$OUT"
  assert_contains "$(standing $task)" "ready-for-approval: git okstra run --task $task --approved-plan"
  assert_equal "$(calls '^implementer')" 0

  expect 1 git okstra handoff --task $task --publish
  follow $task --yes
  assert_equal "$(calls '^implementer') $(calls '^spec-reviewer') $(calls '^code-reviewer')" '1 1 1'
  expect 0 git okstra run --task-type final-verification --task $task
  assert_equal "$(standing $task)" "final-verification accepted: git okstra handoff --task $task"

  expect 0 git okstra run --task-type release-handoff --task $task --directive Hurry
  assert_contains "$ERR" '--directive has no effect on release-handoff'
  assert_equal "$(remote_refs)" main
  follow $task
  assert_greeting_is_published $task
  commit_all 'Keep the briefs and the reports'
  assert_equal "$(git ls-files | grep -c final-report.md)" 6
  assert_equal "$(git grep -hoE '^## [0-9]\. ' '*/final-report.md' | sort | uniq -c | awk '{print $1}' | xargs)" \
    '6 6 6 6 6 6'
  expect 0 git okstra validate
  assert_lacks "$OUT$ERR" '[unread]'
}

test_do_goes_the_whole_way_with_the_one_worker_that_there_is() {
  project_with mine
  expect 0 unattended git okstra 'do' "$REQUEST" --yes --publish
  assert_equal "$OUT" https://forge.example/team/project/pull/1
  assert_contains "$(<.okstra/briefs/$KEY.md)" "$REQUEST"
  assert_equal "$(calls '^spec-reviewer') $(calls '^code-reviewer')" '1 1'
  assert_greeting_is_published $KEY

  local before
  before=$(cat "$SANDBOX/calls" "$SANDBOX/forge/requests")
  expect 0 unattended git okstra 'do' "$REQUEST" --publish
  assert_equal "$(cat "$SANDBOX/calls" "$SANDBOX/forge/requests")" "$before"
  commit_all 'Keep the brief and the reports'
}

test_a_run_and_status_both_name_the_route_that_was_found() {
  local next='git okstra run --task-type error-analysis --task shop/slow'
  project_with claude
  write "$SANDBOX/answers/analyse" '{"findings": [{"id": "F-1", "title": "bugfix",' \
    '"evidence": ["app/orders/list.py:1"], "next_phase": "error-analysis"}]}'
  git okstra brief --task shop/slow 'The list is slow'
  expect 0 git okstra run --task-type requirements-discovery --task shop/slow
  assert_contains "$ERR" "next: $next"
  assert_equal "$(standing shop/slow)" "requirements-discovery routed: $next"
}

test_do_gives_the_request_and_the_language_to_implementers_and_reviewers() {
  project_with claude
  cat >>"$SANDBOX/script" <<'SCRIPT'
keep() { cat "$(git rev-parse --show-toplevel)"/.okstra/context/*.md >"$SANDBOX/$OKSTRA_ROLE.read"; }
implement() { keep && work; }
review() { keep && blocks "$1"; }
SCRIPT
  expect 0 git okstra 'do' '인사말 추가' --language ko --yes
  assert_contains "$(<"$SANDBOX/implementer.read")" '본문은 한국어로 쓴다'
  for role in implementer spec-reviewer code-reviewer; do
    assert_contains "$(<"$SANDBOX/$role.read")" '인사말 추가'
  done
  assert_contains "$(<"$SANDBOX/prompt-code-reviewer-T1-1")" "the language with the code \`ko\`"
}

test_without_a_terminal_do_stops_for_the_approval_and_takes_the_plan_as_edited() {
  project_with codex
  expect 3 unattended git okstra 'do' "$REQUEST"
  assert_contains "$ERR" 'test -s greeting.txt'
  assert_contains "$ERR" 'repeat this with --yes'
  assert_equal "$(calls '^implementer')" 0
  sed 's/test -s greeting.txt/grep Hello greeting.txt/' $PLAN >"$SANDBOX/edited"
  cp "$SANDBOX/edited" $PLAN
  cd app
  expect 0 unattended git okstra 'do' "$REQUEST" --yes --json
  assert_equal "$(calls '^plan ')" 1
  assert_contains "$(<"$(jq -r '.pull_requests[0].draft' <<<"$OUT")")" 'grep Hello greeting.txt'
  assert_equal "$(remote_refs) $(<"$SANDBOX/forge/calls")" 'main '
}

test_on_a_terminal_do_asks_once_and_no_means_no() {
  project_with claude
  expect 1 on_terminal 'What is to be done?' "$REQUEST" 'Approve?' n -- git okstra 'do'
  assert_equal "$(calls '^implementer')" 0
  expect 0 on_terminal 'Approve?' y -- git okstra 'do' "$REQUEST"
  assert_contains "$OUT" 'pull-requests/result.md'
  expect 0 on_terminal -- git okstra 'do' "$REQUEST" --publish
  assert_greeting_is_published $KEY
}

test_the_plannings_questions_stop_do_until_they_are_answered() {
  project_with claude
  ask_in_the_plan
  expect 3 unattended git okstra 'do' "$REQUEST" --yes
  expect 3 unattended git okstra 'do' "$REQUEST" --yes
  assert_contains "$ERR" 'C-001: In which language?'
  assert_equal "$(calls '^plan ') $(calls '^implementer')" '1 0'
  assert_contains "$(git okstra status)" 'open C-001, blocks approval: In which language?'
  rm "$SANDBOX/answers/plan"
  write "$SANDBOX/reply" 'C-001: Korean'
  expect 0 unattended git okstra 'do' "$REQUEST" --yes --clarification-response "$SANDBOX/reply"
  assert_contains "$(cat "$SANDBOX"/seen/plan-claude.*)" Korean
}

test_on_a_terminal_the_plannings_questions_are_asked() {
  project_with claude
  ask_in_the_plan
  expect 3 on_terminal 'Answer them now?' n -- git okstra 'do' "$REQUEST"
  rm "$SANDBOX/answers/plan"
  expect 0 on_terminal 'Answer them now?' y 'Your answer' Korean 'Approve?' y -- \
    git okstra 'do' "$REQUEST"
  assert_contains "$(cat "$SANDBOX"/seen/plan-claude.*)" Korean
}

test_do_publishes_nothing_that_fails_its_review_and_resumes_when_told_to() {
  project_with claude
  echo 'verdict() { echo NEEDS_FIX; }' >>"$SANDBOX/script"
  expect 3 unattended git okstra 'do' "$REQUEST" --yes --publish
  assert_contains "$OUT" HARD-GATE
  assert_equal "$(remote_refs) $(<"$SANDBOX/forge/calls")" 'main '
  script <<<'work() { echo Hello >greeting.txt; }'
  expect 0 unattended git okstra 'do' "$REQUEST" --publish --retry
  assert_equal "$(calls '^plan ')" 1
  assert_greeting_is_published $KEY
}

test_do_resumes_after_a_kill_in_the_planning_and_in_the_review() {
  project_with claude
  local kill_okstra="kill -9 \$(cat '$SANDBOX/pid')"
  write "$SANDBOX/answers/write" '#!/bin/sh' "$kill_okstra"
  chmod +x "$SANDBOX/answers/write"
  killed_do
  assert_equal "$(standing $KEY)" \
    "implementation-planning null: git okstra run --task-type implementation-planning --task $KEY"
  rm "$SANDBOX/answers/write"
  echo "review() { $kill_okstra; }" >>"$SANDBOX/script"
  killed_do
  script </dev/null
  expect 0 unattended git okstra 'do' "$REQUEST" --publish
  assert_equal "$(calls '^analyse ') $(calls '^plan ') $(calls '^implementer')" '1 1 1'
  assert_greeting_is_published $KEY
}

test_do_refuses_before_it_writes_and_takes_over_no_other_task() {
  project_with
  expect 2 unattended git okstra 'do'
  assert_contains "$ERR" 'there is no request'
  expect 2 unattended git okstra 'do' "$REQUEST"
  assert_contains "$ERR" 'no worker for the implementer'
  assert_equal "$(git status --porcelain)" ''
  git config okstra.worker.mine.command "sh '$SANDBOX/worker'"
  expect 2 git okstra 'do' "$REQUEST" --pr-template-path missing.md
  expect 2 git okstra 'do' "$REQUEST" --language fr
  expect 2 git okstra 'do' "$REQUEST" --remote nowhere
  assert_equal "$(git status --porcelain)" ''
  assert_equal "$(calls)" 0

  expect 3 git okstra 'do' "$REQUEST"
  expect 1 git okstra 'do' 'Say goodbye' --task $KEY --yes
  assert_contains "$ERR" 'already holds another brief'
  expect 0 git okstra 'do' "$REQUEST" --yes
  git merge -q okstra/$KEY/result
  expect 0 git okstra clean --task $KEY
  expect 1 git okstra 'do' "$REQUEST" --yes
  assert_contains "$ERR" 'is finished'
  small_plan '' 1 >plan.md
  commit_and_approve
  expect 1 git okstra 'do' "$REQUEST" --task plans/plan --yes
  assert_contains "$ERR" 'belongs to another plan'
}

test_do_in_another_clone_of_a_team_takes_up_the_shared_plan() {
  project_with solo
  git config okstra.remote origin
  expect 0 git okstra 'do' "$REQUEST" --yes
  local before
  before=$(calls)
  git clone -q "$SANDBOX/remote.git" "$SANDBOX/bob" -c okstra.remote=origin \
    -c "okstra.worker.solo.command=sh '$SANDBOX/worker'"
  cd "$SANDBOX/bob"
  expect 3 git okstra 'do' "$REQUEST"
  assert_contains "$ERR" 'test -s greeting.txt'
  expect 0 git okstra 'do' "$REQUEST" --yes
  assert_equal "$(calls) $(git show "okstra/$KEY/result:greeting.txt")" "$before Hello"
}

run_tests
