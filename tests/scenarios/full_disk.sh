#!/usr/bin/env bash
# Commands on a file system that is really full. It needs a mount namespace of its own, and
# reservations.sh makes do with a limit on file size where there is none.
if [[ -z ${IN_MOUNT_NAMESPACE:-} ]]; then
  if ! unshare -rm mount -t tmpfs tmpfs "${TMPDIR:-/tmp}" 2>/dev/null; then
    echo 'skipped: no tmpfs can be mounted here'
    exit 77
  fi
  IN_MOUNT_NAMESPACE=1 exec unshare -rm bash "$0" "$@"
fi
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/plans.sh
source "$(dirname "$0")/lib/plans.sh"

# A repository and its worktrees on a small disk.
use_small_disk() {
  mkdir "$SANDBOX/disk"
  mount -t tmpfs -o size=4m tmpfs "$SANDBOX/disk"
  trap 'cd /; umount -l "$SANDBOX/disk"' EXIT
  export OKSTRA_HOME=$SANDBOX/disk/home
  new_repository disk/repo
}

# squeeze COMMAND...: runs it on a full disk, and again with more and more room, until it
# passes. Each failure has to name the cause, and leave the logs whole and the user's file alone.
squeeze() {
  local filler=$SANDBOX/disk/filler failures=0 rows
  cat /dev/zero >"$filler" 2>/dev/null || true
  rows=$(log_rows)
  until "$@" >"$SANDBOX/said" 2>&1; do
    failures=$((failures + 1))
    grep -qi 'no space left\|out of diskspace\|disk is full' "$SANDBOX/said" ||
      fail "'$*' does not name the cause: $(<"$SANDBOX/said")"
    git okstra status >/dev/null 2>&1
    [[ $(log_rows) == "$rows"* ]] || fail "'$*' lost a row"
    assert_equal "$(<README.md)" '# A project'
    ((failures < 16)) || fail "'$*' does not recover: $(<"$SANDBOX/said")"
    truncate -s "-$((4096 << failures / 2))" "$filler"
  done
  rm "$filler"
  ((failures > 0)) || fail "'$*' needed no space"
}

log_rows() {
  find .git -name consumers.jsonl -exec jq -c . {} +
}

test_each_command_names_a_full_disk_and_finishes_once_there_is_room() {
  use_small_disk
  write_plan '1;;a' '2;;b'
  commit_all 'Plan'
  write .git/hooks/pre-commit '#!/bin/sh' ': mine'
  chmod +x .git/hooks/pre-commit
  squeeze git okstra init
  squeeze git okstra approve --yes plan.md
  squeeze git okstra stage start 1
  squeeze git okstra stage widen 1 c --reason "$(printf '%05000d' 0)"
  write "$(git okstra stage path 1)/a" 'work'
  squeeze stage_done 1 -m 'Work'
  complete_stage 2 b
  squeeze git okstra integrate
  squeeze git okstra verify
  assert_equal "$(states) $(git show okstra/plans/plan/result:a)" 'done done work'
  git fsck --no-dangling
  git okstra uninstall
  grep -q mine .git/hooks/pre-commit
}

run_tests
