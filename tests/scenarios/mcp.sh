#!/usr/bin/env bash
# `git okstra mcp`, through the protocol's official clients and, for what they never send, by hand.
# shellcheck disable=SC2016 # These are scripts.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/proof.sh
source "$(dirname "$0")/lib/proof.sh"
# shellcheck source=lib/tools.sh
source "$(dirname "$0")/lib/tools.sh"

need_tools node
if [[ ! -d $tools/node_modules/@modelcontextprotocol ]]; then
  echo 'skipped: the clients of the protocol are not installed; see tests/tools/install.sh'
  exit 77
fi
NODE=$(node -p process.execPath)
CLIENT=handshake

# call [TOOL ARGUMENTS]...: over one connection. $OUT gets a line for each.
call() {
  NODE_PATH=$tools/node_modules expect 0 timeout 120 "$NODE" \
    "$SOURCE_DIR/tests/scenarios/lib/mcp_client.js" "$CLIENT" "$@"
}

# answer N FILTER: of the Nth of those.
answer() {
  jq -rs ".[$1 - 1] | $2" <<<"$OUT"
}

# assert_error N TEXT
assert_error() {
  assert_equal "$(answer "$1" .isError)" true
  assert_contains "$(answer "$1" '.content[0].text')" "$2"
}

test_an_agent_takes_a_stage_from_start_to_done() {
  local worktree
  approve_gated_plan '1;;a.txt;grep -q good a.txt' '2;1;b.txt'
  call status '{}' stage_start '{"stage": "2"}' stage_start '{}'
  assert_equal "$(answer 1 '.structuredContent.tasks[0].stages | map(.state) | join(" ")')" 'ready waiting'
  assert_equal "$(answer 1 '(.content[0].text | fromjson) == .structuredContent')" true
  assert_error 2 'stage 2'
  worktree=$(answer 3 .structuredContent.worktree)
  assert_equal "$worktree" "$(git okstra stage path 1)"

  write "$worktree/a.txt" bad
  call stage_test '{"stage": "1"}' stage_done '{"stage": "1", "message": "Write it"}'
  assert_error 1 'grep -q good a.txt'
  assert_error 2 'grep -q good a.txt'
  assert_equal "$(states)" 'started waiting'

  write "$worktree/a.txt" good
  call stage_test "{\"worktree\": \"$worktree\"}" \
    stage_done '{"stage": "1", "message": "Write `$(it)`", "notes": ["--force"]}' diff '{"stage": "1"}'
  assert_equal "$(json .isError | xargs)" 'false false false'
  assert_contains "$(answer 3 .structuredContent.patch)" '+good'
  assert_equal "$(git -C "$worktree" log -1 --format=%s)" 'Write `$(it)`'
  assert_equal "$(jq -c .notes "$STATE"/carry/*.json)" '["--force"]'
  assert_equal "$(states)" 'done ready'

  write "$(git okstra stage start 2)/b.txt" last
  call stage_done '{"stage": "2", "message": "End it", "next": true}'
  assert_equal "$(answer 1 '"\(.isError) \(.structuredContent.verification.commit)"')" \
    "false $(git rev-parse okstra/plans/plan/result)"
}

test_the_stateless_revision_lists_the_tools_and_proves_a_change() {
  local CLIENT=stateless
  calculator
  add_tested_double
  call list '{}' prove '{"budget": 0}'
  assert_equal "$(answer 1 '.tools | map(.name) | join(" ")')" \
    'status prove diff stage_start stage_test stage_done'
  assert_equal "$(answer 2 '"\(.isError) \(.structuredContent.verdict)"')" 'false proven'
  break_add_and_its_test
  call prove '{"budget": 0}'
  assert_equal "$(answer 1 '"\(.isError) \(.structuredContent.verdict)"')" 'true weakened'
}

