#!/usr/bin/env bash
# What a stage worktree holds, and what its commands see.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/plans.sh
source "$(dirname "$0")/lib/plans.sh"

test_a_worktree_gets_included_files_submodules_and_ports_of_its_own() {
  git config --global protocol.file.allow always
  new_repository library
  new_repository repo
  git submodule -q add "$SANDBOX/library" library
  write .gitignore .env cache
  write .worktreeinclude .env
  write .env 'KEY=1'
  write cache 'big'
  # shellcheck disable=SC2016 # The plan's shell expands them.
  approve_plan 'setup: env | grep ^OKSTRA_ >~/env-$OKSTRA_STAGE' '1;;a' '2;;b'
  git okstra stage start 1
  enter start 2
  [[ -s .env && -s library/README.md && ! -e cache ]]
  assert_equal "$(git status --porcelain)" ''
  grep -qx 'OKSTRA_TASK=plans/plan' ~/env-2
  grep -qx "OKSTRA_CONTEXT=$PWD/.okstra/context/context.md" ~/env-2
  cmp plan.md .okstra/context/plan/plan.md
  local first second
  first=$(sed -n 's/^OKSTRA_PORT=//p' ~/env-1)
  second=$(sed -n 's/^OKSTRA_PORT=//p' ~/env-2)
  ((first - second >= 10 || second - first >= 10))
}

test_commands_do_not_inherit_the_callers_repository() {
  local before linked
  # shellcheck disable=SC2016 # The plan's shell expands it.
  write ~/probe.sh 'cd "$(mktemp -d ~/scratch.XXXXXX)" && git init -q && git config probe.key 1' \
    'touch probe && git add probe && git commit -q -m Probe'
  approve_plan 'setup: sh -e ~/probe.sh' '1;;a;sh -e ~/probe.sh;sh -e ~/probe.sh'
  before=$(cat .git/config && git rev-parse HEAD && git ls-files --stage)
  GIT_DIR=$PWD/.git GIT_WORK_TREE=$PWD GIT_INDEX_FILE=$PWD/.git/index git okstra stage start 1
  enter path 1
  commit_file a 'work'
  linked=$(git rev-parse --absolute-git-dir)
  GIT_DIR=$linked GIT_INDEX_FILE=$linked/index git okstra stage test
  assert_equal "$(git log -1 --format=%s && git status --porcelain)" 'Write a'
  stage_done
  leave
  git okstra integrate
  GIT_DIR=$PWD/.git git okstra verify
  assert_equal "$(cat .git/config && git rev-parse HEAD && git ls-files --stage)" "$before"
  assert_equal "$(find ~/scratch.* -name .git | wc -l)" 5
}

test_a_command_has_a_time_limit_and_a_log() {
  approve_plan '1;;a;echo waiting && sleep 600'
  git config okstra.commandTimeout 1
  enter start
  expect 1 git okstra stage test
  assert_contains "$ERR" 'ran out of time'
  grep -qx waiting "$STATE/logs/stage-1.log"
}

test_a_deleted_worktree_is_made_again_even_if_its_setup_fails_once() {
  approve_plan 'setup: test ! -e ~/broken' '1;;a'
  enter start
  commit_file a 'work'
  leave
  rm -rf "$(git okstra stage path 1)"
  assert_contains "$(git okstra status)" 'its worktree is missing'
  refused 1 'git okstra stage start 1' stage_done 1
  touch ~/broken
  expect 1 git okstra stage start 1
  rm ~/broken
  enter start 1
  assert_equal "$(<a)" work
  stage_done
}

test_a_stage_goes_on_after_the_repository_is_moved() {
  approve_gated_plan '1;;a' '2;1;b'
  git okstra stage start 1
  mv "$SANDBOX/repo" "$SANDBOX/moved"
  cd "$SANDBOX/moved"
  assert_contains "$(git okstra status)" 'the repository has moved'
  enter path 1
  commit_file a 'work'
  expect 1 commit_file stray 'no'
  git rm -qf stray
  stage_done
  complete_stage 2 b
  git okstra integrate
  git okstra verify
  [[ ! -e $SANDBOX/repo ]]
}

