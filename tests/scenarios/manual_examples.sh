#!/usr/bin/env bash
# Runs the console examples of the manual, and compares their output. lib/examples.py has the rules,
# and lib/manual.sh each page's set-up. UPDATE_EXAMPLES=1 writes changed output into the pages.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/tools.sh
source "$(dirname "$0")/lib/tools.sh"
# shellcheck source=lib/sandbox.sh
source "$(dirname "$0")/lib/sandbox.sh"

LIB=$SOURCE_DIR/tests/scenarios/lib

# run_examples PAGE [FLAG]
run_examples() {
  local set_up
  set_up=set_up_$(basename "$1" .md)
  if grep -q '^\$ gh ' "$1"; then
    [[ -x $tools/conda/bin/gh ]] || skip 'gh is not installed; see tests/tools/install.sh'
    export tools
    export -f write commit_all fail
  fi
  [[ $set_up != set_up_sandbox ]] || need_sandbox
  cd "$HOME" || exit
  SOURCE_DIR=$SOURCE_DIR python3 "$LIB/examples.py" "${@:2}" "$1" \
    "source '$LIB/manual.sh'; if declare -F $set_up; then $set_up; fi"
}

while read -r page; do
  name=$(basename "$page" .md)
  eval "test_the_examples_of_${name//[.-]/_}_are_true() {
    run_examples ${page@Q} ${UPDATE_EXAMPLES:+--update}
  }"
done < <(grep -l '^```console' "$SOURCE_DIR"/*.md "$SOURCE_DIR"/docs/*.md)

# page LINE...: a page with one console block.
page() {
  write "$SANDBOX/sample.md" '```console' "$@" '```'
}

test_a_changed_missing_or_extra_line_is_found() {
  page '$ seq 2' 1 3
  expect 1 run_examples "$SANDBOX/sample.md"
  assert_contains "$ERR" "sample.md:2: 'seq 2' prints something else"
  page '$ seq 2' 1
  expect 1 run_examples "$SANDBOX/sample.md"
  page '$ seq 2' 1 2 3
  expect 1 run_examples "$SANDBOX/sample.md"
  page '$ seq 3' ... 2
  expect 1 run_examples "$SANDBOX/sample.md"
  page '$ seq 3' ... 3
  expect 0 run_examples "$SANDBOX/sample.md"
}

test_a_silent_failure_and_an_error_that_passes_are_found() {
  page '$ false'
  expect 1 run_examples "$SANDBOX/sample.md"
  assert_contains "$ERR" 'exits with 1'
  page '$ echo error: no' 'error: no'
  expect 1 run_examples "$SANDBOX/sample.md"
  assert_contains "$ERR" 'exits with 0'
}

test_hashes_times_and_the_home_folder_may_differ_but_no_other_number() {
  page '$ echo ~/a 1234abc 2.5s 2026-01-02T03:04:05Z stage 1' '~'/'a fedc987 80 ms 2027-05-04T03:02:01Z stage 1'
  expect 0 run_examples "$SANDBOX/sample.md"
  sed -i.orig '3s/stage 1/stage 2/' "$SANDBOX/sample.md"
  expect 1 run_examples "$SANDBOX/sample.md"
}

run_tests
