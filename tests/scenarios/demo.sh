#!/usr/bin/env bash
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"

test_the_demo_leaves_a_reviewed_and_verified_program() {
  mkdir tmp
  TMPDIR=$SANDBOX/tmp expect 0 git okstra demo
  assert_equal "$ERR" ''
  assert_contains "$OUT" 'shell scripts, not models'
  assert_contains "$OUT" "error: stage 1 'Read amounts' may not change 'expenses.csv'"
  assert_contains "$OUT" 'reads 0.29 as 28 cents'
  assert_contains "$OUT" '[verdict-token]'
  assert_contains "$OUT" 'VERIFY: PASS'
  assert_lacks "$OUT" 'warning:'
  cd tmp/okstra-demo-* || exit
  assert_contains "$OUT" "cd $PWD"

  assert_equal "$(git status --porcelain)" ''
  assert_equal "$(./spent expenses.csv | grep food | xargs)" 'food 157.80'
  expect 0 git okstra log --json
  assert_equal "$(jq -r '.rows[] | select(.stage == "2" or .stage == "3") | .status // empty' \
    <<<"$OUT" | xargs)" 'started started done done'
  assert_equal "$(jq -r '.rows[].verdicts[]? | select(.stage == "1" and .phase == "B") | .verdict' \
    <<<"$OUT" | xargs)" 'NEEDS_FIX PASS'
  expect 0 git okstra verify

  cd "$(git okstra stage fix 2)" || exit
  echo more >>README.md
  expect 1 git commit -am 'Stray'
  assert_contains "$ERR" "may not change 'README.md'"
}

test_the_demo_ignores_its_surroundings_and_writes_only_in_its_folder() {
  local before folder="$SANDBOX/work/it's a: \$demo"
  new_repository outer
  write "$HOME/template/hooks/pre-commit" '#!/bin/sh' 'exit 1'
  chmod +x "$HOME/template/hooks/pre-commit"
  write "$HOME/.config/git/ignore" '*.awk'
  write "$HOME/.gitconfig" '[commit]' 'gpgSign = true' '[gpg]' 'program = false' \
    '[core]' "hooksPath = $HOME/template/hooks" '[init]' "templateDir = $HOME/template" \
    '[user]' 'useConfigOnly = true' '[okstra "role.implementer"]' 'worker = absent'
  cp -R "$PATH" "$SANDBOX/bin"
  rm "$SANDBOX/bin/git-okstra"
  mkdir -p "$folder" "$SANDBOX/tmp"
  touch "$SANDBOX/mark"
  before=$(find "$HOME" "$SANDBOX/outer" "$SANDBOX/tmp")

  expect 0 env PATH="$SANDBOX/bin" TMPDIR="$SANDBOX/tmp" OKSTRA_HOME="$HOME/okstra" \
    GIT_DIR="$PWD/.git" GIT_CONFIG_GLOBAL="$HOME/.gitconfig" XDG_CONFIG_HOME="$HOME/.config" \
    "$OKSTRA_BINARY" demo "$folder"
  assert_contains "$OUT" 'VERIFY: PASS'
  assert_contains "$OUT" 'export PATH='
  assert_equal "$(find "$HOME" "$SANDBOX/outer" "$SANDBOX/tmp")" "$before"
  assert_equal "$(find "$HOME" "$SANDBOX/outer" "$SANDBOX/tmp" -newer "$SANDBOX/mark")" ''
  assert_equal "$(ls -A "$SANDBOX/work")" "${folder##*/}"
  eval "$(grep -m 1 '^  cd ' <<<"$OUT")"
  assert_equal "$PWD" "$folder"
}

test_the_demo_fails_if_a_gate_lets_a_stray_edit_through() {
  write bin/git '#!/bin/sh' "[ \"\$1\" != commit ] || set -- \"\$@\" --no-verify" \
    "exec $(command -v git) \"\$@\""
  chmod +x bin/git
  expect 1 env PATH="$SANDBOX/bin:$PATH" git-okstra demo new
  assert_contains "$OUT" 'That should have been refused.'
  assert_contains "$ERR" "error: the demo failed at 'Stage 1 by hand"
  assert_lacks "$OUT" 'VERIFY'
}

test_a_wrong_call_changes_nothing() {
  write full/.notes 'mine'
  expect 2 git okstra demo full
  assert_contains "$ERR" "'full' exists, and is not an empty folder"
  expect 2 git okstra demo full/.notes
  expect 2 git okstra demo full/new --task-type gardening
  assert_contains "$ERR" "'implementation'"
  assert_equal "$(ls -A full)" .notes
}

run_tests
