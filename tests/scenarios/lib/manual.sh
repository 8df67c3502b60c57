# shellcheck shell=bash
# What each page of the manual takes for granted before its first example: set_up_<page>, if any.

# A repository with the hooks and the tutorial's plan.
greeter() {
  git init -q ~/greeter
  cd ~/greeter || exit
  git config user.name Ann
  git okstra init
  awk '/^```/ { inside = /file=plan.md/; next } inside' "$SOURCE_DIR/docs/tutorial.md" >plan.md
  git add -A
  git commit -q -m 'Plan a greeter'
}

approved_greeter() {
  greeter
  git okstra approve plan.md --yes
}

# Does the work of whichever stage of that plan it is run in.
write_stage() {
  # shellcheck disable=SC2016  # These are the scripts' own variables.
  case $1 in
    1) echo 'echo "Hello, $1"' >greet.sh ;;
    2) echo 'sh greet.sh "$1" | tr a-z A-Z' >shout.sh ;;
  esac
}

pass_reviews() {
  local phase tid
  for phase in $OKSTRA_PHASES; do
    for tid in $OKSTRA_TIDS; do
      printf '<<<REVIEW fid=%s tid=%s phase=%s verdict=PASS>>>\nFine.\n<<<END>>>\n' \
        "$OKSTRA_FID" "$tid" "$phase"
    done
  done
}

# scripted_worker NAME CODE: a worker that runs CODE with the functions of this file.
scripted_worker() {
  git config "okstra.worker.$1.command" "bash -c 'source \"$SOURCE_DIR/tests/scenarios/lib/manual.sh\"; $2'"
}

# In stage 1's worktree, with its work and a stray file staged.
stray_file() {
  approved_greeter
  cd "$(git okstra stage start 1)" || exit
  write_stage 1
  echo 'An idea' >notes.txt
  git add -A
}

# On a branch that has added a tested feature, and skipped the old test that it breaks.
skipped_test() {
  git init -q ~/slug
  cd ~/slug || exit
  mkdir test
  echo '{"scripts": {"test": "node --test"}}' >package.json
  echo 'module.exports = (text) => text.trim();' >slug.js
  printf '%s\n' "const { test } = require('node:test');" "const { equal } = require('node:assert');" \
    "const slug = require('../slug.js');" '' "test('trims spaces', () => {" "  equal(slug(' a '), 'a');" '});' \
    "test('keeps letters', () => equal(slug('a'), 'a'));" >test/slug.test.js
  git add -A
  git commit -q -m 'Make slugs'
  echo 'module.exports = (text) => text.toLowerCase();' >slug.js
  sed -i.orig "s/^test('trims/test.skip('trims/" test/slug.test.js
  rm test/slug.test.js.orig
  echo "test('lowers', () => equal(slug('A'), 'a'));" >>test/slug.test.js
}

set_up_README() { skipped_test; }
set_up_README.kr() { skipped_test; }
set_up_proof() { skipped_test; }
set_up_page() { approved_greeter; }
set_up_stages() { approved_greeter; }
set_up_agents() { greeter; }

# acp_send JQ_OBJECT [JQ_ARGUMENT...]
acp_send() {
  jq -nc "${@:2}" "{jsonrpc: \"2.0\"} + $1"
}

# acp_ask JQ_OBJECT: asks whether it may make that tool call, and waits for the answer.
acp_ask() {
  acp_send "{id: 0, method: \"session/request_permission\", params: {toolCall: $1,
    options: [(\"allow_once\", \"reject_once\") | {optionId: ., kind: .}]}}"
  read -r _
}

# Stands in for an agent that speaks the Agent Client Protocol.
acp_agent() {
  local answer=Done.
  read -r _ && acp_send '{id: 1, result: {protocolVersion: 1}}'
  read -r _ && acp_send '{id: 2, result: {sessionId: "s"}}'
  read -r _
  if [[ $OKSTRA_ROLE == implementer ]]; then
    acp_ask '{toolCallId: "1", kind: "edit", locations: [{path: "greet.sh"}]}'
    acp_ask '{toolCallId: "2", kind: "execute", rawInput: {command: "npm install"}}'
    acp_ask '{toolCallId: "3", kind: "execute", rawInput: {command: "sh .okstra/context/test.sh"}}'
    write_stage "$OKSTRA_STAGE"
  else
    answer=$(pass_reviews)
  fi
  # shellcheck disable=SC2016  # This is jq's variable.
  acp_send '{method: "session/update", params: {sessionId: "s",
    update: {sessionUpdate: "agent_message_chunk", content: {$text}}}}' --arg text "$answer"
  acp_send '{id: 3, result: {stopReason: "end_turn"}}'
}

