#!/usr/bin/env bash
# init, uninstall and doctor, beside the hooks of other tools.
# shellcheck disable=SC2016 # the hooks' own text is in single quotes
# shellcheck source=tests/scenarios/lib/harness.sh
. "$(dirname "$0")/lib/harness.sh"
# shellcheck source=tests/scenarios/lib/hooks.sh
. "$(dirname "$0")/lib/hooks.sh"
# shellcheck source=tests/scenarios/lib/crew.sh
. "$(dirname "$0")/lib/crew.sh"

husky_layout() {
  hook .husky/_/pre-commit '. "$(dirname "$0")/h"'
  cp .husky/_/pre-commit .husky/_/post-commit
  write .husky/_/h 'script=$(dirname "$(dirname "$0")")/${0##*/}' \
    '[ ! -f "$script" ] || sh -e "$script" "$@"'
  write .husky/_/.gitignore '*'
  write .husky/pre-commit 'echo "husky in $PWD" >>"$SANDBOX/calls"'
  commit_all 'Add husky'
  git config core.hooksPath .husky/_
}

test_init_works_on_an_unborn_head_and_can_be_repeated() {
  git init -q "it's 한글"
  cd "it's 한글" || exit
  expect 1 git okstra doctor
  assert_contains "$OUT" 'not installed'
  expect 0 git okstra init --json
  assert_equal "$(jq -r '.created[0]' <<<"$OUT")" .okstra/project.json
  assert_equal "$(jq -r .projectId .okstra/project.json)" "it's 한글"
  before=$(installation)
  expect 0 git okstra init --json
  assert_equal "$(jq -c '.created + .notes' <<<"$OUT") $(installation)" "[] $before"
  expect 0 git okstra doctor --json
  assert_equal "$(jq -r '.worktrees[0].hooks["pre-push"][0]' <<<"$OUT")" "$OKSTRA_BINARY"
  assert_gated
  expect 0 commit
  assert_equal "$OUT$ERR" ''
}

test_existing_hooks_keep_their_name_arguments_input_and_neighbours() {
  new_repository repo
  git init -q --bare ../remote
  recorder .git/hooks/pre-push
  recorder scripts/message
  ln -s ../../scripts/message .git/hooks/commit-msg
  hook .git/hooks/pre-commit 'for part in "$0".d/*; do "$part"; done'
  before=$(installation)
  git okstra init
  recorder .git/hooks/pre-commit.d/added-later
  git worktree add -q ../linked
  (cd ../linked && commit)
  assert_called $'added-later \ncommit-msg '
  git push -q ../remote main
  assert_called "pre-push ../remote ../remote"$'\n'"refs/heads/main $(git rev-parse HEAD) refs/heads/main 000"
  rm -r .git/hooks/pre-commit.d
  git okstra uninstall
  assert_equal "$(installation)" "$before"
}

test_the_gate_sees_what_the_other_hook_staged_and_either_can_refuse() {
  new_repository repo
  hook .git/hooks/pre-commit '[ ! -e veto ] && git add .okstra'
  git okstra init
  write_invalid_brief
  expect 1 commit
  assert_contains "$ERR" bad.md
  git rm -qrf .okstra/briefs
  commit
  touch veto
  expect 1 commit
}

test_the_push_gate_gets_the_input_that_another_hook_consumed() {
  new_repository repo
  git init -q --bare ../remote
  write_invalid_brief
  commit_all Bad
  recorder .git/hooks/pre-push
  git okstra init
  expect 1 git push ../remote main
  assert_contains "$ERR" bad.md
}

test_a_global_hooks_path_is_not_written_and_still_runs() {
  new_repository repo
  recorder "$HOME/scanner/pre-commit"
  recorder "$HOME/scanner/reference-transaction"
  # shellcheck disable=SC2088 # git expands it
  git config --global core.hooksPath '~/scanner'
  before="$(installation) $(tar -c -C "$HOME" . | cksum)"
  git okstra init
  commit
  grep -qx 'reference-transaction committed' "$SANDBOX/calls"
  assert_called pre-commit
  assert_gated
  git worktree add -q ../linked
  (cd ../linked && assert_gated && assert_called pre-commit)
  git okstra uninstall
  assert_equal "$(installation) $(tar -c -C "$HOME" . | cksum)" "$before"
}

test_hooks_added_to_a_hooks_path_later_run_or_are_named() {
  new_repository repo
  git config --global core.hooksPath "$HOME/scanner"
  git okstra init
  recorder "$HOME/scanner/post-commit"
  recorder "$HOME/scanner/post-index-change"
  commit
  assert_called post-commit
  expect 0 git okstra doctor
  assert_contains "$OUT" "post-index-change' does not run"
}

