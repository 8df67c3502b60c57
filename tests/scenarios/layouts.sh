#!/usr/bin/env bash
# shellcheck disable=SC1010 # 'done' is a subcommand.
# The whole stage loop and both gates, in each way that a repository can be laid out.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/crew.sh
source "$(dirname "$0")/lib/crew.sh"

# Fills the repository that we are in, and gives it a remote.
seed() {
  write lib/kept.txt kept
  small_plan '' 1 2 >plan.md
  commit_all 'Plan'
  git clone -q --bare . "$SANDBOX/remote.git"
  git -C "$SANDBOX/remote.git" config uploadpack.allowFilter true
  git remote add origin "file://$SANDBOX/remote.git"
  git fetch -q origin
}

# clone ARGUMENT...
clone() {
  new_repository upstream
  seed
  git clone -q "$@" "file://$SANDBOX/remote.git" "$SANDBOX/clone"
  cd "$SANDBOX/clone" || exit
}

go_through_the_loop() {
  local top=$PWD
  expect 0 git okstra init
  expect 0 git okstra approve plan.md --yes
  expect 0 git okstra stage start 1
  cd "$OUT" || exit
  assert_equal "$(git status --porcelain)" ''
  echo stray >>README.md
  expect 1 git commit -am 'Stray'
  assert_contains "$ERR" "may not change 'README.md'"
  git checkout -q README.md
  echo one >1.txt
  commit_all 'One'
  expect 1 git push origin HEAD:refs/heads/early
  assert_contains "$ERR" 'that stage is not done'
  expect 0 git okstra stage done
  cd "$top" || exit
  expect 0 git okstra stage start 2
  echo two >"$OUT/2.txt"
  expect 0 git okstra stage done 2 -m 'Two'
  expect 0 git okstra integrate
  expect 0 git okstra verify
  assert_equal "$(git diff --name-only HEAD $RESULT | xargs)" '1.txt 2.txt'
  expect 0 git push origin $RESULT:refs/heads/feature
  git merge -q $RESULT
  expect 0 git okstra clean
  assert_lacks "$OUT" kept
}

configured() {
  new_repository
  while (($# > 0)); do
    git config "$1" "$2"
    shift 2
  done
  seed
  go_through_the_loop
}

test_a_path_with_spaces_and_korean() {
  new_repository '내 프로젝트 a'
  seed
  go_through_the_loop
}

test_a_linked_worktree_of_a_bare_repository() {
  clone --bare
  git worktree add -q ../work main
  cd ../work || exit
  go_through_the_loop
}

test_a_shallow_clone() {
  clone --depth 1
  go_through_the_loop
}

test_a_partial_clone() {
  clone --filter=blob:none
  go_through_the_loop
}

test_a_sparse_checkout_with_a_sparse_index() {
  clone
  git sparse-checkout set --sparse-index docs
  go_through_the_loop
}

test_a_split_index() {
  configured core.splitIndex true
}

test_many_files_and_index_version_4() {
  configured feature.manyFiles true index.version 4
}

test_autocrlf() {
  configured core.autocrlf true core.safecrlf false
}

test_sha_256() {
  GIT_DEFAULT_HASH=sha256 configured
}

test_signed_commits() {
  ssh-keygen -q -t ed25519 -N '' -f "$SANDBOX/key"
  configured gpg.format ssh user.signingKey "$SANDBOX/key" commit.gpgSign true
  assert_equal "$(git rev-list HEAD~1.. | git cat-file --batch | grep -c '^gpgsig')" 2
}

test_a_submodule() {
  git config --global protocol.file.allow always
  new_repository module
  new_repository
  git submodule -q add "$SANDBOX/module" module
  seed
  go_through_the_loop
}

run_tests
