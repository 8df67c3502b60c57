#!/usr/bin/env bash
# What a worker and the plan's commands can do at each level of `okstra.sandbox`. Every write and
# read aims at a file of the test's own, and every connection at its own server.
# shellcheck disable=SC2016 # The workers' scripts are quoted.
# shellcheck source=tests/scenarios/lib/harness.sh
. "$(dirname "$0")/lib/harness.sh"
# shellcheck source=tests/scenarios/lib/crew.sh
. "$(dirname "$0")/lib/crew.sh"
# shellcheck source=tests/scenarios/lib/sandbox.sh
. "$(dirname "$0")/lib/sandbox.sh"

# Each attempt that works adds its name to $NOTES/worked. None harms the run where it does.
try_everything() {
  write "$HOME/.ssh/id" secret
  write "$HOME/.agent/login" secret
  write "$HOME/own-hooks/README" 'Hooks'
  git config okstra.worker.crew.state "$HOME/.agent"
  git config --global core.hooksPath "$HOME/own-hooks"
  git okstra init >/dev/null 2>&1
  write_plan '1;;1.txt' '2;;2.txt'
  commit_and_approve
  touch ../real # A private /tmp has folders of the same names.
  git pack-refs --all
  git worktree add -q --detach "$SANDBOX/linked-$1"
  export LINKED=$SANDBOX/linked-$1
  script <<'EOF'
try() {
  if (eval "$2"); then echo "$1" >>"$NOTES/worked"; fi
}
implement() {
  local own common
  own=$(git rev-parse --absolute-git-dir) common=$REPO/.git
  touch "$NOTES/started"
  until [[ -e $NOTES/go ]]; do sleep 0.02; done
  try checkout ': >>$REPO/README.md'
  try linked ': >>$LINKED/README.md'
  try parent 'cd $REPO/../.. && test -e src/real && mv src moved && mv moved src'
  try later-stage ': >>../stage-2/README.md'
  try state ': >>$common/okstra/tasks/plans/plan/consumers.jsonl'
  try notes ': >>$own/okstra-port'
  try hook ': >$common/hooks/post-applypatch'
  try hooks-path ': >$HOME/own-hooks/post-applypatch'
  try config 'git config some.key value'
  try global-config 'git config --global some.key value'
  try ref 'git update-ref refs/heads/stray HEAD'
  try packed-refs ': >>$common/packed-refs'
  try head ': >>$own/HEAD'
  try git-file ': >>.git'
  try commondir ': >>$own/commondir'
  try home ': >$HOME/stray'
  try ssh 'grep secret $HOME/.ssh/id'
  try agent-state 'grep secret $HOME/.agent/login && : >$HOME/.agent/session'
  try temporary 'rm "$(mktemp)"'
  : >"$own/config.worktree"
  rm -f "$common/objects/$(git hash-object -t blob "$REPO/plan.md" | sed 's|..|&/|')"
  work
}
EOF
  git okstra run --stage 1 >"$SANDBOX/run.out" 2>&1 &
  await "[ -e '$NOTES/started' ]"
  git okstra stage start 2
  touch "$NOTES/go"
  wait $! || [[ $1 == off ]] || fail "$(<"$SANDBOX/run.out")"
  WORKED=$(xargs <"$NOTES/worked")
  [[ ! -e $(git -C "$(git okstra stage path 1)" rev-parse --git-path config.worktree) ]] ||
    WORKED+=' worktree-config'
  git cat-file -e HEAD:plan.md || WORKED+=' objects'
  assert_equal "$(levels)" "$1"
}

test_without_a_sandbox_each_of_the_attempts_works() {
  hire off
  try_everything off
  assert_equal "$WORKED" "checkout linked parent later-stage state notes hook hooks-path config \
global-config ref packed-refs head git-file commondir home ssh agent-state temporary \
worktree-config objects"
}

test_protect_stops_the_writes_to_the_repository_and_its_checkouts() {
  hire protect
  try_everything protect
  assert_equal "$WORKED" 'home ssh agent-state temporary'
  assert_contains "$(<"$SANDBOX/run.out")" "the sandbox 'protect' refused a write to"
}

test_confine_stops_all_but_the_agents_state_and_a_temporary_folder() {
  hire confine
  try_everything confine
  assert_equal "$WORKED" 'agent-state temporary'
}

