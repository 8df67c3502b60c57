# shellcheck shell=sh disable=SC2016,SC2034,SC2154 # start.sh sets the variables, and `show` expands.

brief=.okstra/briefs/health/scan-shop.md
run=.okstra/tasks/health/scan-shop/runs/improvement-discovery/001
report=$run/final-report.md

for name in claude codex gemini; do
  worker "$name" worker.sh
done

step 'A brief names some paths and lenses, and nothing to look for'
show "grep -E '^(scan-scope|out-of-scope|priority-lenses|candidate-cap):' $brief"

step 'Three analysers look apart; okstra checks their evidence, and has them vote'
show "git okstra run --task-type improvement-discovery --task-brief $brief --yes"

step 'The candidates, ranked by code, in all four classes of consensus'
show "report=$report"
show 'grep "^| I-" $report | cut -d "|" -f 2,4,6,8'

step 'Dissent stays visible, and the invented finding is dropped in plain sight'
show 'grep -E "says DISAGREE|was dropped" $report'

step 'The commit gate counts the votes again, so nobody can improve on them'
cp "$report" .demo/report.md
show 'sed "s/| contested |/| full |/" .demo/report.md >$report && git add -A'
refused 'git commit -q -m "Report on the shop"' '[consensus-computed]'

step 'It accepts the report as it was written'
show 'cp .demo/report.md $report && git add -A'
show 'git commit -q -m "Report on the shop" && git log --oneline -1'

invite "cat $report" "cat $run/state/phase-1.5-grilling.md" \
  "git okstra brief --from $report --candidate I-001"