set_up_acp() {
  approved_greeter
  mkdir -p ~/bin
  printf '%s\n' '#!/usr/bin/env bash' "source '$SOURCE_DIR/tests/scenarios/lib/manual.sh'" acp_agent >~/bin/qwen
  chmod +x ~/bin/qwen
  PATH=~/bin:$PATH
}

lower_slugs() {
  echo 'module.exports = (text) => text.trim().toLowerCase();' >slug.js
  echo "test('lowers', () => equal(slug('A'), 'a'));" >>test/slug.test.js
  echo 'COMMIT: Make slugs lower case'
}

set_up_do() {
  skipped_test
  git checkout -q .
  git okstra init
  # shellcheck disable=SC2016  # The worker expands it.
  scripted_worker agent 'if [[ $OKSTRA_ROLE == implementer ]]; then lower_slugs; else pass_reviews; fi'
}

set_up_gates() {
  stray_file
  git rm -q -f notes.txt
  git init -q --bare ~/greeter.git
  git remote add origin ~/greeter.git
  git push -q origin main
}

set_up_running() {
  approved_greeter
  # shellcheck disable=SC2016  # The worker expands it.
  scripted_worker coder 'write_stage "$OKSTRA_STAGE"'
  scripted_worker critic pass_reviews
}

# Goes astray in stage 1 until it is given a directive.
work_when_directed() {
  if [[ -e .okstra/context/directive.md ]]; then
    echo "I was told: $(<.okstra/context/directive.md)"
  elif [[ $OKSTRA_STAGE == 1 ]]; then
    echo 'I will write a template engine first.'
    sleep 60
  fi
  write_stage "$OKSTRA_STAGE"
}

set_up_watching() {
  approved_greeter
  scripted_worker coder work_when_directed
  git okstra run --executor coder --stage 1 >/dev/null 2>&1 &
  trap wait EXIT
  timeout 60 sh -c 'until git okstra logs 2>&1 | grep -q template; do sleep 0.1; done'
}

set_up_pull-requests() {
  set_up_running
  git okstra run --executor coder --reviewer critic
  SANDBOX=$HOME/site
  export SANDBOX
  # shellcheck source=forge.sh
  source "$SOURCE_DIR/tests/scenarios/lib/forge.sh"
  add_forge
}

set_up_task-types() {
  git okstra demo --task-type improvement-discovery ~/shop
  cd ~/shop || exit
}

set_up_documents() {
  cp -R "$SOURCE_DIR/tests/examples/report/." "$SOURCE_DIR/tests/examples/brief.md" .
  sed -i.orig 's/I-002/I-2/' final-report.md
}

set_up_teams() {
  greeter
  git clone -q --bare . ~/greeter.git
  git remote add origin ~/greeter.git
  git clone -q -c user.name=Bo ~/greeter.git ~/bo
  git -C ~/bo okstra init
}

set_up_sandbox() {
  greeter
  mkdir ~/data
  # shellcheck disable=SC2016  # The backticks are Markdown.
  sed -i 's|^- post: .*|- post: `touch ~/data/a`|' plan.md
  git okstra approve plan.md --yes
  cd "$(git okstra stage start 1)" || exit
  write_stage 1
}

set_up_files() {
  approved_greeter
  git okstra stage start 1
}

# Does each stage and fix of the week.
work_in_week() {
  # shellcheck disable=SC2016  # These are the script's own variables.
  case $OKSTRA_STAGE in
    1.fix1) printf '%s\n' '#!/bin/sh' 'echo "Hello, $1"' >greet.sh ;;
    task.fix1) sed -i 's/$1/${1:-world}/' greet.sh ;;
    task.fix2) sed -i '1a # Greets whoever is named.' greet.sh ;;
    *) write_stage "$OKSTRA_STAGE" ;;
  esac
}

# What a colleague does on GitHub.
ann() {
  case $1 in
    pushes) github_push "$2" 'echo "#!/bin/sh" >greet.sh' "$4" ;;
    comments) github_thread ann "${@:3}" ;;
    sees)
      write ~/job.log "$7" '##[error]Process completed with exit code 1.'
      github_check "$4" failure ~/job.log
      ;;
  esac
}

# The test gives it $tools, and the harness's functions.
set_up_week() {
  # shellcheck source=github.sh
  source "$SOURCE_DIR/tests/scenarios/lib/github.sh"
  approved_greeter
  add_github
  scripted_worker coder work_in_week
  scripted_worker critic pass_reviews
  git config okstra.role.implementer.worker coder
  git config okstra.role.spec-reviewer.worker critic
  git config okstra.role.code-reviewer.worker critic
}