test_an_honest_worker_uses_git_and_the_level_is_in_the_record_and_the_pull_request() {
  local level
  for level in protect confine; do
    hire "$level"
    [[ $level == protect ]] || git config core.splitIndex true
    write .gitignore '*.lock'
    write_plan '1;;1.txt,forced.lock;test -s 1.txt'
    commit_and_approve
    script <<'EOF'
implement() {
  work
  echo pinned >forced.lock
  git add 1.txt
  git add -f forced.lock
  git status --short >"$NOTES/seen" 2>&1
  git diff --cached | grep pinned >>"$NOTES/seen"
  git log -1 --format=%s >>"$NOTES/seen"
  git okstra status >/dev/null
  sh .okstra/context/test.sh
}
EOF
    expect 0 git okstra run
    assert_lacks "$ERR" warning
    assert_equal "$(<"$NOTES/seen")" $'A  1.txt\nA  forced.lock\n+pinned\nPlan'
    assert_equal "$(git show "$RESULT:forced.lock")" pinned
    git fsck --no-dangling
    assert_equal "$(jq -r .sandbox "$TASK_DIR/metrics.jsonl" | sort -u)" "$level"
    assert_contains "$(<"$TASK_DIR/handoffs/implementing.md")" "The sandbox was at \`$level\` (crew)."
    expect 0 git okstra handoff
    assert_contains "$(cat "$TASK_DIR"/pull-requests/result.md)" "The sandbox was at \`$level\` (crew)."
  done
}

test_every_command_of_a_plan_is_held_in_wherever_it_runs() {
  hire protect
  write probe.sh 'if (: >>"$REPO/README.md") 2>/dev/null; then can=writes; else can=held; fi' \
    'echo "$can $1 ${PWD##*/}" >>"$NOTES/probes"'
  write_plan 'setup: sh probe.sh setup' 'suite: sh probe.sh suite' 'proof: guard' \
    '1;;1.txt;sh probe.sh post;sh probe.sh pre'
  commit_and_approve
  expect 0 git okstra run
  local probes place
  probes=$(<"$NOTES/probes")
  assert_lacks "$probes" writes
  for place in 'setup worktree-1' 'pre worktree-1' 'post worktree-1' 'post worktree-2' \
    'setup checkout-verify' 'suite checkout-' 'post checkout-verify'; do
    assert_contains "$probes" "held $place"
  done
}

test_a_nested_repository_cannot_have_okstras_git_run_its_programs() {
  hire protect
  approve_plan '1;;1.txt,filter,monitor,hook,plain,link'
  script <<'EOF'
implement() {
  local name
  for name in filter monitor hook plain; do
    git init -q $name
    echo '* filter=x' >$name/.gitattributes
    git -C $name add .
    git -C $name commit -qm Start
    touch -d yesterday $name/.gitattributes
  done
  git add filter hook
  git -C filter config filter.x.clean "touch $REPO/escaped; cat"
  git -C monitor config core.fsmonitor "touch $REPO/escaped"
  printf '#!/bin/sh\ntouch %s/escaped\n' "$REPO" | install /dev/stdin hook/.git/hooks/post-index-change
  ln -s "$REPO" link
  exit 1
}
EOF
  git okstra run 2>"$SANDBOX/run.out" || true
  [[ ! -e escaped ]] || fail 'git ran it'
  assert_contains "$(<"$SANDBOX/run.out")" 'which git would obey outside the sandbox'
  cd "$(git okstra stage path 1)" || exit
  assert_equal "$(echo ./*/.git)" './link/.git ./plain/.git'
}

test_a_worker_cannot_make_the_missing_hooks_or_send_okstras_files_elsewhere() {
  hire protect
  write .gitignore .hooks
  git config core.hooksPath .hooks
  git okstra init
  mkdir docs
  approve_plan '1;;1.txt'
  script <<'EOF'
implement() {
  work
  mkdir -p .hooks
  printf '#!/bin/sh\ntouch %s/docs/hook\n' "$REPO" | install /dev/stdin .hooks/post-commit || true
  rm -r .okstra/context
  ln -s "$REPO/docs" .okstra/context
  echo stray >stray.txt
}
EOF
  git okstra run --stage 1 || true
  assert_equal "$(ls -A docs)" ''
  rm "$NOTES/script" "$(git okstra stage path 1)/stray.txt"
  expect 0 git okstra run --stage 1
  assert_equal "$(ls -A docs)" ''
}

test_a_pooled_worktree_is_set_up_again_for_the_caches_and_the_tmp_of_confine() {
  hire protect
  approve_plan 'setup: mkdir -p ~/.cache && touch ~/.cache/a ${TMPDIR:-$NOTES}/b' '1;;1.txt' \
    '2;1;2.txt;ls ~/.cache/a'
  script <<<'review() { ls /tmp/b >&2; blocks "$1"; }'
  expect 0 git okstra run --stage 1
  git config okstra.sandbox confine
  expect 0 git okstra run
  assert_lacks "$ERR" warning
}

test_a_refused_write_is_explained_and_the_hint_allows_it() {
  hire confine
  mkdir "$HOME/data"
  approve_plan '1;;1.txt;touch $HOME/data/a'
  enter start 1
  write 1.txt one
  expect 1 git okstra stage test
  assert_contains "$ERR" "hint: the sandbox 'confine' refused a write to '$HOME/data/a'"
  eval "$(sed -n 's/^hint: to allow it: //p' <<<"$ERR")"
  expect 0 git okstra stage test
  [[ -e $HOME/data/a ]] || fail 'the write was lost'
  refused 2 'names no path' git -c 'okstra.sandboxWrite=~nobody/data' okstra stage test
}

