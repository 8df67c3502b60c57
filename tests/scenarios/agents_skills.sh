#!/usr/bin/env bash
# The real claude, codex and gemini programs, started as a person would, after `init --agent`.
# shellcheck source=tests/agents/offline.sh
. "$(dirname "$0")/../agents/offline.sh"
# shellcheck source=tests/scenarios/lib/harness.sh
. "$(dirname "$0")/lib/harness.sh"
# shellcheck source=tests/scenarios/lib/plans.sh
. "$(dirname "$0")/lib/plans.sh"

# finds_the_skills AGENT ARGUMENT...: the agent tells the model of each skill, and of the tools.
finds_the_skills() {
  local skill
  start_model
  new_repository
  git okstra init --agent "$1"
  printf '[projects."%s"]\ntrust_level = "trusted"\n' "$PWD" >>"$MODEL_DIR/home/.codex/config.toml"
  echo "{\"$PWD\": \"TRUST_FOLDER\"}" >"$MODEL_DIR/home/.gemini/trustedFolders.json"
  script_model <<<$'when .\nsay Hello.'
  expect 0 timeout 120 "$MODEL_DIR/$1" "${@:2}" <<<'What can you do?'
  for skill in "$SOURCE_DIR"/templates/agents/skills/*; do
    grep -qF "${skill##*/}" "$MODEL_DIR/last-request.json"
  done
  # Codex names only the server, with its instructions, until the model asks for more.
  grep -qE 'mcp_+okstra(_+stage_done|: git okstra carries out)' "$MODEL_DIR/last-request.json"
}

test_claude_finds_the_skills_and_tools() { finds_the_skills claude -p; }
test_codex_finds_the_skills_and_tools() { finds_the_skills codex exec -; }

# With nobody to ask, it leaves out the tools that no policy allows.
test_gemini_finds_the_skills_and_tools() {
  write policy.toml '[[rule]]' 'mcpName = "okstra"' 'toolName = "*"' 'decision = "allow"' 'priority = 100'
  finds_the_skills gemini -m gemini-2.5-flash --skip-trust --policy "$PWD/policy.toml"
}

test_the_hook_saves_a_subagents_review_and_lets_another_subagent_be() {
  start_model
  approve_plan '1;;a.txt'
  git okstra init --agent claude
  complete_stage 1 a.txt
  script_model <<'END'
when Look after the task
delegate Count the files
delegate Judge stage 1
say All done.
when Count the files
say There are two.
when Judge stage 1.*saved: .*T1-B-report.md
say It passed, and the report is saved.
when Judge stage 1
say <<<REVIEW fid=plan tid=T1 phase=B verdict=PASS>>>\nIt meets the plan.\n<<<END>>>
END
  expect 0 timeout 120 "$MODEL_DIR/claude" -p --permission-mode default --output-format stream-json \
    --verbose --include-hook-events <<<'Look after the task'

  assert_equal "$(jq -cs 'map(select(.subtype == "hook_response") | [.exit_code, .output != ""])' \
    <<<"$OUT")" '[[0,false],[2,true],[0,false]]'
  assert_contains "$(tool_result 'Look after' 1)" 'There are two.'
  assert_contains "$(tool_result 'Look after' 2)" 'the report is saved'
  assert_contains "$(<.okstra/tasks/plans/plan/reviews/T1-B-report.md)" 'It meets the plan.'
  assert_equal "$(jq -r 'select(.kind == "review") | .reviewer' "$STATE/consumers.jsonl")" general-purpose
}

run_tests
