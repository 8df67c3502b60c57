#!/usr/bin/env bash
# The installer's decisions. The package manager and the build tools only record their calls.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"

# script NAME LINE...
script() {
  write "tools/$1" '#!/bin/sh' "${@:2}"
  chmod +x "tools/$1"
}

# A user's Debian machine that lacks two packages.
use_recording_tools() {
  local tool
  for tool in apt-get sudo cmake ctest; do
    script "$tool" "echo \"$tool \$*\" >>'$SANDBOX/calls'"
  done
  script id 'echo 1000'
  script dpkg-query 'case "$*" in *libmd4c-dev | *catch2) exit 1 ;; esac' 'echo install ok installed'
  PATH=$SANDBOX/tools:$PATH
}

test_only_missing_packages_are_installed_and_they_are_named() {
  use_recording_tools
  expect 0 "$SOURCE_DIR/install.sh"
  assert_contains "$ERR" $'Installing with apt-get: libmd4c-dev\n'
  assert_contains "$ERR" "'$HOME/.local/bin' is not on your PATH"
  assert_contains "$(grep '^sudo' calls)" 'apt-get install -qq -y --no-install-recommends libmd4c-dev'
  assert_lacks "$(<calls)" ctest
}

test_a_failing_test_installs_nothing() {
  use_recording_tools
  script ctest 'exit 8'
  expect 1 "$SOURCE_DIR/install.sh" --test
  assert_contains "$ERR" 'libmd4c-dev catch2'
  assert_lacks "$(<calls)" 'cmake --install'
}

test_the_demo_runs_from_the_prefix() {
  use_recording_tools
  write 'my prefix/bin/git-okstra' '#!/bin/sh' 'echo "installed: $*"'
  chmod +x 'my prefix/bin/git-okstra'
  expect 0 "$SOURCE_DIR/install.sh" --prefix 'my prefix/' --demo
  assert_contains "$(<calls)" "--prefix $SANDBOX/my prefix"
  assert_equal "$OUT" 'installed: demo'
}

test_a_wrong_call_changes_nothing() {
  use_recording_tools
  expect 2 "$SOURCE_DIR/install.sh" --prefix
  expect 2 "$SOURCE_DIR/install.sh" --uninstall --test
  expect 2 "$SOURCE_DIR/install.sh" --tests
  assert_contains "$ERR" "unknown argument '--tests'"
  expect 0 "$SOURCE_DIR/install.sh" -h
  [[ ! -e calls ]]
}

run_tests
