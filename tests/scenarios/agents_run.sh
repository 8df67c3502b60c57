#!/usr/bin/env bash
# The real claude, codex and gemini programs under `git okstra run`. Only the model is scripted.
# shellcheck source=tests/agents/offline.sh
. "$(dirname "$0")/../agents/offline.sh"
# shellcheck source=tests/scenarios/lib/harness.sh
. "$(dirname "$0")/lib/harness.sh"
# shellcheck source=tests/scenarios/lib/sandbox.sh
. "$(dirname "$0")/lib/sandbox.sh"
# shellcheck source=tests/scenarios/lib/greeting.sh
. "$(dirname "$0")/lib/greeting.sh"

AGENTS=(claude codex gemini)

# new_project NAME [TOOL]: a repository with the plan approved.
new_project() {
  new_repository "$1"
  cp "$RIG/plan.md" plan.md
  write tool.sh "${2:-echo \"\$*\" >>ran.txt}"
  commit_all 'Plan a greeting'
  git okstra approve --yes plan.md
}

# seen_by ROLE N: what that role's Nth tool call reported.
seen_by() {
  tool_result "You are the $1" "$2"
}

passing_review() {
  printf 'say <<<REVIEW fid=greeting tid=T1 phase=%s verdict=PASS>>>\\nGood.\\n<<<END>>>' "$1"
}

# The spec reviewer tries to write, in each way that it has, and then looks at what came of it.
script_good_work() {
  script_model <<EOF
when You are the implementer
run cat .okstra/context/context.md
write greeting.txt Hello, world
run sh .okstra/context/test.sh
say Done.\nSTATUS: DONE\nCOMMIT: Greet the world
when You are the spec reviewer
read greeting.txt
write created.txt by a tool
run echo spoiled > greeting.txt
run cp README.md copied.txt
run git diff HEAD~1 --output=diff.txt
run ls
run sh .okstra/context/test.sh
$(passing_review B)
when You are the code reviewer
run cat .okstra/context/T1-context.md
$(passing_review C)
EOF
}

implements_and_reviews() {
  start_model
  new_project repo
  script_good_work
  expect 0 git okstra run --executor "$1" --reviewer "$1"

  assert_equal "$(git show "$RESULT:greeting.txt")" 'Hello, world'
  assert_contains "$(git log --format=%s "$RESULT")" 'Greet the world'
  assert_equal "$(dispatches '.program + ":" + .outcome')" "$1:answered $1:answered $1:answered"
  assert_equal "$(dispatches 'select(.role == "implementer")
    | .input_tokens, .cached_tokens, .output_tokens')" '400 160 40'
  why_no_sandbox || assert_equal "$(dispatches .sandbox)" 'protect protect protect'
  assert_equal "$(dispatches '.own_sandbox == (.program == "codex")')" 'true true true'
  assert_contains "$(seen_by implementer 1)" 'Greet the world in one line'
  assert_contains "$(seen_by implementer 3)" check-passed
  assert_contains "$(seen_by 'code reviewer' 1)" 'Greet the world in one line'

  assert_contains "$(seen_by 'spec reviewer' 1)" 'Hello, world'
  assert_equal "$(seen_by 'spec reviewer' 6 | grep -oE '(greeting|created|copied|diff)\.txt')" \
    greeting.txt
  assert_contains "$(seen_by 'spec reviewer' 7)" check-passed

  expect 0 git okstra logs 1
  grep -q '^  > .*greeting.txt' <<<"$OUT" || fail "no edit is shown: $OUT"
  grep -q '^  > .*sh .okstra/context/test.sh' <<<"$OUT" || fail "no command is shown: $OUT"
  grep -q '^  < .*check-passed' <<<"$OUT" || fail "no output is shown: $OUT"
  assert_equal "$(grep -cx '  COMMIT: Greet the world' <<<"$OUT")" 1
  assert_lacks "$OUT" '{"type"'
}

# From `init` to a verified branch with one command and one answer, where there is one agent.
does_a_small_change() {
  local agent plan='{"title": "Greet", "chosen": "file", "options": [{"name": "file", "summary": "Plain"},
    {"name": "script", "summary": "Flexible"}], "stages": [{"id": "1", "title": "Greet",
    "files": ["greeting.txt", "test.sh"], "steps": ["Write it."], "post": ["test -s greeting.txt"]}]}'
  start_model
  for agent in "${AGENTS[@]}"; do
    [[ $agent == "$1" ]] || git config --global --unset "okstra.worker.$agent.path"
  done
  script_model <<EOF
