#!/usr/bin/env bash
# The real qwen and opencode programs, through the Agent Client Protocol. Only the model is scripted.
# shellcheck source=tests/agents/offline.sh
. "$(dirname "$0")/../agents/offline.sh"
# shellcheck source=tests/scenarios/lib/harness.sh
. "$(dirname "$0")/lib/harness.sh"
# shellcheck source=tests/scenarios/lib/acp.sh
. "$(dirname "$0")/lib/acp.sh"
# shellcheck source=tests/scenarios/lib/sandbox.sh
. "$(dirname "$0")/lib/sandbox.sh"

# The reviewer tries to write in both ways that it has, and then looks at what came of it.
implements_and_reviews() {
  new_project repo 'review_mode: combined'
  script_model <<EOF
when You are the implementer
write greeting.txt Hello, world
run sh generate.sh
run sh .okstra/context/test.sh
say Done.\nSTATUS: DONE\nCOMMIT: Greet the world
when its spec reviewer too
write created.txt by a tool
run cp README.md copied.txt
run ls
$(passing_review B C)
EOF
  expect 0 git okstra run --executor "$1" --reviewer "$1"

  assert_equal "$(git show "$RESULT:greeting.txt")" 'Hello, world'
  assert_contains "$(git log --format=%s "$RESULT")" 'Greet the world'
  assert_equal "$(dispatches '.program + ":" + .outcome')" 'acp:answered acp:answered'
  why_no_sandbox || assert_equal "$(dispatches .sandbox)" 'protect protect'
  assert_contains "$(tool_result 'You are the implementer' 3)" check-passed
  assert_equal "$(tool_result 'reviewer too' 3 | grep -oE '(greeting|created|copied)\.txt')" greeting.txt
  assert_equal "$(running_agents)" ''

  expect 0 git okstra logs 1
  assert_equal "$(grep -c '^  > edit: .*greeting.txt' <<<"$OUT")" 1
  assert_equal "$(grep -c '^  > execute: sh .okstra/context/test.sh' <<<"$OUT")" 1
  assert_contains "$OUT" 'okstra refused execute: sh generate.sh'
  assert_lacks "$OUT" jsonrpc
}

test_qwen_code_implements_a_stage_and_reviews_it_without_writing() {
  start_model
  add_acp_agents
  implements_and_reviews qwen
  assert_equal "$(dispatches 'select(.role == "implementer")
    | .input_tokens, .cached_tokens, .output_tokens')" '400 160 40'
}

test_opencode_does_so_too_with_the_model_of_each_role() {
  start_model
  add_acp_agents
  git config --global okstra.role.code-reviewer.model scripted/strong
  implements_and_reviews opencode
  assert_equal "$(jq -r .model "$MODEL_DIR/requests.jsonl" | uniq | xargs)" 'usual strong'
}

test_an_agent_whose_key_is_refused_uses_no_attempt() {
  start_model
  add_acp_agents
  new_project repo
  script_model <<<$'when .\nstatus 401'
  expect 3 git okstra run --executor qwen --reviewer qwen
  assert_contains "$ERR" "'qwen' has no valid login: got HTTP 401"
  assert_equal "$(dispatches '.outcome, .attempt')" 'no-login 1'
}

run_tests
