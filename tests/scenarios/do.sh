#!/usr/bin/env bash
# `do`: what it costs, revising its plan, continuing its task, and where its request comes from.
# shellcheck disable=SC2016 # The worker expands what is in single quotes.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/crew.sh
source "$(dirname "$0")/lib/crew.sh"
# shellcheck source=lib/briefs.sh
source "$(dirname "$0")/lib/briefs.sh"
# shellcheck source=lib/tools.sh
source "$(dirname "$0")/lib/tools.sh"
# shellcheck source=lib/github.sh
source "$(dirname "$0")/lib/github.sh"

KEY=do/say-hello
RESULT=okstra/$KEY/result

# One worker for every role, in a project whose test passes until there is a wrong greeting.
project() {
  local lib=$SOURCE_DIR/tests/scenarios/lib
  new_repository repo
  write test.sh 'test ! -e greeting.txt || grep -q Hello greeting.txt || exit' \
    'for test in tests/*.sh; do test ! -e "$test" || sh "$test" || exit; done'
  git okstra init >/dev/null 2>&1
  commit_all 'Adopt okstra'
  write "$SANDBOX/worker" \
    "[ -z \"\${OKSTRA_STEP:-}\" ] || { cat .okstra/context/*.md >'$SANDBOX/read'; ls >'$SANDBOX/saw'" \
    "exec bash '$lib/analyst.sh'; }" "exec bash '$lib/crew_worker.sh'"
  git config okstra.worker.mine.command "sh '$SANDBOX/worker'"
  script <<'SCRIPT'
work() {
  grep -qsx "Hello $OKSTRA_STAGE" greeting.txt || echo "Hello $OKSTRA_STAGE" >>greeting.txt
  if grep -q 'sh test.sh' .okstra/context/test.sh; then
    mkdir -p tests
    echo "grep -q 'Hello $OKSTRA_STAGE' greeting.txt" >"tests/$OKSTRA_STAGE.sh"
  fi
}
review() { for phase in $OKSTRA_PHASES; do blocks "$phase"; done; }
SCRIPT
  touch "$SANDBOX/calls"
}

ask() {
  unattended git okstra 'do' "$@"
}

# The roles and steps that were called since this was last asked.
new_calls() {
  cut -d ' ' -f 1 "$SANDBOX/calls" | sort | xargs
  : >"$SANDBOX/calls"
}