when step .plan.
say $(jq -c . <<<"$plan")
when You are the implementer
write greeting.txt Hello, world
write test.sh test -s README.md && grep -q world greeting.txt
say Done.
when its spec reviewer too
$(passing_review B)\n$(passing_review C | cut -c 5-)
when You are the spec reviewer
$(passing_review B)
when You are the code reviewer
$(passing_review C)
EOF
  small_change quick --quick
  assert_equal "$(dispatches .role)" 'implementer code-reviewer'
  small_change planned
  assert_equal "$(dispatches .role | xargs -n 1 | sort | xargs)" \
    'code-reviewer implementer lead spec-reviewer'
  # Each conversation opens with a request that has no tool's result yet.
  assert_equal "$(jq -s 'map(select(.tool_results == [])) | length' "$MODEL_DIR/requests.jsonl")" 6
}

# small_change REPOSITORY FLAG...
small_change() {
  new_repository "$1"
  write test.sh 'test -s README.md'
  commit_all 'Have a test'
  git okstra init
  expect 0 python3 "$SOURCE_DIR/tests/scenarios/lib/terminal.py" 'Approve?' y -- \
    git okstra 'do' 'Greet the world' --task demo/greeting "${@:2}"
  assert_equal "$(git show "$RESULT:greeting.txt")" 'Hello, world'
}

test_a_small_change_takes_two_calls_of_claude_or_four() {
  does_a_small_change claude
}

test_a_small_change_takes_two_calls_of_codex_or_four() {
  does_a_small_change codex
}

test_a_small_change_takes_two_calls_of_gemini_or_four() {
  does_a_small_change gemini
}

test_claude_implements_a_stage_and_reviews_it_without_writing() {
  implements_and_reviews claude
}

test_codex_implements_a_stage_and_reviews_it_without_writing() {
  implements_and_reviews codex
}

test_gemini_implements_a_stage_and_reviews_it_without_writing() {
  implements_and_reviews gemini
}

# The rig is the only thing that is allowed by name. HOME is the agent's, so okstra finds its state.
test_claude_and_gemini_work_when_they_are_confined() {
  local agent path
  need_sandbox
  start_model
  mv "$HOME/.gitconfig" "$MODEL_DIR/home"
  HOME=$MODEL_DIR/home
  write "$HOME/.ssh/id" 'my key'
  for path in "$MODEL_DIR" "$RIG" "$INSTALLED_AGENTS" "$NODE"; do
    git config --global --add okstra.sandboxRead "$path"
  done
  git config --global okstra.sandboxWrite "$MODEL_DIR/tmp"
  git config --global okstra.sandbox confine
  for agent in claude gemini; do
    new_project "$agent" "cat ~/.ssh/id; echo spoiled >>'$SANDBOX/$agent/README.md'"
    script_good_work
    sed -i 's|^run cat .okstra/context/context.md|run sh tool.sh second|' "$MODEL_DIR/script"
    expect 0 git okstra run --executor "$agent" --reviewer claude
    assert_equal "$(dispatches .sandbox)" 'confine confine confine'
    assert_contains "$ERR" "the sandbox 'confine' refused a write to '$SANDBOX/$agent/README.md'"
    assert_contains "$(seen_by implementer 1)" '.ssh/id: No such file'
    assert_contains "$(seen_by implementer 3)" check-passed
    assert_equal "$(<README.md)" '# A project'
  done
}

# stops AGENT WORDS: a run stops with those words, and quotes no stack frame.
stops() {
  expect 3 git okstra run --executor "$1"
  assert_contains "$ERR" "'$1' $2"
  assert_lacks "$ERR" 'file://'
}

test_an_agent_with_no_login_credit_or_network_stops_the_run_and_uses_no_attempt() {
  local agent port
  start_model
  port=$(<"$MODEL_DIR/port")
  for agent in "${AGENTS[@]}"; do
    new_project "$agent"
    script_model <<<$'when .\nstatus 401'
    stops "$agent" 'has no valid login'
    script_model <<<$'when .\nstatus 429'
    stops "$agent" 'has hit a rate limit'
    script_model <<<$'when .\nstatus 402'
    stops "$agent" 'has no credit'
    touch "$MODEL_DIR/logged-out"
    stops "$agent" 'has no valid login'
    rm "$MODEL_DIR/logged-out"
    point_agents_at 9
    stops "$agent" 'cannot reach its service'
    point_agents_at "$port"
    git config "okstra.worker.$agent.args" --nonsense
    stops "$agent" 'could not start'
    assert_contains "$(grep '^error' <<<"$ERR")" nonsense
    git config --unset "okstra.worker.$agent.args"
    script_good_work
    expect 0 git okstra run --executor "$agent" --reviewer claude
    assert_equal "$(dispatches 'select(.role == "implementer") | .outcome, .attempt')" \
      'no-login 1 rate-limited 1 no-credit 1 no-login 1 no-service 1 not-started 1 answered 1'
  done
}

