# shellcheck shell=bash
# For the scenarios of agents that speak the Agent Client Protocol.

# shellcheck source=greeting.sh
source "$SOURCE_DIR/tests/scenarios/lib/greeting.sh"

# new_project NAME [FRONT_MATTER_LINE]: a repository with the plan approved.
new_project() {
  new_repository "$1"
  sed "/^task-id:/a ${2:-review_mode: end-loaded}" "$SOURCE_DIR/tests/agents/plan.md" >plan.md
  commit_all 'Plan a greeting'
  git okstra approve --yes plan.md
}

# passing_review PHASE...: a line of a script.
passing_review() {
  printf 'say '
  printf '<<<REVIEW fid=greeting tid=T1 phase=%s verdict=PASS>>>\\nGood.\\n<<<END>>>\\n' "$@"
}
