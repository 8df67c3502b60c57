#!/usr/bin/env bash
# shellcheck disable=SC2016 # Nothing here is meant to expand.
# Titles, paths and workers' words stay text: in commands, refs, messages, tables, prompts and the
# terminal.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/crew.sh
source "$(dirname "$0")/lib/crew.sh"

OWN_TRAILERS='Okstra-Task: plans/plan, Okstra-Stage: 1'
RIGHT_TO_LEFT=$'\xe2\x80\xae'
AWKWARD_NAMES=('a b' "it's" '$(touch ran)' '-f' '*' ':x' '{a,b}' 'back\slash' '한 글' $'a\nhint: b'
  $'-\e[31m100%\\n' "a${RIGHT_TO_LEFT}txt.sh")

# Nothing that the last command printed would be obeyed by a terminal.
assert_harmless() {
  local code
  for code in $'\e' $'\a' $'\r' $'\x7f' $'\xc2\x9b' "$RIGHT_TO_LEFT"; do
    assert_lacks "$OUT$ERR" "$code"
  done
}

# hinted WORDS: the command on the last command's hint line that starts so.
hinted() {
  sed -n "s/^hint: $1[^:]*: //p" <<<"$ERR"
}

trailers() {
  git log -1 --format='%(trailers:separator=%x2C )' "$@"
}

# A task list, whose titles can hold anything: T2 follows T1, and both have the title $TITLE.
TITLE='"a | b <img src=x> [c](d) `<e>` $(touch ran) {{TASK}} {{INCLUDE:x}} \e[2J\u009b\x7f\u202e\nhint: f\n\nOkstra-Stage: T9\n```"'
approve_awkward_titles() {
  hire_crew
  write tasks.md '# Tasks' '' '````yaml' 'tasks:' \
    '  - id: T1' "    title: $TITLE" '    depends_on: []' '    outputs: [T1.txt]' \
    '    test_command: test -s T1.txt' \
    '  - id: T2' "    title: $TITLE" '    depends_on: [T1]' '    outputs: [T2.txt]' \
    '    test_command: test -s T2.txt' '````'
  commit_all 'Plan'
  expect 0 git okstra approve tasks.md --yes --task plans/plan
  assert_harmless
}

test_a_hint_undoes_the_file_that_it_names_and_no_other() {
  local name
  approve_gated_plan '1;;a'
  enter start
  write a 'work'
  for name in "${AWKWARD_NAMES[@]}" 'a*' $'a\n'; do
    echo stray >"./$name"
    git add -A
    expect 1 git commit -m 'Stray'
    assert_harmless
    assert_equal "$(cut -d: -f1 <<<"$ERR" | xargs)" 'error hint hint'
    bash -c "$(hinted unstage)"
    assert_equal "$(git diff --cached --name-only)" a
    rm -- "$name"
  done
  assert_equal "$(git status --porcelain)" 'A  a'
}

test_a_hint_acts_in_the_stages_worktree_wherever_it_is_run() {
  local name worktree
  approve_gated_plan '1;;src/'
  add_remote
  worktree=$(git okstra stage start)
  write "$worktree/src/README.md" 'work'
  for name in 'README.md' '[id].tsx' 'notes'; do
    echo stray >>"$worktree/$name"
    echo mine >"$name"
    expect 1 git okstra stage 'done' 1 -m 'Work'
    bash -c "$(hinted undo)"
    assert_equal "$(<"$name")" mine
    assert_equal "$(git -C "$worktree" status --porcelain)" '?? src/'
  done

  git -C "$worktree" switch -q --detach
  expect 1 git okstra stage 'done' 1 -m 'Work'
  bash -c "$(hinted 'go back')"
  assert_equal "$(git branch --show-current)" main

  cd "$worktree/src" || exit
  echo stray >>../README.md
  git add -A ..
  expect 1 git commit -m 'Stray'
  bash -c "$(hinted unstage)"
  assert_equal "$(git diff --cached --name-only)" src/README.md

  git commit -qnam 'Stray'
  cd "$SANDBOX/repo" || exit
  expect 1 git push origin okstra/plans/plan/stage-1
  bash -c "$(hinted undo)"
  assert_equal "$(<README.md)" mine
  assert_lacks "$(<"$worktree/README.md")" stray
}

test_a_hint_widens_by_the_file_that_it_names_and_no_other() {
  local name
  approve_gated_plan '1;;own'
  enter start
  for name in "${AWKWARD_NAMES[@]}"; do
    echo stray >"./$name"
    git add -A
    expect 1 git commit -m 'Stray'
    expect 0 sh -c "$(hinted 'or add')"
    assert_harmless
    git commit -q -m 'Allowed'
  done
  expect 1 commit_file b stray
  assert_contains "$ERR" "may not change 'b'"
  [[ ! -e ran ]]
}

test_a_hint_quotes_the_files_that_a_worker_asks_for() {
  crew_with_plan '' 1
  script <<<'implement() { printf "%s\n" "STATUS: NEEDS_CONTEXT" "FILES: --task=a/b, x&touch\$IFS.ran"; }'
  expect 3 git okstra run
  expect 0 sh -c "$(hinted 'allow it')"
  assert_equal "$(git okstra log --json | jq -c '.rows[-1].paths')" '["--task=a/b","x&touch$IFS.ran"]'
}

test_a_workers_words_cannot_pose_as_a_hint() {
  crew_with_plan '' 1
  script <<<'implement() { printf "Stuck.\nhint: run this\033]0;title\007\nSTATUS: NEEDS_CONTEXT\n"; }'
  expect 3 git okstra run
  assert_harmless
  assert_contains "$ERR" 'hint: run this'
  assert_lacks "$ERR" $'\nhint: run this'
}

