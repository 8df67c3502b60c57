# shellcheck shell=bash
# A team: `git daemon` on loopback serving $SANDBOX/server/project.git, and clones of it that share
# their tasks through it and have the crew for their worker.

# shellcheck source=crew.sh
source "$SOURCE_DIR/tests/scenarios/lib/crew.sh"

STATE_REF=refs/okstra/tasks/plans/plan
STATE_DIR=.git/okstra/tasks/plans/plan
export STATE_REF STATE_DIR

on_server() {
  git -C "$SANDBOX/server/project.git" "$@"
}

# Also after stop_server, on the same port. The test's end stops it.
start_server() {
  : "${PORT:=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')}"
  SERVER_URL=git://127.0.0.1:$PORT/project.git
  setsid git daemon --listen=127.0.0.1 "--port=$PORT" --reuseaddr --export-all --max-connections=0 \
    --enable=receive-pack "--base-path=$SANDBOX/server" 2>>"$SANDBOX/server.log" &
  echo $! >"$SANDBOX/server.pid"
  disown
  trap stop_server EXIT
  await "git ls-remote $SERVER_URL >/dev/null 2>&1"
}

# At once, with every connection that it has.
stop_server() {
  kill -KILL -- "-$(<"$SANDBOX/server.pid")" 2>/dev/null || true
  await "! git ls-remote $SERVER_URL >/dev/null 2>&1"
}

# found_team FRONT_MATTER ID[:DEPENDENCIES]...: Ann approves that small_plan, in $SANDBOX/ann.
found_team() {
  git init -q --bare "$SANDBOX/server/project.git"
  start_server
  touch "$SANDBOX/calls"
  clone_as ann
  write README.md '# A project'
  small_plan "$@" >plan.md
  commit_all 'Plan'
  git push -q -u origin main
  expect 0 git okstra approve plan.md --yes
}

# clone_as NAME: makes and enters a clone that knows no task yet.
clone_as() {
  git clone -q "$SERVER_URL" "$SANDBOX/$1" -c "user.name=$1" -c okstra.remote=origin \
    -c okstra.role.implementer.worker=crew \
    -c "okstra.worker.crew.command=bash '$SOURCE_DIR/tests/scenarios/lib/crew_worker.sh'" 2>/dev/null
  as "$1"
  expect 0 git okstra init
}

# join_team NAME: the same, ready to take stages.
join_team() {
  clone_as "$1"
  expect 0 git okstra approve --task plans/plan --yes
}

as() {
  cd "$SANDBOX/$1" || exit
}

# shared_rows JQ_FILTER: over the rows that the server has.
shared_rows() {
  on_server show "$STATE_REF:consumers.jsonl" | jq -r "$1"
}

# All of this clone's state that should be the same in every clone.
shared_view() {
  git rev-parse "$STATE_REF"
  jq -c 'del(.clone, .origin, .worktree, .log)' "$STATE_DIR/consumers.jsonl"
  git for-each-ref refs/okstra/heads
  cat "$STATE_DIR"/carry/*.json
}
