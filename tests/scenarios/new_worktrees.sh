#!/usr/bin/env bash
# What a new worktree needs of its repository: filters' keys, post-checkout, submodules' commits.
# shellcheck disable=SC2016 # The workers, hooks and checks are scripts.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/crew.sh
source "$(dirname "$0")/lib/crew.sh"

# checkout_hook FOLDER LINE...
checkout_hook() {
  write "$1/post-checkout" '#!/bin/sh' "${@:2}"
  chmod +x "$1/post-checkout"
}

test_git_crypt_works_in_every_worktree_and_keeps_its_key() {
  command -v git-crypt >/dev/null || skip 'git-crypt is not installed'
  hire_crew
  git-crypt init
  write .gitattributes '*.txt filter=git-crypt diff=git-crypt'
  write secret.txt plain
  approve_plan '1;;1.txt;grep -q plain secret.txt'
  expect 0 git okstra run
  git cat-file blob "$RESULT:1.txt" | grep -qa GITCRYPT
  expect 0 git okstra clean
  assert_lacks "$(git worktree list)" stage-1
  [[ -s .git/git-crypt/keys/default ]]
}

test_any_filter_finds_its_state_even_after_a_move() {
  local filter='test -s "$(git rev-parse --git-dir)/my.key" && tr a-z n-za-m'
  new_repository repo
  write .git/my.key key
  git config filter.mine.clean "$filter"
  git config filter.mine.smudge "$filter"
  git config filter.mine.required true
  write .gitattributes 'a filter=mine'
  approve_plan '1;;a'
  write "$(git okstra stage start 1)/a" plain
  mv "$SANDBOX/repo" "$SANDBOX/moved"
  cd "$SANDBOX/moved" || exit
  expect 0 git okstra stage 'done' 1 -m 'Add a'
  assert_equal "$(git show okstra/plans/plan/stage-1:a)" cynva
}

test_post_checkout_prepares_each_worktree_and_changes_no_tree() {
  hire_crew
  write .gitignore local.conf .my-hooks
  git config core.hooksPath .my-hooks
  checkout_hook .my-hooks 'echo "$* ${GIT_DIR-}" >local.conf' 'echo spoiled >README.md' 'touch stray'
  git okstra init
  approve_plan '1;;1.txt;test -s local.conf && grep -q project README.md'
  script <<<'implement() { cp local.conf "$SANDBOX/given.conf"; work; }'
  expect 0 git okstra run
  assert_contains "$ERR" "the post-checkout hook changed 'README.md'"
  assert_equal "$(git diff --name-only main "$RESULT")" 1.txt
  git worktree add -q --detach "$SANDBOX/by-git"
  assert_equal "$(cut -d' ' -f1-3 "$SANDBOX/given.conf")" \
    "$(cut -d' ' -f1-3 "$SANDBOX/by-git/local.conf")"
}

test_a_failing_post_checkout_uses_no_attempt() {
  crew_with_plan '' 1
  checkout_hook .git/hooks 'test -e ~/mended || { echo no tool; exit 1; }'
  expect 2 git okstra run
  assert_contains "$ERR" 'the post-checkout hook exited with 1'
  assert_contains "$ERR" 'no tool'
  touch ~/mended
  expect 0 git okstra run
  assert_equal "$(calls implementer)" 1
}

test_a_commit_in_a_submodule_reaches_every_checkout_and_has_to_be_pushed() {
  git config --global protocol.file.allow always
  new_repository inner
  new_repository library
  git submodule -q add "$SANDBOX/inner" inner
  commit_all 'Add inner'
  new_repository repo
  git submodule -q add "$SANDBOX/library" 'a library'
  git submodule -q update --init --recursive
  approve_plan "1;;a library;test -s 'a library/inner/new'" "2;1;b;test -s 'a library/inner/new'"
  enter start 1
  (cd 'a library/inner' && commit_file new mine && cd .. && git commit -qam 'Update inner')
  expect 0 stage_done -m 'Update the library'
  assert_contains "$ERR" "the submodule 'a library' is at a commit that its remote may lack"
  leave
  rm -rf "$(git okstra stage path 1)"
  complete_stage 2 b
  expect 0 git okstra clean
  expect 0 git okstra integrate
  expect 0 git okstra verify
  expect 0 git okstra handoff
  assert_contains "$ERR" 'until you push it'
  git merge -q "$RESULT"
  git submodule -q update --recursive
  assert_equal "$(<'a library/inner/new')" mine
  git -C 'a library' push -q origin HEAD:refs/heads/topic
  expect 0 git okstra handoff
  assert_lacks "$ERR" 'until you push it'
}

test_a_start_that_failed_does_not_pin_the_stage_to_its_place() {
  new_repository repo
  write .gitattributes 'README.md filter=broken'
  approve_plan '1;;a'
  touch ~/.okstra
  expect 2 git okstra stage start 1
  assert_contains "$ERR" okstra.worktreeRoot
  git config okstra.worktreeRoot "$SANDBOX/second"
  expect 2 git -c filter.broken.smudge=false -c filter.broken.required okstra stage start 1
  git config okstra.worktreeRoot "$SANDBOX/third"
  assert_contains "$(git okstra stage start 1)" "$SANDBOX/third/"
  assert_lacks "$(git worktree list)" "$SANDBOX/second/"
  git okstra stage release 1
  git config okstra.worktreeRoot "$SANDBOX/fourth"
  assert_contains "$(git okstra stage start 1)" "$SANDBOX/third/"
}

run_tests
