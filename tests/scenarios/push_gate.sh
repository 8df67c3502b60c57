#!/usr/bin/env bash
# What git push and check accept.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/plans.sh
source "$(dirname "$0")/lib/plans.sh"
# shellcheck source=lib/reports.sh
source "$(dirname "$0")/lib/reports.sh"

STAGE=okstra/plans/plan/stage-1
RESULT=okstra/plans/plan/result

approve_published_plan() {
  approve_gated_plan "$@"
  add_remote
}

test_a_stray_commit_past_the_hook_is_refused_by_done_and_by_push() {
  approve_published_plan '1;;a'
  enter start
  commit_file a 'work'
  expect 1 commit_file README.md 'stray'
  git commit -q --no-verify -m 'Stray'
  refused 1 "may not change 'README.md'" stage_done
  refused 1 "may not change 'README.md'" git push origin HEAD
  refused 1 "may not change 'README.md'" git push origin "$(git rev-parse HEAD):refs/heads/okstra/x"
  refused 1 "may not change 'README.md'" git okstra check
  git reset -q --hard HEAD~1
  (leave && git switch -q -c side && commit_file stray 'picked')
  git cherry-pick side
  refused 1 "may not change 'stray'" stage_done
  refused 1 "may not change 'stray'" git push origin HEAD
}

test_unfinished_work_goes_under_okstra_only() {
  approve_published_plan '1;;a'
  (enter start && commit_file a 'work')
  git push -q origin "$STAGE"
  refused 1 'that stage is not done' git push origin "$STAGE:refs/heads/public"
  git merge -q "$STAGE"
  refused 1 'that stage is not done' git push origin main
  git reset -q --hard origin/main
  stage_done 1
  git push -q origin "$STAGE:refs/heads/public"
}

test_a_commits_stage_is_known_without_its_trailers() {
  approve_published_plan '1;;a'
  enter start
  write a 'work'
  git add a
  git -c core.hooksPath=/dev/null commit -q -m 'No trailers'
  leave
  git merge -q "$STAGE"
  refused 1 'that stage is not done' git push origin main
}

test_every_ref_of_a_push_is_judged_in_any_order() {
  local work
  approve_published_plan '1;;a'
  git push -q origin main:old
  (enter start && commit_file a 'work')
  work=$(git rev-parse "$STAGE")
  git tag -a -m 'Early' early "$work"
  git tag blob "$work:a"
  commit_file news 'fine'
  refused 1 'is not done' git push origin main :old "$work:refs/heads/x"
  refused 1 'is not done' git push origin "$work:refs/heads/x" :old main
  refused 1 "may not go to 'refs/tags/early'" git push origin main early
  git push -q origin :old main blob
  git push -q origin main
}

test_odd_file_names_get_the_same_verdicts_in_a_push() {
  local name
  approve_published_plan '1;;src/'
  enter start
  for name in '한글 이름' $'two\nlines' "it's \"quoted\"" -dash; do
    commit_file "src/$name" 'in scope'
    git push -q origin HEAD
    commit_file "./$name" 'stray' --no-verify
    refused 1 'may not change' git push origin HEAD
    refused 1 'may not change' stage_done
    git reset -q --hard HEAD~1
    (leave && commit_file ".okstra/briefs/api/$name.md" '# Not a brief' --no-verify)
    refused 1 '.md:1: error' git push origin main
    (leave && git reset -q --hard HEAD~1)
  done
}

test_a_commit_made_after_done_may_not_be_published() {
  approve_published_plan '1;;a'
  complete_stage 1 a
  enter path 1
  commit_file a 'untested' --no-verify
  refused 1 'git okstra stage fix 1' git push origin HEAD:refs/heads/public
}

test_a_required_review_is_waited_for() {
  approve_published_plan 'review_mode: end-loaded' '1;;a'
  complete_stage 1 a
  refused 1 'its phase B review is missing' git push origin "$STAGE:main"
  printf '<<<REVIEW fid=plan tid=T1 phase=%s verdict=%s>>>\nRead.\n<<<END>>>\n' \
    B PASS C READY_TO_MERGE | git okstra review save
  git push -q origin "$STAGE:main"
}

test_the_result_may_be_merged_rebased_or_squashed() {
  local way
  approve_published_plan '1;;a' '2;;b' '3;;c'
  complete_stage 1 a
  complete_stage 2 b
  git okstra integrate
  (enter start 3 && git merge -q "$RESULT" && commit_file c 'unfinished')
  commit_file news 'main moves on'
  git switch -q -c merged main
  git merge -q --no-edit "$RESULT"
  git switch -q -c rebased "$RESULT"
  git rebase -q main
  git switch -q -c squashed main
  git merge -q --squash "$RESULT"
  git commit -q --no-edit
  for way in merged rebased squashed; do
    git init -q --bare "$SANDBOX/$way.git"
    git remote add "$way" "$SANDBOX/$way.git"
    git push -q "$way" origin/main:refs/heads/main
    git switch -q -C main "$way"
    git push -q "$way" main
  done
  git switch -q squashed
  git merge -q --squash okstra/plans/plan/stage-3
  git commit -q --no-edit
  refused 1 'belongs to stage 3' git push origin squashed
}

test_a_pushed_document_has_to_be_valid() {
  approve_published_plan '1;;a'
  install_example_report
  edit "$REPORT" 26s/I-002/I-2/
  commit_all 'Broken' --no-verify
  install_example_report
  refused 1 "$REPORT:26: error: " git push origin main
  refused 1 '[candidate-id]' git push origin main:okstra/draft
  git push -q --no-verify origin main
  commit_file news 'it changes no document'
  git push -q origin main
}

test_check_applies_the_push_gate_to_a_range() {
  approve_plan '1;;a'
  (enter start && commit_file a 'work')
  expect 1 git okstra check "main..$STAGE" --json
  assert_equal "$(jq -c '[.ok, .commits, (.refusals | length)]' <<<"$OUT")" '[false,1,1]'
  stage_done 1
  expect 0 git okstra check "main..$STAGE"
  assert_equal "$OUT" 'CHECK: PASS (1 commit)'
  refused 2 'BASE..HEAD' git okstra check main
  refused 2 "'nowhere' is not a commit" git okstra check nowhere..main
}

test_an_unknown_task_passes_the_hook_and_fails_check() {
  approve_published_plan '1;;a'
  commit_file news 'from afar' --trailer 'Okstra-Task: far/away' --trailer 'Okstra-Stage: 1'
  refused 1 "task 'far/away', which this clone does not know" git okstra check origin/main..
  git push -q origin main
}

test_a_task_without_branches_is_loaded_only_if_its_log_names_a_pushed_commit() {
  local head
  approve_published_plan 'review_mode: end-loaded' '1;;a'
  head=$(
    enter start
    write a 'work'
    git add a
    git -c core.hooksPath=/dev/null commit -q -m 'No trailers'
    stage_done >&2
    git rev-parse HEAD
  )
  git update-ref -d "refs/heads/$STAGE"
  refused 1 'review it' git push origin "$head:refs/heads/feature"
  echo 'damage' >>"$STATE/consumers.jsonl"
  commit_file unrelated 'mine'
  git push -q origin main
  refused 1 'the log is damaged' git push origin "$head:refs/heads/feature"
}

run_tests
