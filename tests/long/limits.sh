#!/usr/bin/env bash
# Prints the CPU time and peak memory for each input at the limits. Give it an optimised build:
#
#   OKSTRA_BINARY=build/bin/git-okstra bash tests/long/limits.sh [limits|shapes|plans]
# shellcheck source=../scenarios/lib/harness.sh
source "$(dirname "$0")/../scenarios/lib/harness.sh"
# shellcheck source=../scenarios/lib/limits.sh
source "$(dirname "$0")/../scenarios/lib/limits.sh"

MEASURE='
import os, sys
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
code = os.waitstatus_to_exitcode(status)
name, seconds = os.environ["INPUT_NAME"], usage.ru_utime + usage.ru_stime
mebibytes = usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10)
with open(sys.argv[1], "a") as figures:
    print(f"{name:24} exit {code} {seconds:8.3f} s {mebibytes:5} MiB", file=figures)
sys.exit(code)'

measure() {
  for_each_input "$1" python3 -c "$MEASURE" "$SCRATCH/figures"
}

test_limits() { measure limits; }
test_shapes() { measure shapes; }
test_plans() { measure plans; }

trap 'cat "$SCRATCH/figures"; rm -rf "$SCRATCH"' EXIT
run_tests