test_husky_runs_in_every_worktree_and_its_reinstall_changes_nothing() {
  new_repository repo
  husky_layout
  before=$(installation)
  git okstra init
  assert_equal "$(git status --porcelain)" '?? .okstra/'
  git config core.hooksPath .husky/_
  git worktree add -q ../linked
  for folder in linked repo; do
    cd "$SANDBOX/$folder" || exit
    assert_gated
    assert_called "husky in $PWD"
  done
  expect 0 git okstra doctor
  assert_contains "$OUT" "$PWD/.husky/_/pre-commit, then $OKSTRA_BINARY"
  git okstra uninstall
  assert_equal "$(installation)" "$before"
}

test_a_hooks_path_set_after_init_is_noticed_and_repaired() {
  new_repository repo
  git okstra init
  husky_layout
  expect 1 git okstra doctor
  assert_contains "$OUT" 'core.hooksPath sends git to'
  git okstra init
  assert_gated
  assert_called husky
  git config --unset core.hooksPath
  git okstra init
  expect 1 git config core.hooksPath
  assert_gated
}

test_one_worktrees_own_hooks_path_is_noticed_and_repaired() {
  new_repository repo
  git okstra init
  git worktree add -q ../linked
  git config extensions.worktreeConfig true
  git -C ../linked config --worktree core.hooksPath "$SANDBOX/own"
  recorder "$SANDBOX/own/pre-commit"
  expect 1 git okstra doctor --json
  assert_equal "$(jq -c '[.worktrees[].trouble == null]' <<<"$OUT")" '[true,false]'
  git okstra init
  assert_gated
  cd ../linked || exit
  assert_gated
  assert_called pre-commit
}

test_a_tracked_folder_linked_as_the_hooks_folder_is_left_alone() {
  new_repository repo
  recorder tools/pre-commit
  commit_all 'Add hooks'
  rm -r .git/hooks
  ln -s ../tools .git/hooks
  git okstra init
  assert_equal "$(git status --porcelain)" '?? .okstra/'
  assert_gated
  assert_called pre-commit
}

test_a_tool_that_takes_the_place_of_a_shim_is_noticed_and_chained() {
  new_repository repo
  recorder .git/hooks/pre-commit
  git okstra init
  mv .git/hooks/pre-commit .git/hooks/pre-commit.legacy
  hook .git/hooks/pre-commit '"$0.legacy" && echo tool >>"$SANDBOX/calls"'
  expect 1 git okstra doctor
  assert_contains "$OUT" 'was replaced'
  git okstra init
  assert_gated
  assert_equal "$(cat "$SANDBOX/calls")" $'pre-commit.legacy \ntool'
}

test_a_tool_that_installs_itself_again_is_not_made_to_call_itself() {
  new_repository repo
  hook .git/hooks/pre-commit '# File generated by pre-commit' '[ ! -e "$0.legacy" ]'
  before=$(installation)
  git okstra init
  mv .git/hooks/pre-commit .git/hooks/pre-commit.legacy
  cp .git/hooks.okstra/pre-commit .git/hooks/
  git okstra init
  commit
  git okstra uninstall
  assert_equal "$(installation)" "$before"
}

test_a_commit_during_which_the_shim_is_replaced_is_gated_and_so_is_the_next() {
  new_repository repo
  hook .git/hooks/pre-commit 'mv .git/hooks/pre-commit .git/hooks/pre-commit.old' 'cp "$0" .git/hooks/'
  git okstra init
  assert_gated
  assert_contains "$ERR" 'had replaced'
  assert_gated
}

test_a_commit_whose_gate_was_replaced_is_judged_all_the_same() {
  local name
  new_repository repo
  git okstra init
  for name in pre-commit commit-msg; do
    recorder ".git/hooks/$name"
  done
  assert_gated
  assert_called pre-commit
  expect 0 git okstra doctor
  recorder .git/hooks/pre-commit
  write_invalid_brief
  commit_all 'Not judged' --no-verify
  expect 0 git okstra doctor
}

test_the_commands_of_the_stage_loop_notice_a_gate_that_is_off() {
  local command
  crew_with_plan '' 1 2
  (enter start 1 && commit_file 1.txt 'work')
  for command in 'stage path 1' 'stage done 1' run; do
    hook .git/hooks/pre-push :
    expect 0 git okstra status
    assert_contains "$ERR" "pre-push' was replaced"
    # shellcheck disable=SC2086 # A command and its arguments.
    expect 0 git okstra $command
    assert_contains "$ERR" "had replaced okstra's 'pre-push' hook"
    expect 0 git okstra doctor
  done
  rm .git/hooks/pre-push
  for command in status 'stage done 1' run; do
    # shellcheck disable=SC2086
    expect 0 git okstra $command
    assert_contains "$ERR" "pre-push' is missing"
  done
  git okstra uninstall
  expect 0 git okstra status
  assert_equal "$ERR" ''
}