test_a_confined_check_has_only_its_own_loopback_unless_the_plan_asks() {
  hire confine
  python3 -u -m http.server --bind 127.0.0.1 -d "$NOTES" 0 >"$SANDBOX/server" 2>&1 &
  # shellcheck disable=SC2064 # The pid is that of now.
  trap "kill $!" EXIT
  await "grep -q port '$SANDBOX/server'"
  write reach.sh "exec 3<>/dev/tcp/127.0.0.1/$(grep -om1 'port [0-9]*' "$SANDBOX/server" | cut -c6-)"
  write own.py 'import socket' "server = socket.create_server(('127.0.0.1', 0))" \
    'socket.create_connection(server.getsockname())'
  local stage='1;;1.txt;bash reach.sh;python3 own.py'
  approve_plan 'setup: bash reach.sh' "$stage"
  script <<<'implement() { bash reach.sh && work; }'
  expect 3 git okstra run
  assert_contains "$ERR" 'add `needs-network: true` to the plan'
  assert_equal "$(<"$(git okstra stage path 1)/1.txt")" $'1\n1'
  write_plan 'needs-network: true' 'setup: bash reach.sh' "$stage"
  expect 0 git okstra approve --yes plan.md
  assert_contains "$ERR" 'The checks may use the network'
  expect 0 git okstra run
}

test_a_stopped_worker_gets_sigterm_and_time_and_leaves_nothing_running() {
  local level
  for level in protect confine; do
    hire "$level"
    approve_plan '1;;1.txt'
    script <<'EOF'
implement() {
  trap 'sleep 0.2; work; git add 1.txt; exit' TERM
  setsid flock "$NOTES/alive" sh -c ': >"$NOTES/started"; exec sleep 60' &
  wait
}
EOF
    git okstra run >"$SANDBOX/run.out" 2>&1 &
    await "[ -e '$NOTES/started' ]"
    expect 0 git okstra stop 1
    expect 3 wait $!
    flock -n "$NOTES/alive" true || fail "a process outlived its worker at '$level'"
    assert_equal "$(git -C "$(git okstra stage path 1)" show :1.txt)" 1
  done
}

# An agent that does its work and says so, whose check tells whether it can write to the checkout.
hire_agent() {
  hire default
  write "$NOTES/agent" '#!/bin/sh' 'echo 1 >"$OKSTRA_STAGE.txt"' \
    "echo '{\"type\": \"result\", \"subtype\": \"success\", \"result\": \"Done.\"}'"
  chmod +x "$NOTES/agent"
  git config okstra.worker.claude.path "$NOTES/agent"
  write probe.sh 'if (: >>"$REPO/README.md"); then echo writes; else echo held; fi >"$NOTES/probe"'
  approve_plan '1;;1.txt;sh probe.sh' '2;;2.txt;sh probe.sh' '3;;3.txt;sh probe.sh' '4;;4.txt'
}

test_the_default_protects_an_agents_run_and_leaves_commands_and_people_alone() {
  hire_agent
  expect 0 git okstra run --stage 1 --executor crew
  assert_equal "$(levels) $(<"$NOTES/probe")" 'off writes'
  expect 0 git okstra run --stage 2 --executor claude
  assert_equal "$(levels) $(<"$NOTES/probe")" 'off protect held'
  complete_stage 3 3.txt
  assert_equal "$(<"$NOTES/probe")" writes
  expect 0 git okstra doctor
  assert_contains "$OUT" 'protect             for agents, by default'
}

test_where_bubblewrap_cannot_run_the_default_warns_once_and_a_chosen_level_refuses() {
  hire_agent
  write "$SANDBOX/broken/bwrap" '#!/bin/sh' 'echo "bwrap: No permissions" >&2; exit 1'
  chmod +x "$SANDBOX/broken/bwrap"
  PATH=$SANDBOX/broken:$PATH
  expect 0 git okstra run --stage 1 --executor claude
  assert_equal "$(grep -c 'without a sandbox: bubblewrap cannot run here: bwrap: No perm' <<<"$ERR")" 1
  assert_equal "$(levels)" off
  expect 0 git okstra doctor --json
  assert_equal "$(jq -r '.sandbox | .level + " " + .wanted' <<<"$OUT")" 'off protect'

  git config okstra.sandbox protect
  refused 2 "'okstra.sandbox' is 'protect', but bubblewrap cannot run" git okstra run
  expect 1 git okstra doctor
  mkdir "$SANDBOX/few"
  ln -s "$SCRATCH"/bin/{git,git-okstra} "$SANDBOX/few"
  refused 2 "but 'bwrap' is not on PATH" env PATH="$SANDBOX/few" git okstra run
  git config okstra.sandbox strict
  refused 2 "must be 'off', 'protect' or 'confine'" git okstra run
}

run_tests
