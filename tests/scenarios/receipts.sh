#!/usr/bin/env bash
# Receipts, by-products, finishing a stage, and its carry.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/plans.sh
source "$(dirname "$0")/lib/plans.sh"

runs() {
  grep -c . ~/runs
}

test_a_receipt_survives_a_reworded_commit_and_nothing_else() {
  approve_gated_plan 'gate: receipt' '1;;a;echo >>~/runs run && grep -q good a'
  enter start
  write a bad
  expect 1 git okstra stage test
  git add a
  refused 1 'no receipt' git commit -m 'Failing'
  write a good
  git okstra stage test
  refused 1 'no receipt' git commit -m 'The index is not what was tested'
  git commit -q -a -m 'Tested'
  git commit -q --amend -m 'Reworded'
  chmod +x a
  refused 1 'no receipt' git commit -a -m 'Another mode'
  chmod -x a
  stage_done
  assert_equal "$(runs)" 2
}

test_a_run_that_changes_a_file_is_repeated_once() {
  approve_plan '1;;a;echo >>~/runs run && echo formatted >a' '2;;b;echo more >>b'
  enter start 1
  write a 'unformatted'
  expect 0 stage_done -m 'Work'
  assert_contains "$ERR" "'a' changed while the tests ran"
  assert_equal "$(runs) $(git show HEAD:a)" '2 formatted'
  enter start 2
  expect 1 git okstra stage test
  assert_contains "$ERR" "'b' changed during both runs"
  assert_equal "$(find "$STATE/receipts" -type f | wc -l)" 1
}

test_a_hook_that_comes_while_the_tests_run_may_still_rewrite_files() {
  write ~/hooks/pre-commit '#!/bin/sh' 'echo formatted >a && git add a'
  chmod +x ~/hooks/pre-commit
  approve_gated_plan '1;;a;echo >>~/runs run && git config core.hooksPath ~/hooks'
  enter start
  write a unformatted
  expect 0 stage_done -m Work
  assert_equal "$(runs) $(git show HEAD:a)$(git status --porcelain)" '2 formatted'
}

test_the_stash_that_a_merges_commit_brings_back_is_tested_and_committed() {
  approve_gated_plan '1;;a,b'
  git switch -q -c side
  commit_file a theirs
  git switch -q main
  enter start
  commit_file b first
  write b stashed
  git merge -q --autostash --no-commit side
  expect 0 stage_done -m Work
  assert_equal "$(git show HEAD:b)$(git status --porcelain)" stashed
}

test_an_edit_while_the_commit_is_signed_is_tested_and_committed() {
  ssh-keygen -q -t ed25519 -N '' -f ~/key
  approve_gated_plan '1;;a'
  enter start
  write ~/sign '#!/bin/sh' "echo later >'$PWD/a'" 'exec ssh-keygen "$@"'
  chmod +x ~/sign
  git config gpg.format ssh
  git config gpg.ssh.program ~/sign
  git config user.signingKey ~/key
  git config commit.gpgSign true
  write a first
  expect 0 stage_done -m Work
  assert_equal "$(git show HEAD:a)$(git status --porcelain)" later
}

test_a_file_that_is_ignored_while_the_tests_run_is_not_committed() {
  approve_gated_plan "1;;**;echo secret >>$SANDBOX/repo/.git/info/exclude"
  enter start
  write a work
  write secret mine
  expect 0 stage_done -m Work
  assert_equal "$(git show --name-only --format=)" a
}

test_an_edit_during_the_tests_earns_no_receipt() {
  local tester
  write ~/check.sh 'grep -q good a || exit' 'touch ~/checked' \
    'until [ -e ~/edited ]; do sleep 0.02; done'
  approve_plan '1;;a;sh ~/check.sh'
  enter start
  write a good
  git okstra stage test &
  tester=$!
  wait_for ~/checked
  write a evil
  touch ~/edited
  expect 1 wait "$tester"
  [[ ! -e $STATE/receipts ]]
}

test_by_products_are_left_out_and_other_untracked_files_are_refused() {
  approve_plan '1;;a;echo $$ >coverage.out'
  enter start
  write a work
  write helper.sh 'the tests might lean on this'
  refused 1 "may not change 'helper.sh'" git okstra stage test
  rm helper.sh
  expect 0 git okstra stage test
  assert_contains "$ERR" "warning: the plan's commands made 'coverage.out'"
  expect 0 git okstra stage test
  assert_lacks "$ERR" warning
  stage_done -m 'Work'
  assert_equal "$(git show --name-only --format=)" a
}

