# shellcheck shell=bash
# For the scenarios of agents that speak the Agent Client Protocol.

export RESULT=okstra/demo/greeting/result

# new_project NAME [FRONT_MATTER_LINE]: a repository with the plan approved.
new_project() {
  new_repository "$1"
  sed "/^task-id:/a ${2:-review_mode: end-loaded}" "$SOURCE_DIR/tests/agents/plan.md" >plan.md
  commit_all 'Plan a greeting'
  git okstra approve --yes plan.md
}

# dispatches FILTER: that part of each dispatch in the ledger, separated by spaces.
dispatches() {
  jq -rs "map(select(.kind == \"dispatch\") | $1) | join(\" \")" \
    .git/okstra/tasks/demo/greeting/consumers.jsonl
}

# passing_review PHASE...: a line of a script.
passing_review() {
  printf 'say '
  printf '<<<REVIEW fid=greeting tid=T1 phase=%s verdict=PASS>>>\\nGood.\\n<<<END>>>\\n' "$@"
}