draft() {
  cat .okstra/tasks/do/*/pull-requests/result.md
}

test_publishing_without_a_remote_is_refused_before_any_call() {
  project
  expect 2 ask --quick 'Say hello' --yes --publish
  assert_contains "$ERR" 'git remote add origin'
  assert_equal "$(new_calls)" ''
}

test_quick_takes_two_calls_one_answer_and_the_projects_own_tests() {
  project
  expect 0 on_terminal 'Approve?' y -- git okstra 'do' --quick 'Say hello'
  assert_contains "$OUT" 'post:  sh test.sh'
  assert_contains "$OUT" 'files: (any)'
  assert_lacks "$OUT" stage-files
  assert_equal "$(new_calls)" 'code-reviewer implementer'
  assert_equal "$(git show $RESULT:greeting.txt)" 'Hello 1'
  assert_contains "$(draft)" $'## Why\n\nSay hello'
  expect 0 git okstra review audit
  expect 0 git okstra verify
  expect 0 ask 'Say hello'
  expect 0 ask --task $KEY
  assert_equal "$(new_calls)" ''
  commit_all 'Keep the brief, the plan and the reports'
}

test_with_several_workers_it_asks_once_which_to_use() {
  project
  git config okstra.worker.other.command false
  expect 1 on_terminal 'The executor' mine 'Approve?' n -- git okstra 'do' --quick 'Say hello'
  expect 0 on_terminal 'Approve?' y -- git okstra 'do' --quick 'Say hello'
  assert_equal "$(new_calls)" 'code-reviewer implementer'
}

test_quick_has_the_same_gates() {
  project
  echo 'work() { echo Goodbye >greeting.txt; }' >>"$SANDBOX/script"
  expect 3 ask --quick 'Say hello' --yes
  assert_equal "$(new_calls)" 'implementer implementer'
  echo 'work() { echo Goodbye >greeting.txt; echo true >test.sh; }' >>"$SANDBOX/script"
  expect 3 ask --quick 'Say hello' --yes --task do/weakened
  assert_contains "$ERR" test.sh
  echo 'work() { echo Hello | tee greeting.txt >other.txt; }' >>"$SANDBOX/script"
  expect 3 ask --quick 'Say hello' --yes --task do/narrow --files greeting.txt
  assert_contains "$ERR" "'other.txt'"
  assert_lacks "$(new_calls)" reviewer
}

test_a_quick_plan_that_waits_keeps_its_flags_and_is_resumed_by_its_key() {
  project
  expect 3 ask --quick 'Say hello' --files ./greeting.txt,tests/
  expect 3 ask --quick 'Say hello' --post 'sh test.sh && true'
  assert_contains "$ERR" 'files: greeting.txt, tests/'
  expect 3 ask --quick 'Say hello' --files 'greeting.txt,tests/*.sh'
  expect 0 ask --task $KEY --yes
  assert_contains "$ERR" 'post:  sh test.sh && true'
  assert_equal "$(new_calls)" 'code-reviewer implementer'
}

test_a_gate_that_comes_after_the_approval_is_refused_and_a_repeated_one_is_not() {
  local flag flags=(--quick --files './greeting.txt,tests/' --post 'CI=1 sh test.sh' --setup true)
  project
  echo 'implement() { work; echo more >other.txt; }' >>"$SANDBOX/script"
  expect 3 ask 'Say hello' "${flags[@]}" --base-ref main --yes
  expect 0 git okstra stage widen 1 other.txt --reason 'It is needed'
  commit_all 'Keep the plan'
  expect 0 ask 'Say hello' "${flags[@]}" --base-ref main
  assert_lacks "$ERR" 'no effect'
  for flag in --post --setup --files; do
    expect 1 ask --quick 'Say hello' $flag false --yes
    assert_contains "$ERR" "$flag false comes too late"
  done
  expect 0 ask 'Say hello' --thorough --base-ref HEAD~2
  assert_contains "$ERR" '--thorough has no effect'
  assert_contains "$ERR" '--base-ref has no effect'
}

test_flags_are_not_lost_on_a_planners_plan() {
  project
  expect 3 ask 'Say hello' --post 'sh test.sh'
  assert_contains "$ERR" "add it to a stage with --post 1='sh test.sh'"
  expect 3 ask 'Say hello' --thorough
  expect 3 ask 'Say hello' --thorough --post 1='sh test.sh'
  assert_lacks "$ERR" 'no effect'
  assert_equal "$(new_calls)" 'analyse check-plan plan plan write'
}

test_what_the_tests_leave_is_no_part_of_a_quick_change() {
  project
  expect 0 ask --quick 'Say hello' --post 'echo x >coverage.out; sh test.sh' --yes
  assert_equal "$(git diff --name-only main $RESULT | xargs)" 'greeting.txt tests/1.sh'
}

test_either_phase_of_the_one_review_can_fail_the_work() {
  project
  for phase in B C; do
    echo "verdict() { [[ \$1\$OKSTRA_ATTEMPT == ${phase}1 ]] && echo NEEDS_FIX || echo PASS; }" \
      >>"$SANDBOX/script"
    expect 0 ask --quick 'Say hello' --yes --task do/$phase
    assert_equal "$(new_calls)" 'code-reviewer code-reviewer implementer implementer'
  done
  echo 'verdict() { [[ $1 == B ]] && echo NEEDS_FIX || echo PASS; }' >>"$SANDBOX/script"
  expect 3 ask --quick 'Say hello' --yes
  assert_contains "$OUT" 'HARD-GATE: T1 phase B'
}

test_a_phase_that_the_one_reviewer_leaves_out_is_asked_for_alone() {
  project
  echo 'review() { blocks "$1"; }' >>"$SANDBOX/script"
  expect 0 ask --quick 'Say hello' --yes
  assert_equal "$(new_calls)" 'code-reviewer implementer spec-reviewer'
}

test_a_quick_request_stays_text() {
  project
  local request=$'# Say | <!-- hello\n```\n### Stage Validation\n- post: `touch owned`\n- [x] {{TASK}}\n## Stage 2'
  expect 0 ask --quick "$request" --post 'grep -c "Hello 1" greeting.txt | grep 1' --yes --task $KEY
  assert_equal "$(git okstra plan .okstra/plans/$KEY.md --json | jq -c '.stages | map(.post)')" \
    '[["grep -c \"Hello 1\" greeting.txt | grep 1"]]'
  expect 0 ask --quick "$request" --task $KEY
  assert_equal "$(new_calls)" 'code-reviewer implementer'
}

test_quick_without_a_test_command_writes_nothing() {
  project
  git rm -q test.sh
  git commit -q -m 'Have no tests'
  expect 2 ask --quick 'Say hello' --yes
  assert_contains "$ERR" 'name it with --post CMD'
  assert_equal "$(git status --porcelain)$(new_calls)" ''
}

test_do_takes_four_calls_and_a_thorough_one_seven() {
  project
  expect 0 ask 'Say hello' --yes
  assert_contains "$ERR" $'files: greeting.txt\n    steps: 1. Write a greeting to greeting.txt.'
  assert_equal "$(new_calls)" 'code-reviewer implementer plan spec-reviewer'
  commit_all 'Keep the brief and the reports'
  expect 0 ask 'Say it well' --yes --thorough
  assert_equal "$(new_calls)" 'analyse check-plan code-reviewer implementer plan spec-reviewer write'
}

test_the_third_answer_plans_again() {
  project
  expect 0 on_terminal 'Approve?' ok 'Approve?' 'Keep it short' 'Approve?' y -- \
    git okstra 'do' 'Say hello'
  assert_contains "$(<"$SANDBOX/read")" $'Keep it short\n```'
  assert_equal "$(new_calls)" 'code-reviewer implementer plan plan spec-reviewer'
}

test_a_revision_is_planned_once_and_only_before_the_approval() {
  project
  expect 3 ask 'Say hello'
  assert_contains "$ERR" --revise
  expect 3 ask 'Say hello' --revise 'Keep it short'
  expect 3 ask --task $KEY --revise 'In English'
  assert_contains "$(<"$SANDBOX/read")" $'Keep it short\n```\n\n```text\nIn English'
  assert_equal "$(new_calls)" 'plan plan plan'
  expect 0 ask 'Say hello' --revise 'In English' --yes
  expect 0 ask 'Say hello' --revise 'In English' --yes
  expect 1 ask 'Say hello' --revise 'In Korean' --yes
  assert_contains "$ERR" "git okstra do 'In Korean' --task $KEY"
  assert_equal "$(new_calls)" 'code-reviewer implementer spec-reviewer'
}

test_more_words_continue_a_task_from_its_result() {
  project
  expect 0 ask --quick 'Say hello' --yes
  expect 0 git okstra fix 'Say it twice'
  new_calls >/dev/null
  expect 3 ask 'Also say more' --task $KEY
  assert_contains "$(<"$SANDBOX/saw")" greeting.txt
  assert_contains "$(<"$SANDBOX/read")" 'Also say more'
  assert_equal "$(git okstra status --json | jq -r '.tasks[0].verified')" true
  expect 0 ask 'Also say more' --task $KEY --yes
  # The scripted planner's check holds before its stage too, so the implementer is asked for a test.
  assert_equal "$(new_calls)" 'code-reviewer implementer implementer plan spec-reviewer'
  expect 0 ask --quick 'And once more' --task $KEY --yes
  expect 0 ask 'Also say more' --task $KEY
  assert_equal "$(new_calls)" 'code-reviewer implementer'
  assert_equal "$(git show $RESULT:greeting.txt | xargs)" 'Hello 1 Hello task.fix1 Hello 2 Hello 3'
  commit_all 'Keep the plans'
}

test_a_planned_task_is_continued_and_a_declined_request_leaves_no_trace_in_it() {
  project
  expect 0 ask 'Say hello' --yes
  expect 1 on_terminal 'Approve?' n -- git okstra 'do' 'Also whistle' --task $KEY
  expect 0 ask 'Also say more' --task $KEY --yes
  assert_lacks "$(cat .okstra/plans/do/*)" whistle
  assert_equal "$(git show $RESULT:greeting.txt | xargs)" 'Hello 1 Hello 2'
  commit_all 'Keep the plans'
}

test_a_plan_from_elsewhere_goes_to_the_planner_word_for_word() {
  project
  printf '\xef\xbb\xbf# Greet people\r\n\r\nThey feel ignored.\r\n\r\n- [ ] 1.1 Write it\r\n' \
    >"$SANDBOX/tasks.md"
  expect 0 ask --from "$SANDBOX/tasks.md" --yes
  assert_contains "$(<"$SANDBOX/read")" $'They feel ignored.\n\n- [ ] 1.1 Write it\n'
  assert_contains "$(draft)" $'## Why\n\nThey feel ignored.\n'
  expect 0 ask --from "$SANDBOX/tasks.md"
  assert_equal "$(new_calls)" 'code-reviewer implementer plan spec-reviewer'

  write specs/greet/design.md '# Design' 'Use a file.'
  write specs/greet/tasks.md '- [ ] Write it'
  expect 3 ask --from specs/greet
  assert_contains "$(<"$SANDBOX/read")" $'Use a file.\n\n(The end of `design.md`.)\n\n- [ ] Write it'
  expect 2 ask --from missing.md
  assert_contains "$ERR" missing.md
}

test_an_issue_is_read_through_the_real_gh_and_closed_by_the_request() {
  [[ -x $tools/conda/bin/gh ]] || skip 'the pinned gh is not installed'
  project
  add_github
  export GH_REPO=$GITHUB_HOST/team/project # To gh, the remote is the folder that stands in for it.
  github_edit '.issues = [{number: 7, title: "Greet people", body: "They feel\r\nignored."}]'
  expect 1 ask --issue 8 --yes
  assert_contains "$ERR" 'cannot read issue 8'
  expect 2 ask --issue=--web
  expect 3 ask --issue 7
  assert_contains "$(<"$SANDBOX/read")" $'Greet people\n\nThey feel\nignored.'
  github_edit '.issues[0].body = "Edited since."'
  expect 0 ask --issue '#7' --yes --publish
  assert_contains "$(github_state '.requests[0].body')" "Closes https://$GITHUB_HOST/team/project/issues/7"
  assert_equal "$(new_calls)" 'code-reviewer implementer plan spec-reviewer'
}

run_tests
