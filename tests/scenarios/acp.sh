#!/usr/bin/env bash
# Workers that speak the Agent Client Protocol: an agent on the official SDK, and broken ones.
# shellcheck source=tests/agents/offline.sh
. "$(dirname "$0")/../agents/offline.sh"
# shellcheck source=tests/scenarios/lib/harness.sh
. "$(dirname "$0")/lib/harness.sh"
# shellcheck source=tests/scenarios/lib/acp.sh
. "$(dirname "$0")/lib/acp.sh"

# A project whose every role is the SDK's agent, with scripts that do the work well.
project_with_agent() {
  local role
  new_project repo "$@"
  git config okstra.worker.sdk.acp "$NODE $RIG/sdk_agent.mjs $INSTALLED_AGENTS $SANDBOX"
  for role in implementer spec-reviewer code-reviewer lead; do
    git config "okstra.role.$role.worker" sdk
  done
  script implementer 'write greeting.txt Hello, world' 'say Done.'
  script spec-reviewer "$(passing_review B)"
  script code-reviewer "$(passing_review C)"
}

# script ROLE LINE...
script() {
  write "$SANDBOX/$1" "${@:2}"
}

# seen_by ROLE
seen_by() {
  sed -n "s/^$1: //p" "$SANDBOX/seen"
}

test_each_role_gets_its_model_and_is_permitted_only_its_own_work() {
  project_with_agent
  git config okstra.role.code-reviewer.model large
  git config okstra.role.code-reviewer.effort high
  script implementer 'write greeting.txt Hello, world' 'write ../outside.txt x' \
    'run sh .okstra/context/test.sh' 'say COMMIT: Greet the world'
  script code-reviewer 'write greeting.txt x' 'run rm greeting.txt' 'run git log -1' "$(passing_review C)"
  git okstra init
  expect 0 git okstra doctor
  assert_lacks "$OUT$ERR" okstra.worker.sdk
  assert_contains "$OUT" "$SANDBOX (ACP)"
  expect 0 git okstra run

  assert_equal "$(git show "$RESULT:greeting.txt")" 'Hello, world'
  assert_equal "$(seen_by implementer)" 'uses small low
allow_once write greeting.txt Hello, world
reject_once write ../outside.txt x
allow_once run sh .okstra/context/test.sh'
  assert_equal "$(seen_by code-reviewer)" 'uses large high
reject_once write greeting.txt x
reject_once run rm greeting.txt
allow_once run git log -1'
  assert_equal "$(dispatches '.program, .cost_usd')" 'acp 0.25 acp 0.25 acp 0.25'
  expect 0 git okstra logs 1
  assert_contains "$OUT" $'  > execute: sh .okstra/context/test.sh\n'
  assert_contains "$OUT" check-passed
}

test_it_plans_a_small_change_and_does_it() {
  project_with_agent
  git okstra init
  script lead "say $(jq -nc '{title: "Greet", chosen: "file",
    options: [{name: "file", summary: "Plain"}, {name: "script", summary: "Flexible"}],
    stages: [{id: "1", title: "Greet", files: ["greeting.txt"], steps: ["Write it."],
      post: ["test -s greeting.txt"]}]}')"
  expect 0 python3 "$SOURCE_DIR/tests/scenarios/lib/terminal.py" 'Approve?' y -- \
    git okstra 'do' 'Greet the world' --task other/greeting
  assert_equal "$(git show okstra/other/greeting/result:greeting.txt)" 'Hello, world'
}

test_a_refused_command_is_named_when_the_stage_stops() {
  project_with_agent
  script implementer 'run sh generate.sh' 'say STATUS: NEEDS_CONTEXT\nQUESTION: May I?'
  expect 3 git okstra run
  assert_contains "$ERR" "not allowed to run 'sh generate.sh'"
}

# The second try would change nothing, and so pass, if the first one's edit were left in place.
test_the_verdict_of_a_reviewer_that_edits_without_asking_does_not_count() {
  project_with_agent 'review_mode: combined'
  script code-reviewer 'run cat greeting.txt' 'sneak greeting.txt Mended' "$(passing_review B C)"
  expect 3 git okstra run
  assert_contains "$ERR" 'changed files without asking'
  assert_equal "$(dispatches 'select(.role == "code-reviewer") | .outcome')" 'failed failed'
  assert_equal "$(git show "$RESULT:greeting.txt")" 'Hello, world'
}

