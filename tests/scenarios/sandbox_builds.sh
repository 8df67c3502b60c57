#!/usr/bin/env bash
# Real npm, cargo and CMake projects in the sandbox. Their dependencies are files of the test's own,
# and go through the tools' caches.
# shellcheck disable=SC2016 # The workers' scripts are quoted.
CARGO=$(rustup which cargo 2>/dev/null || command -v cargo)
NPM=$(command -v npm)
NODE=$(node -p process.execPath 2>/dev/null)
CMAKE=$(command -v cmake)
# shellcheck source=tests/scenarios/lib/harness.sh
. "$(dirname "$0")/lib/harness.sh"
# shellcheck source=tests/scenarios/lib/crew.sh
. "$(dirname "$0")/lib/crew.sh"
# shellcheck source=tests/scenarios/lib/sandbox.sh
. "$(dirname "$0")/lib/sandbox.sh"

# use PROGRAM...: puts them on PATH.
use() {
  local program
  mkdir "$HOME/bin"
  for program; do
    [[ -x $program ]] || skip 'the build tool is not installed'
    ln -s "$program" "$HOME/bin"
  done
  PATH=$HOME/bin:$PATH
}

# builds PROJECT SETUP CHECK FILE CONTENT: at each level, in a repository that the function PROJECT
# fills, a worker writes the file and runs the checks, and the stage is done with no warning.
# $CACHE is the user's own cache, which a confined tool leaves alone.
builds() {
  local level
  local -A cache_after=([confine]='confine: ' [protect]='protect: used')
  for level in confine protect; do
    hire "$level"
    "$1"
    approve_plan "setup: $2" "1;;$4;$3" '2;;2.txt'
    export FILE=$4 CONTENT=$5
    script <<<'implement() { echo "$CONTENT" >"$FILE"; git add "$FILE"; sh .okstra/context/test.sh >&2; }'
    expect 0 git okstra run --stage 1
    assert_lacks "$ERR" warning
    assert_equal "$(levels) $(stage_state 1)" "$level done"
    if [[ -v CACHE ]]; then
      assert_equal "$level: $(find "$CACHE" -mindepth 1 -printf used -quit)" "${cache_after[$level]}"
    fi
  done
}

npm_project() {
  write .gitignore node_modules
  cp "$HOME/two-1.0.0.tgz" .
  write package.json '{"dependencies": {"two": "file:two-1.0.0.tgz"}, "scripts": {"test": "node test.js"}}'
  write test.js 'require("assert").equal(require("./four"), 4)'
  npm install --package-lock-only --cache "$SANDBOX/other-cache"
}

test_npm_installs_and_tests() {
  use "$NODE" "$NPM"
  write "$HOME/.npmrc" offline=true audit=false fund=false update-notifier=false
  write package/package.json '{"name": "two", "version": "1.0.0"}'
  write package/index.js 'module.exports = 2'
  tar czf "$HOME/two-1.0.0.tgz" package
  CACHE=$HOME/.npm builds npm_project 'npm ci' 'npm test' four.js 'module.exports = require("two") * 2'
}

cargo_project() {
  write .gitignore target
  write Cargo.toml '[package]' 'name = "four"' 'version = "1.0.0"' 'edition = "2021"' \
    '[lib]' 'doctest = false' '[dependencies]' "two = { git = 'file://$HOME/two' }"
  write src/lib.rs ''
  CARGO_HOME=$SANDBOX/other-cache cargo generate-lockfile
}

test_cargo_fetches_builds_and_tests() {
  use "$CARGO" "${CARGO%/*}/rustc"
  export CARGO_HOME=$HOME/cargo
  mkdir "$CARGO_HOME"
  new_repository home/two
  write Cargo.toml '[package]' 'name = "two"' 'version = "1.0.0"'
  write src/lib.rs 'pub const TWO: i32 = 2;'
  commit_all 'Two'
  CACHE=$CARGO_HOME/git builds cargo_project 'cargo fetch' 'cargo test' src/lib.rs \
    '#[test] fn doubles() { assert_eq!(two::TWO * 2, 4); }'
}

cmake_project() {
  write .gitignore build
  write CMakeLists.txt 'cmake_minimum_required(VERSION 3.20)' 'project(four C)' 'enable_testing()' \
    'add_executable(four four.c)' 'add_test(NAME four COMMAND four)'
  write four.c 'int main(void) { return 1; }'
}

test_cmake_configures_builds_and_tests() {
  use "$CMAKE" "${CMAKE%/*}/ctest"
  builds cmake_project 'cmake -B build' 'cmake --build build && ctest --test-dir build' four.c \
    'int main(void) { return 0; }'
}

run_tests
