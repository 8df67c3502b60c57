#!/usr/bin/env bash
# The benchmark still runs, and its commands give the answers that it expects. No time is judged.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/tools.sh
source "$(dirname "$0")/lib/tools.sh"

need_tools python3 pre-commit node_modules/.bin/lefthook node_modules/.bin/prek

bench() {
  OKSTRA_TEST_TOOLS=$tools python3 -B "$SOURCE_DIR/tests/bench" --smoke "$@"
}

test_every_row_runs() {
  expect 0 bench --binary "$OKSTRA_BINARY"
  assert_contains "$OUT" 'of 37 targets met'
}

test_a_gate_that_checks_nothing_is_not_timed() {
  # shellcheck disable=SC2016 # It is a script.
  write lazy '#!/bin/sh' "'$OKSTRA_BINARY' \"\$@\" || exit" \
    '[ "$1" != init ] || echo "#!/bin/sh" >.git/hooks/pre-commit'
  chmod +x lazy
  expect 2 bench --binary lazy commit
  assert_contains "$ERR" 'the gate did not say "may not change'
}

run_tests