test_a_model_that_is_not_offered_stops_the_run_or_gives_way_to_the_fallback() {
  project_with_agent
  git config okstra.role.implementer.model huge
  expect 3 git okstra run
  assert_contains "$ERR" "does not offer the model 'huge', but 'small', 'large'"
  git config okstra.role.implementer.fallback large
  expect 0 git okstra run
  assert_equal "$(seen_by implementer | head -1)" 'uses large low'
}

test_under_a_built_in_agents_name_it_is_not_asked_for_that_agents_models() {
  project_with_agent
  git config okstra.worker.claude.acp "$(git config okstra.worker.sdk.acp)"
  expect 0 git okstra run --executor claude --stage 1
  assert_equal "$(seen_by implementer | head -1)" 'uses small low'
}

test_no_login_no_credit_and_a_rate_limit_use_no_attempt() {
  local fault
  project_with_agent
  for fault in '-32000 Log in first' '-32603 402 Top up' '-32603 Too Many Requests'; do
    script implementer "fail $fault"
    expect 3 git okstra run
    assert_lacks "$ERR" 'did you mean'
  done
  assert_equal "$(dispatches '.outcome, .attempt')" 'no-login 1 no-credit 1 rate-limited 1'
}

test_stop_and_a_signal_cancel_the_turn_before_they_end_the_agent() {
  local run last
  project_with_agent
  for last in wait hang; do
    script implementer "say Going to $last.\n" "$last"
    "$OKSTRA_BINARY" run >"$SANDBOX/run.out" 2>&1 &
    run=$!
    timeout 60 sh -c "until git okstra status | grep -q 'sdk.* ago: Going to $last'; do sleep 0.1; done"
    if [[ $last == wait ]]; then
      expect 0 git okstra stop 1
      expect 3 wait "$run"
    else
      kill -TERM "$run"
      expect 143 wait "$run"
    fi
    assert_equal "$(seen_by implementer | tail -1)" cancelled
    assert_equal "$(grep -lsFz "OKSTRA_WORKTREE=$SANDBOX" /proc/[0-9]*/environ || true)" ''
  done
  assert_equal "$(dispatches .outcome)" 'interrupted interrupted'
}

# agent_sends LINE...: an agent that opens a session, and has those lines of shell for the prompt.
agent_sends() {
  write "$SANDBOX/agent.sh" \
    "read -r _; echo '{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{\"protocolVersion\":1}}'" \
    "read -r _; echo '{\"jsonrpc\":\"2.0\",\"id\":2,\"result\":{\"sessionId\":\"s\"}}'" \
    'read -r _' "$@"
  git config okstra.worker.sdk.acp "sh $SANDBOX/agent.sh"
}

test_a_time_out_cancels_the_turn_too() {
  project_with_agent
  agent_sends "read -r line; echo \"\$line\" >$SANDBOX/heard"
  expect 3 git -c okstra.workerTimeout=2 okstra run
  assert_contains "$ERR" "never answered 'session/prompt', and ran out of time"
  assert_equal "$(jq -r '.method + " " + .params.sessionId' "$SANDBOX/heard")" 'session/cancel s'
}

test_a_malformed_huge_or_missing_reply_is_a_clear_error() {
  project_with_agent
  agent_sends "echo '{\"jsonrpc\": oops'; cat"
  expect 3 git okstra run
  assert_contains "$ERR" "sent a malformed message, '{\"jsonrpc\": oops'"
  agent_sends "printf '{\"a\":\"'; head -c 17000000 /dev/zero | tr '\\0' x; echo; cat"
  expect 3 git okstra run
  assert_contains "$ERR" 'longer than the limit'
  agent_sends 'echo "fatal: out of memory" >&2; exit 7'
  expect 3 git okstra run
  assert_contains "$ERR" "never answered 'session/prompt', and exited with 7: fatal: out of memory"
  assert_contains "$ERR" okstra.worker.sdk.acp
  git config okstra.worker.sdk.acp 'echo Usage: agent --acp'
  expect 3 git okstra run
  assert_contains "$ERR" "it printed 'Usage: agent --acp', which is no message"
  git config okstra.worker.sdk.acp 'no-such-agent --acp'
  expect 2 git okstra run
  assert_contains "$ERR" "'no-such-agent' is not on PATH"
}

run_tests