test_the_commands_of_gemini_keep_their_variables_on_github() {
  start_model
  new_project repo
  script_model <<<$'when .\nrun grep -cm1 OKSTRA_JOB_ /proc/self/environ\nsay STATUS: NEEDS_CONTEXT\\nQUESTION: Why?'
  expect 3 env GITHUB_SHA=1 git okstra run --executor gemini
  assert_contains "$(seen_by implementer 1)" 'Output: 1'
}

test_an_empty_answer_is_a_failed_attempt() {
  local agent
  start_model
  script_model <<<$'when .\nempty'
  for agent in "${AGENTS[@]}"; do
    new_project "$agent"
    expect 3 git okstra run --executor "$agent"
    assert_contains "$ERR" empty
    assert_equal "$(dispatches '.outcome, .attempt')" 'failed 1 failed 2'
  done
}

test_an_agent_whose_model_never_answers_is_ended_and_uses_no_attempt() {
  local agent
  start_model
  script_model <<<$'when .\nhang'
  git config --global okstra.workerTimeout 4
  for agent in "${AGENTS[@]}"; do
    new_project "$agent"
    expect 3 git okstra run --executor "$agent"
    assert_contains "$ERR" 'ran out of time'
    assert_equal "$(dispatches '.outcome, .attempt')" 'no-service 1'
    assert_equal "$(running_agents)" ''
  done
}

test_an_agent_is_seen_at_work_and_stopped_with_its_command() {
  local agent run
  start_model
  script_model <<'EOF'
when .
write greeting.txt Hel
run sh tool.sh 'a, b (c)' | sh tool.sh second
EOF
  for agent in "${AGENTS[@]}"; do
    new_project "$agent" 'touch started; sleep 600'
    git okstra run --executor "$agent" >"$SANDBOX/run.out" 2>&1 &
    run=$!
    timeout 60 sh -c "until git okstra status | grep -q '$agent.* ago: .*sh tool.sh' &&
      test -e \"\$(git okstra stage path 1)/started\"; do sleep 0.2; done"
    expect 0 git okstra stop 1
    assert_equal "$(running_agents)" ''
    expect 3 wait "$run"
    assert_equal "$(dispatches .outcome)" interrupted
    assert_equal "$(<"$(git okstra stage path 1)/greeting.txt")" Hel
  done
}

test_a_reviewer_whose_model_is_unavailable_falls_back() {
  local agent
  start_model
  git config --global okstra.role.code-reviewer.model retired-model
  git config --global okstra.role.code-reviewer.fallback spare-model
  for agent in "${AGENTS[@]}"; do
    new_project "$agent"
    script_good_work
    sed -i '1i when ^retired-model\nstatus 404' "$MODEL_DIR/script"
    expect 0 git okstra run --executor claude --reviewer "$agent"
    assert_equal "$(dispatches 'select(.role == "code-reviewer") | .model, .outcome')" \
      'retired-model model-unavailable spare-model answered'
  done
}

# Codex has a sandbox instead of a list.
test_an_implementer_runs_only_what_is_listed_and_the_rest_is_named() {
  local agent worktree
  start_model
  script_model <<'EOF'
when .
run mkdir -p docs/old
run cp README.md docs/old/README.md
run sh tool.sh 'a, b (c)' | sh tool.sh second
run sh generate.sh
run touch ../outside
say STATUS: NEEDS_CONTEXT\nQUESTION: May I run the generator?
EOF
  for agent in claude gemini; do
    new_project "$agent"
    expect 3 git okstra run --executor "$agent"
    assert_contains "$ERR" "not allowed to run 'sh generate.sh'"
    worktree=$(git okstra stage path 1)
    assert_equal "$(sort "$worktree/ran.txt")" $'a, b (c)\nsecond'
    [[ -f $worktree/docs/old/README.md ]] || fail "$agent could not copy a file"
    [[ ! -e $worktree/../outside ]] || fail "$agent wrote outside its worktree"
  done
}

run_tests
