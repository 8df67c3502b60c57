#!/usr/bin/env bash
# usage: tests/long/fuzz.sh [SECONDS] [TARGET...]
#
# Fuzzes the targets of tests/fuzz, or the named ones, each for 600 seconds of CPU time or up to its
# first finding. The corpus, the log and the findings stay in fuzz/<target> of the build directory.
# Once a finding is mended, copy it to tests/fuzz/seeds/<target>, where every test run replays it.
set -euo pipefail
# shellcheck source=sanitized_build.sh
source "$(dirname "$0")/sanitized_build.sh"

SEEDS=$SOURCE_DIR/tests/fuzz/seeds
FUZZER=$BUILD_DIR/tests/fuzz/fuzzer

run_fuzzer() (
  local target=$1 work=$2
  export TMPDIR=$work/tmp UBSAN_OPTIONS=print_stacktrace=1
  # The limit on one input is in wall time, and has to hold on a busy machine.
  exec "$FUZZER" "--target=$target" "--cpu-seconds=$seconds" \
    "-dict=$SOURCE_DIR/tests/fuzz/dictionaries/$target.dict" \
    "-artifact_prefix=$work/findings/" -max_len=4096 -timeout=300 -report_slow_units=300 \
    -print_final_stats=1 "$work/corpus" "$SEEDS/$target" \
    "$SOURCE_DIR"/{tests/examples,templates,validators} >"$work/log" 2>&1
)

# last_number LABEL FILE
last_number() {
  grep -aoE "$1: +[0-9]+" "$2" | tail -n 1 | grep -oE '[0-9]+$' || echo 0
}

fuzz() {
  local target=$1 work=$BUILD_DIR/fuzz/$1 times findings=0 TIMEFORMAT='%U %S'
  mkdir -p "$work"/{corpus,findings,tmp}
  times=$({ time run_fuzzer "$target" "$work"; } 2>&1) || findings=1
  rm -rf "$work/tmp"
  printf '%-14s %5d CPU s %10d executions %6d edges %2d findings\n' "$target" \
    "$(awk '{ spent = $1 + $2 } END { printf "%.0f", spent }' <<<"$times")" \
    "$(last_number number_of_executed_units "$work/log")" "$(last_number cov "$work/log")" "$findings"
  if ((findings > 0)); then
    grep -aE 'what\(\)|runtime error|^SUMMARY|Test unit written' "$work/log" | sed 's/^/    /'
    echo "    see $work/log"
    return 1
  fi
}

seconds=600
if [[ ${1:-} =~ ^[1-9][0-9]*$ ]]; then
  seconds=$1
  shift
fi
targets=("$@")
(($# > 0)) || mapfile -t targets < <(ls "$SEEDS")
for target in "${targets[@]}"; do
  if [[ ! -f $SOURCE_DIR/tests/fuzz/dictionaries/$target.dict ]]; then
    echo "error: there is no target '$target'; each folder of tests/fuzz/seeds names one" >&2
    exit 2
  fi
done

build fuzzer
if [[ ! -x $FUZZER ]]; then
  echo "error: '$FUZZER' is not built; run this without OKSTRA_SKIP_BUILD" >&2
  exit 2
fi
code=0
for target in "${targets[@]}"; do
  fuzz "$target" || code=1
done
exit "$code"