test_the_shims_of_an_earlier_release_still_serve() {
  local name before
  new_repository repo
  before=$(installation)
  for name in pre-commit pre-merge-commit prepare-commit-msg commit-msg pre-push; do
    sed "s/@HOOK@/$name/; s|@BINARY@|$OKSTRA_BINARY|; s/@MAIN@//" "$EXAMPLES/released/shim.sh" \
      >".git/hooks/$name"
    chmod +x ".git/hooks/$name"
  done
  expect 0 git okstra doctor
  assert_gated
  git okstra init
  git okstra uninstall
  assert_equal "$(installation)" "$before"
}

test_stage_worktrees_keep_their_hooks_when_a_repository_with_a_hooks_path_is_moved() {
  new_repository repo
  husky_layout
  git okstra init
  approve_plan '1;;a'
  git okstra stage start 1
  mv "$SANDBOX/repo" "$SANDBOX/moved"
  cd "$SANDBOX/moved" || exit
  expect 0 git okstra status
  assert_contains "$ERR" 'its linked worktrees run no hooks'
  enter path 1
  expect 1 commit_file stray 'no'
  assert_contains "$ERR" "may not change 'stray'"
  assert_called "husky in $PWD"
  expect 0 git okstra doctor
}

test_doctor_warns_of_lfs_objects_that_no_hook_uploads() {
  new_repository repo
  git okstra init
  mkdir -p .git/lfs/objects/ab
  expect 0 git okstra doctor
  assert_contains "$OUT" 'git lfs install'
  hook .git/hooks/pre-push 'git lfs pre-push "$@"'
  git okstra init
  expect 0 git okstra doctor
  assert_lacks "$OUT" 'git lfs install'
}

test_a_replaced_or_edited_hook_is_never_lost() {
  new_repository repo
  hook .git/hooks/pre-commit ': first'
  git okstra init
  hook .git/hooks/pre-commit ': second'
  echo ': appended' >>.git/hooks/pre-push
  git okstra init
  expect 0 git okstra uninstall
  assert_contains "$ERR" 'pre-commit.replaced-1'
  grep -q second .git/hooks/pre-commit
  grep -q first .git/hooks.okstra/pre-commit.replaced-1
  grep -q appended .git/hooks.okstra/pre-push.replaced-1
}

test_an_init_that_stopped_halfway_is_finished_or_undone() {
  new_repository repo
  recorder .git/hooks/pre-commit
  before=$(installation)
  for next in init uninstall; do
    mkdir .git/hooks.okstra
    cp -p .git/hooks/pre-commit .git/hooks.okstra/
    git okstra "$next"
    commit
    assert_called pre-commit
    git okstra uninstall
    assert_equal "$(installation)" "$before"
  done
}

test_a_path_may_look_like_a_placeholder_of_the_shim() {
  mkdir "$SANDBOX/@MAIN@"
  cp "$OKSTRA_BINARY" "$SANDBOX/@MAIN@/git-okstra"
  new_repository repo
  "$SANDBOX/@MAIN@/git-okstra" init
  assert_contains "$(<.git/hooks/pre-commit)" "okstra_binary='$SANDBOX/@MAIN@/git-okstra'"
}

test_the_gates_run_with_a_bare_path_and_in_a_moved_repository() {
  new_repository repo
  recorder tools/pre-commit
  git config core.hooksPath tools
  git okstra init
  mv "$SANDBOX/repo" "$SANDBOX/moved"
  cd "$SANDBOX/moved" || exit
  assert_gated
  assert_called pre-commit
  rm -r tools
  mkdir "$SANDBOX/bare"
  ln -s "$(command -v git)" "$SANDBOX/bare"
  assert_gated env PATH="$SANDBOX/bare"
}

test_a_moved_binary_is_found_on_path_or_the_commit_is_refused() {
  new_repository repo
  cp "$OKSTRA_BINARY" "$SANDBOX/it's here"
  "$SANDBOX/it's here" init
  rm "$SANDBOX/it's here"
  assert_gated
  mkdir "$SANDBOX/bare"
  ln -s "$(command -v git)" "$SANDBOX/bare"
  expect 1 env PATH="$SANDBOX/bare" git commit --allow-empty -m Change
  assert_contains "$ERR" 'git okstra init'
  expect 1 env PATH="$SANDBOX/bare" "$OKSTRA_BINARY" doctor
  assert_contains "$OUT" "cannot find '$SANDBOX/it's here'"
  expect 0 env PATH="$SANDBOX/bare" git commit --allow-empty --no-verify -m Change
}

run_tests