test_a_copy_of_the_repository_leaves_the_originals_worktrees_alone() {
  approve_plan '1;;a' '2;;b'
  complete_stage 1 a
  git okstra stage start 2
  cp -R "$SANDBOX/repo" "$SANDBOX/copy"
  expect 1 git -C "$SANDBOX/copy" okstra stage path 2
  assert_contains "$ERR" 'is a copy'
  git -C "$SANDBOX/copy" okstra clean
  enter path 1
  assert_equal "$(git rev-parse --git-common-dir)" "$SANDBOX/repo/.git"
}

test_two_clones_do_not_collide_and_the_root_can_be_moved() {
  approve_plan '1;;a' '2;;b'
  git okstra stage start 1
  git clone -q . "$SANDBOX/other/repo"
  cd "$SANDBOX/other/repo"
  git okstra approve -y plan.md
  assert_contains "$(git okstra stage start 1)" "$HOME/.okstra/worktrees/repo-"
  git config okstra.worktreeRoot "$SANDBOX/elsewhere"
  assert_contains "$(git okstra stage start 2)" "$SANDBOX/elsewhere/"
}

test_an_environment_that_leads_into_another_checkout_is_named() {
  approve_plan '1;;a' '2;;b' '3;;c' '4;;d'
  expect 0 env VIRTUAL_ENV="$PWD/.venv" git okstra stage start
  assert_contains "$ERR" "warning: VIRTUAL_ENV leads to '$PWD/.venv'"
  assert_contains "$ERR" "--setup 'python3 -m venv"
  write ~/venv/lib/python3.12/site-packages/project.pth "$PWD/src"
  expect 0 env VIRTUAL_ENV="$HOME/venv" git okstra stage start
  assert_contains "$ERR" "warning: VIRTUAL_ENV leads to '$PWD/src'"
  expect 0 env PATH="$PWD/node_modules/.bin:$PATH" git okstra stage start
  assert_contains "$ERR" "warning: PATH leads to '$PWD/node_modules/.bin'"
  assert_contains "$ERR" '--setup'
  expect 0 env PATH="bin:$PWD-other/bin:$PATH" git okstra stage start
  assert_lacks "$ERR" 'leads to'
}

test_ignored_files_that_a_merge_replaces_are_set_aside() {
  local worktree
  new_repository
  write .gitignore '*.conf'
  approve_plan '1;;etc/' '2;;etc/'
  worktree=$(git okstra stage start 2)
  write "$worktree/etc/same.conf" 'a file'
  write "$worktree/etc/folder.conf/inner" 'in a folder'
  write "$worktree/etc/file.conf" 'where a folder comes'
  write "$worktree/etc/other.conf" 'in no way'
  git init -q "$worktree/etc/cloned.conf"
  write "$worktree/etc/cloned.conf/inner" 'in a repository'
  git okstra stage release 2
  (enter start 1 && write etc/cloned.conf/inner new && write etc/same.conf new && write etc/folder.conf new &&
    write etc/file.conf/inner new && git add -f etc && git okstra stage 'done' -m 'Track them')
  expect 0 git okstra stage start 2
  assert_contains "$ERR" 'a merge takes the place of ignored files'
  assert_equal "$(cat "$worktree"/etc/{same,other}.conf | xargs)" 'new in no way'
  cd .git/okstra/tasks/plans/plan/set-aside/stage-2-*/etc || exit
  assert_equal "$(cat same.conf folder.conf/inner file.conf | xargs)" \
    'a file in a folder where a folder comes'
  assert_equal "$(git -C cloned.conf status --porcelain)" '?? inner'
}

test_a_worktree_that_git_has_forgotten_says_how_to_go_on() {
  local worktree
  approve_plan '1;;a'
  worktree=$(git okstra stage start)
  rm -r .git/worktrees
  expect 1 git okstra stage path 1
  assert_contains "$ERR" 'git no longer knows the worktree'
  mv "$worktree" "$SANDBOX/away"
  assert_equal "$(git okstra stage start 1)" "$worktree"
}

run_tests
