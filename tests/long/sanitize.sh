#!/usr/bin/env bash
# usage: tests/long/sanitize.sh [CTEST_ARGUMENT...]
#
# Runs the tests under AddressSanitizer, LeakSanitizer and UndefinedBehaviorSanitizer. Reports go to
# files, and any fails the run: a test that expects a refusal would take a crash for one.
set -euo pipefail
# shellcheck source=sanitized_build.sh
source "$(dirname "$0")/sanitized_build.sh"

build all
reports=$(mktemp -d "$BUILD_DIR/reports.XXXXXX")
# The crash scenario preloads a library, which a shared ASan runtime would object to.
export ASAN_OPTIONS="log_path='$reports/report':handle_abort=1:verify_asan_link_order=0"
export UBSAN_OPTIONS="log_path='$reports/report':print_stacktrace=1"
export LSAN_OPTIONS="suppressions='$SOURCE_DIR/tests/long/known_leaks.txt':print_suppressions=0"
export OKSTRA_SANITIZED=1

code=0
ctest --test-dir "$BUILD_DIR" --output-on-failure --no-tests=error "$@" || code=1
if rmdir "$reports" 2>/dev/null; then
  echo 'The sanitizers reported nothing'
else
  grep -ahE '^SUMMARY' "$reports"/* | sort | uniq -c >&2 || true
  echo "error: the sanitizers left reports in '$reports'" >&2
  code=1
fi
exit "$code"