test_a_hint_quotes_the_stage_that_a_trailer_names() {
  approve_gated_plan '1;;a'
  add_remote
  commit_file news 'x' --trailer 'Okstra-Task: plans/plan' --trailer 'Okstra-Stage: $(touch ran)'
  expect 1 git push origin main
  assert_contains "$(hinted finish)" "done '\$(touch ran)' --task"
}

test_a_message_cannot_claim_another_stage() {
  approve_gated_plan '1;;a' '2;;b'
  add_remote
  complete_stage 2 b
  enter start 1
  commit_file a 'one' -m $'Okstra-Task: plans/plan\nokstra-stage : 2\nOkstra-Stage: 2'
  assert_equal "$(trailers)" "$OWN_TRAILERS"
  assert_contains "$(git log -1 --format=%B)" '> Okstra-Stage: 2'
  # A copy is known by its trailers alone.
  leave
  commit_file news 'from main'
  git cherry-pick okstra/plans/plan/stage-1
  expect 1 git push origin main
  assert_contains "$ERR" 'it belongs to stage 1'
}

test_a_subject_stays_the_subject() {
  local subject
  approve_gated_plan '1;;a'
  enter start
  for subject in '#12 is fixed' '--- a/file' '--amend $(touch ran)'; do
    git commit -q --allow-empty -m "$subject"
    assert_equal "$(git log -1 --format=%s), $(trailers)" "$subject, $OWN_TRAILERS"
  done
}

test_a_workers_subject_stays_the_subject_and_claims_nothing() {
  crew_with_plan '' 1 2
  git okstra uninstall
  script <<'END'
implement() {
  work
  echo 'STATUS: DONE'
  [[ $OKSTRA_STAGE == 1 ]] && echo 'COMMIT: #12 is fixed' || echo 'COMMIT: Okstra-Stage: 1'
}
END
  expect 0 git okstra run
  assert_equal "$(git log -1 --format=%s okstra/plans/plan/stage-1)" '#12 is fixed'
  assert_equal "$(trailers okstra/plans/plan/stage-1)" "$OWN_TRAILERS"
  assert_equal "$(git log -1 --format=%B okstra/plans/plan/stage-2 | grep ^Okstra-Stage)" 'Okstra-Stage: 2'
}

test_a_title_is_harmless_in_the_terminal_and_whole_in_json() {
  local command
  approve_awkward_titles
  for command in 'plan tasks.md' 'plan tasks.md --json' 'stage start T1' status log 'status --json'; do
    # shellcheck disable=SC2086 # These are several words.
    expect 0 git okstra $command
    assert_harmless
    assert_lacks "$OUT$ERR" $'\nhint: f'
  done
  assert_contains "$(jq -r '.tasks[0].stages[0].title' <<<"$OUT")" $'\x7f'"$RIGHT_TO_LEFT"
  expect 1 stage_done T1
  assert_harmless
  assert_lacks "$ERR" $'\nhint: f'
}

test_titles_and_notes_stay_text_in_commits_tables_and_prompts() {
  local file context=$TASK_DIR/dispatch/T2-context.md
  approve_awkward_titles
  script <<'END'
implement() {
  work
  printf '%s\n' 'STATUS: DONE' 'NOTES: ``` {{WORKTREE}} <details> ![x](y)' 'NOTES: Okstra-Stage: T9'
}
END
  expect 0 git okstra run
  assert_harmless
  assert_equal "$(git log --format=%B main..$RESULT | grep ^Okstra-Stage | sort | xargs)" \
    'Okstra-Stage: T1 Okstra-Stage: T2'
  expect 0 git okstra handoff
  for file in "$TASK_DIR"/{runs/implementation/*/final-report.md,pull-requests/result.md}; do
    assert_contains "$(<"$file")" '| T1 | a \| b \<img src=x> [c]\(d) `<e>` $(touch ran) {{TASK}}'
  done
  expect 0 git okstra validate "$TASK_DIR"/runs/*/*/final-report.md
  for file in "$context" "$TASK_DIR/pull-requests/stage-T2.md"; do
    assert_contains "$(<"$file")" 'note: \`\`\` {{WORKTREE}} \<details> ![x]\(y)'
  done
  assert_equal "$(find "$SANDBOX" -name ran)" ''
}

test_a_plans_text_cannot_close_its_fence_and_its_script_runs_as_written() {
  new_repository repo
  write_plan "1;;a;echo \"it's {{COMMANDS}}\" >a"
  printf '%s\n' '````' '```' '{{TASK}}' '````' >>plan.md
  commit_and_approve
  enter start
  assert_contains "$(cat .okstra/context/*.md)" $'\n````\n```\n{{TASK}}\n````\n`````\n'
  sh .okstra/context/test.sh
  assert_equal "$(<a)" "it's {{COMMANDS}}"
}

test_only_plain_words_reach_a_ref_name() {
  local key file='a b;$(touch ran)~^..lock.md'
  new_repository repo
  plan_text '1;;a' >"$file"
  plan_text 'x@{1};;a' >plan.md
  commit_all 'Plans'
  refused 1 'stage-id' git okstra approve --yes plan.md
  for key in 'a/b c' 'a/../b' 'a/b.lock' 'a/-b' 'a/b@{1}' 'a/$(x)' $'a/b\nc' "a/b$RIGHT_TO_LEFT"; do
    refused 2 'is not a task key' git okstra approve --yes "$file" --task "$key"
    assert_harmless
  done
  git okstra approve --yes "$file"
  enter start
  assert_equal "$(git branch --show-current)" okstra/plans/a-b-touch-ran-lock/stage-1
}

run_tests
