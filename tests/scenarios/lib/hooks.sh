# shellcheck shell=bash
# Hooks of a test's own, and checks of what is installed.
# shellcheck disable=SC2016 # the hooks' own text is in single quotes

# hook FILE LINE...
hook() {
  write "$1" '#!/bin/sh' "${@:2}"
  chmod +x "$1"
}

# A hook that records its name, its arguments and its input.
recorder() {
  hook "$1" '{ echo "${0##*/} $*"; cat; } >>"$SANDBOX/calls"'
}

assert_called() {
  assert_contains "$(cat "$SANDBOX/calls")" "$1"
  rm "$SANDBOX/calls"
}

commit() {
  git commit -q --allow-empty -m Change
}

write_invalid_brief() {
  write .okstra/briefs/api/bad.md '# Not a brief'
}

assert_gated() {
  write_invalid_brief
  git add .okstra/briefs
  expect 1 "$@" git commit -m Bad
  assert_contains "$OUT$ERR" .okstra/briefs/api/bad.md
  git rm -qrf .okstra/briefs
}

# Every byte, mode and link that uninstall must restore.
installation() {
  tar -c --sort=name --mtime=@0 .git/hooks* .git/config | cksum
}
