#!/usr/bin/env bash
# Input at the limits, in 512 MiB of address space. tests/long/limits.sh tries every input, and
# gives the times.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/limits.sh
source "$(dirname "$0")/lib/limits.sh"

test_what_is_just_inside_a_limit_is_read_and_what_is_just_over_is_refused_by_name() {
  for_each_input limits
}

test_a_file_that_is_full_of_one_thing_is_read_or_refused_by_name() {
  INPUT_STRIDE=3 for_each_input shapes
}

test_want_of_memory_is_said_in_words() {
  [[ $(uname) == Linux && -z ${OKSTRA_SANITIZED:-} ]] || skip 'memory is capped only on Linux, without sanitizers'
  prepare blank-lines plan
  MEMORY_CAP_KIB=$((128 * 1024)) expect 2 capped git-okstra "${CALL[@]}"
  assert_contains "$ERR" 'error: out of memory'
}

run_tests
