# shellcheck shell=bash
# A repository that has the paths of the example brief, and a terminal to be interviewed on.

orders_repository() {
  new_repository
  write app/orders/list.py 'pass'
  write app/orders/legacy/cart.py 'pass'
  write app/auth/login.py 'pass'
  commit_all 'Add the shop'
}

# on_terminal QUESTION ANSWER ... -- COMMAND...
on_terminal() {
  python3 "$SOURCE_DIR/tests/scenarios/lib/terminal.py" "$@"
}

# Runs a command whose standard input stays open and silent, so that a question would hang it.
unattended() {
  mkfifo "$SANDBOX/silence"
  local code=0
  timeout 60 "$@" <>"$SANDBOX/silence" || code=$?
  rm "$SANDBOX/silence"
  return "$code"
}

assert_nothing_started() {
  [[ ! -e .okstra/tasks && ! -e .git/okstra/tasks ]] || fail 'a task was created'
}
