# shellcheck shell=bash
# The task of tests/agents/plan.md, which the scenarios of real agents carry out.

export RESULT=okstra/demo/greeting/result

# dispatches FILTER: that part of each dispatch in the ledger, separated by spaces.
dispatches() {
  jq -rs "map(select(.kind == \"dispatch\") | $1) | join(\" \")" \
    .git/okstra/tasks/demo/greeting/consumers.jsonl
}
