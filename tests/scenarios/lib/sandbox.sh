# shellcheck shell=bash
# For scenarios of `okstra.sandbox`.

# Prints why bubblewrap cannot confine a process here, and fails if it can.
why_no_sandbox() {
  ! bwrap --unshare-user-try --unshare-net --unshare-pid --ro-bind / / --proc /proc true 2>&1
}

need_sandbox() {
  local reason
  ! reason=$(why_no_sandbox) || skip "bubblewrap cannot run here: $reason"
}