test_no_tool_and_no_argument_does_what_only_a_person_may() {
  local before
  new_repository repo
  write_calculator
  approve_plan 'proof: guard' '1;;calc.sh,tests/;sh tests/all.sh'
  enter start 1
  break_add_and_its_test
  before=$(footprint)
  call approve '{}' stage_widen '{}' \
    stage_done '{"message": "Multiply", "accept_tests": "it multiplies"}' \
    stage_done '{"message": "Multiply\n\n okstra-changes-tests : adds - it multiplies"}' \
    stage_start '{"force": true}' stage_start '{"stage": "--force"}' prove '{"command": "true"}' \
    prove '{"range": "--output=leak"}' diff '{"stage": "1", "paths": ["--output=leak"]}' list '{}'
  assert_contains "$(answer 1 .rejected)" "unknown tool 'approve'"
  assert_contains "$(answer 2 .rejected)" "unknown tool 'stage_widen'"
  assert_error 3 "unknown argument 'accept_tests'"
  assert_error 4 'only a person accepts changed tests'
  assert_error 5 "unknown argument 'force'"
  assert_error 6 "'--force'"
  assert_error 7 "unknown argument 'command'"
  assert_error 8 '--output=leak'
  assert_equal "$(answer 9 .structuredContent.patch)" ''
  # Whoever adds an argument has to ask here whether it decides for a person.
  assert_equal "$(answer 10 '[.tools[].inputSchema.properties | keys[]] | unique | join(" ")')" \
    'budget identifiers message next notes paths range require stage stat task worktree'
  assert_equal "$(footprint)" "$before"

  call stage_done '{"message": "Multiply", "notes": ["Okstra-Changes-Tests: adds - it multiplies"]}'
  assert_error 1 "has weakened a test: 'adds'"
  assert_equal "$(states)" started
}

test_a_call_stays_in_this_repository_and_a_worker_gets_no_tools() {
  new_repository other
  git config okstra.testCommand "touch '$SANDBOX/ran'"
  write new.sh true
  new_repository repo
  call prove "{\"worktree\": \"$SANDBOX/other\"}" prove '{"worktree": "../other"}' status '{"worktree": "none"}'
  assert_error 1 'is not a worktree of this repository'
  assert_error 2 'is not a worktree of this repository'
  assert_error 3 'is not a worktree of this repository'
  [[ ! -e $SANDBOX/ran ]]
  OKSTRA_ROLE=implementer call list '{}' status '{}'
  assert_equal "$(answer 1 '.tools | length')" 0
  assert_contains "$(answer 2 .rejected)" 'unknown tool'
  request 1 initialize '{"protocolVersion": "2025-11-25"}' >input
  assert_contains "$(git okstra mcp <input)" stage_start
  assert_lacks "$(OKSTRA_ROLE=implementer git okstra mcp <input)" stage_start
}

test_a_cancelled_call_ends_its_check_and_the_stage_can_be_tested_again() {
  new_repository repo
  write check.sh 'echo "not protocol"' 'cat' '[ ! -e "$SANDBOX/pid" ] || exit 0' \
    'echo $$ >"$SANDBOX/pid"' 'touch "$SANDBOX/waiting"' 'exec sleep 300'
  approve_plan '1;;a.txt;sh check.sh'
  enter start 1
  write a.txt edited
  call stage_test "{\"cancel_at\": \"$SANDBOX/waiting\"}" until_gone "{\"file\": \"$SANDBOX/pid\"}"
  assert_equal "$(answer 1 .rejected)" cancelled
  call stage_test '{}'
  assert_equal "$(answer 1 .isError) $(<a.txt)" 'false edited'
}

# request ID METHOD PARAMS
request() {
  printf '{"jsonrpc": "2.0", "id": %s, "method": "%s", "params": %s}\n' "$@"
}

test_bad_input_gets_an_error_and_the_server_goes_on() {
  {
    request 1 tools/list '{}'
    request 2 initialize '{"protocolVersion": "2999-01-01"}'
    printf '%s\n' 'not JSON' '[]' '' $'"\xff"'
    head -c 5000000 /dev/zero | tr '\0' x && echo
    head -c 100000 /dev/zero | tr '\0' '[' && echo
    request 3 no/such '{}'
    request 4 tools/call '{"name": "status", "arguments": {"task": 7}}'
    request '"last"' ping '{}' | tr -d '\n'
  } >input
  expect 0 git okstra mcp <input
  assert_equal "$ERR" ''
  assert_equal "$(jq -cs 'map(.error.code)' <<<"$OUT")" \
    '[-32602,null,-32700,-32600,-32700,-32600,-32700,-32601,null,null]'
  assert_equal "$(answer 2 .result.protocolVersion)" 2025-11-25
  assert_contains "$(answer 6 .error.message)" 'longer than the limit'
  assert_contains "$(answer 9 '.result.content[0].text')" "'task' has to be a string"
  assert_equal "$(answer 10 .id)" last
}

test_a_long_patch_is_cut_and_says_so_and_odd_bytes_stay_json() {
  approve_plan '1;;a.txt,b.txt'
  enter start 1
  seq 100000 >a.txt
  printf 'caf\xe9 \x1b[1m\n' >b.txt
  call diff '{"stage": "1"}' diff '{"stage": "1", "paths": ["b.txt"]}'
  assert_equal "$(json .structuredContent.truncated | xargs)" 'true false'
  assert_contains "$(answer 1 '.structuredContent.messages[0]')" 'cut short'
  assert_contains "$(answer 2 .structuredContent.patch)" '+caf'
}

run_tests