test_a_killed_run_leaves_by_products_but_later_files_are_not_among_them() {
  # shellcheck disable=SC2016 # The plan's shell expands it.
  write ~/check.sh '[ -e ~/once ] || { touch ~/once coverage.out; kill -9 $1; }'
  # shellcheck disable=SC2016
  approve_plan '1;;a;sh ~/check.sh $PPID'
  enter start
  write a work
  expect 137 stage_done -m 'Work'
  touch -t 209901010000 later.txt
  expect 1 stage_done -m 'Work'
  assert_contains "$ERR" "may not change 'later.txt',"
  rm later.txt
  stage_done -m 'Work'
}

test_done_wants_committed_passing_work_on_the_branch() {
  approve_plan '1;;a;grep -q good a'
  enter start
  refused 1 'changed nothing' stage_done
  write a bad
  refused 1 "uncommitted work: 'a'" stage_done
  refused 1 'the post command exited with 1' stage_done -m 'Bad'
  commit_file a bad
  refused 1 'the post command exited with 1' stage_done
  git switch -q --detach
  commit_file a good
  refused 1 'detached HEAD' stage_done
  git switch -q -C okstra/plans/plan/stage-1
  stage_done
  expect 0 stage_done
  write a 'good, and more'
  refused 1 'git okstra stage fix 1' stage_done -m 'More'
}

test_an_empty_stage_needs_a_reason() {
  approve_plan '1;;a'
  git okstra stage start 1
  stage_done 1 --allow-empty 'it was there already'
  assert_contains "$(git okstra log)" 'it was there already'
}

test_the_carry_reaches_the_dependents_and_their_pull_requests() {
  local carry head draft=$SANDBOX/repo/.okstra/tasks/plans/plan/pull-requests
  approve_plan '1;;a;test -s a' '2;1;b'
  carry=$STATE/carry/stage-1.json
  enter start
  write a work
  stage_done -m 'Work' --identifier TokenBucket --note 'It is not thread-safe'
  head=$(git rev-parse HEAD)
  assert_equal "$(jq -c '[.schema, .task, .stage, .title, .files, .carry_in]' "$carry")" \
    '[1,"plans/plan","1","Part 1",["a"],[]]'
  assert_equal "$(jq -r '.base, .head, .tree, .commits[]' "$carry")" \
    "$(git rev-parse main HEAD 'HEAD^{tree}' HEAD)"
  assert_equal "$(jq -c '.validation[] | [.command, .exit_code]' "$carry")" '["test -s a",0]'
  assert_equal "$(git rev-parse refs/okstra/heads/plans/plan/stage-1)" "$head"
  assert_lacks "$(<"$draft/stage-1.md")" 'Carry-In'

  enter start
  cmp "$carry" .okstra/context/carry/stage-1.json
  grep -q 'It is not thread-safe' .okstra/context/context.md
  write b work
  stage_done -m 'Work'
  assert_equal "$(head -n 1 "$draft/stage-2.md")" '# Stage 2: Part 2'
  assert_contains "$(sed -n '/^## Carry-In summary/,$p' "$draft/stage-2.md")" TokenBucket
  grep -q "${head:0:10}" "$draft/stage-2.md"
  stage_done 1 --note 'Too late'
  cmp "$carry" .okstra/context/carry/stage-1.json
}

test_an_altered_or_missing_carry_stops_the_dependents() {
  approve_plan '1;;a' '2;1;b' '3;1;c'
  complete_stage 1 a
  enter start 3
  commit_file c work
  echo >>"$STATE/carry/stage-1.json"
  refused 1 'the carry of stage 1 was altered' git okstra stage start 2
  refused 1 'the carry of stage 1 was altered' stage_done
  rm "$STATE/carry/stage-1.json"
  refused 1 'the carry of stage 1 is missing' git okstra stage start 2
  cp .okstra/context/carry/stage-1.json "$STATE/carry/"
  git okstra stage start 2
}

test_edits_inside_a_submodule_earn_no_receipt() {
  git config --global protocol.file.allow always
  new_repository 'a library'
  new_repository repo
  git submodule -q add --name library "$SANDBOX/a library" 'a library'
  approve_plan '1;;a;grep -q mended a\ library/README.md'
  enter start
  write a 'work'
  echo mended >>'a library/README.md'
  expect 1 git okstra stage 'done' -m 'Work'
  assert_contains "$ERR" "uncommitted edits in the submodule 'a library'"
  git config submodule.library.ignore dirty
  git okstra stage 'done' -m 'Work'
}

run_tests
