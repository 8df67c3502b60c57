#!/usr/bin/env bash
# Input at the limits, in 512 MiB of address space. tests/long/limits.sh gives the times, and
# tries the awkward shapes too.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/limits.sh
source "$(dirname "$0")/lib/limits.sh"

test_what_is_just_inside_a_limit_is_read_and_what_is_just_over_is_refused_by_name() {
  for_each_input limits
}

run_tests
