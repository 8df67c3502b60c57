# shellcheck shell=bash
# The example brief and report in a project, and one way after another to break the report.

BRIEF=.okstra/briefs/health/scan-orders.md
RUN_DIR=.okstra/tasks/health/scan-orders/runs/improvement-discovery/001
REPORT=$RUN_DIR/final-report.md
GRILLING_LOG=$RUN_DIR/state/phase-1.5-grilling.md

# Puts them below the current folder, replacing what is there.
install_example_report() {
  mkdir -p "$(dirname "$BRIEF")" "$RUN_DIR"
  cp "$EXAMPLES/brief.md" "$BRIEF"
  cp -R "$EXAMPLES/report/." "$RUN_DIR"
}

# edit FILE SED_SCRIPT
edit() {
  sed -e "$2" "$1" >"$SANDBOX/.edited"
  cp "$SANDBOX/.edited" "$1"
}

# The rule, the file and line that must be named, then the file to break and a sed script or "rm".
breakages() {
  cat <<EOF
candidate-columns    $REPORT:23       $REPORT       23s/Effort/Size/
candidate-columns    $REPORT:23       $REPORT       23s/Severity | Effort/Effort | Severity/
candidate-columns    $REPORT:26       $REPORT       26s/ S |//
candidate-columns    $REPORT:25       $REPORT       25s/one query/one | query/
candidate-columns    $REPORT:28       $REPORT       26G
candidate-id         $REPORT:26       $REPORT       26s/I-002/I-2/
candidate-id         $REPORT:27       $REPORT       27s/I-003/I-001/
candidate-lens       $REPORT:25       $REPORT       25s/performance/speed/
candidate-lens       $REPORT:27       $REPORT       27s/architecture/architecture, dx/
candidate-scope      $REPORT:25       $REPORT       25s,app/orders/list.py,,
candidate-scope      $REPORT:25       $REPORT       25s,app/orders/,app/orders-old/,
candidate-scope      $REPORT:25       $REPORT       25s,app/orders/,app/orders/../billing/,
candidate-scope      $REPORT:27       $REPORT       27s,app/orders/,app/orders/legacy/,
candidate-scope      $REPORT:26       $GRILLING_LOG /login.py/d
candidate-cap        $REPORT:28       $REPORT       27{p;s/I-003/I-004/;}
candidate-cap        $REPORT:27       $BRIEF        s/cap: 3/cap: 2/
candidate-cap        $BRIEF:16        $BRIEF        s/cap: 3/cap: 13/
candidate-sources    $REPORT:26       $REPORT       26s/codex/report-writer/
candidate-sources    $REPORT:26       $REPORT       26s/codex:3.2/codex/
candidate-sources    $REPORT:26       $REPORT       26s/codex/claude/
candidate-sources    $REPORT:25       $REPORT       25s/full/unanimous/
candidate-next-phase $REPORT:26       $REPORT       26s/error-analysis/implementation/
verdict-token        $REPORT:15       $REPORT       s/candidates-ready/accepted/
verdict-token        $REPORT:15       $REPORT       s/candidates-ready/no-candidates/
verdict-token        $REPORT:15       $REPORT       25,27d
verdict-match        $REPORT:5        $REPORT       5s/Pick the/Drop the/
grilling-log         $REPORT:21       $GRILLING_LOG rm
grilling-log         $GRILLING_LOG:1  $GRILLING_LOG /Resolved lenses/d
lens-list            $GRILLING_LOG:16 $GRILLING_LOG s/security/safety/
lens-list            $BRIEF:13        $BRIEF        13s/security/safety/
blocked-needs-item   $REPORT:15       $REPORT       s/candidates-ready/blocked/
report-brief         $REPORT:21       $BRIEF        rm
section              $REPORT:1        $REPORT       /Primary Evidence/d
EOF
}

# for_each_breakage COMMAND...: after each breakage of a fresh example, the command has to exit
# with 1 and name the file, the line and the rule. The example is whole again afterwards.
for_each_breakage() {
  local rule place file script
  while read -r -u 3 rule place file script; do
    install_example_report
    if [[ $script == rm ]]; then
      rm "$file"
    else
      edit "$file" "$script"
    fi
    expect 1 "$@"
    grep -q "^$place: error: .* \[$rule\]\$" <<<"$ERR" ||
      fail "'$script' on $file did not give [$rule] at $place:"$'\n'"$ERR"
  done 3< <(breakages)
  install_example_report
}
