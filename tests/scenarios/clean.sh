#!/usr/bin/env bash
# What clean removes, and what it must keep.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/team.sh
source "$(dirname "$0")/lib/team.sh"

stage_branches() {
  git for-each-ref --format='%(refname:lstrip=5)' refs/heads/okstra | xargs
}

test_finished_worktrees_go_and_unmerged_branches_stay() {
  local before
  approve_plan '1;;a' '2;;b'
  complete_stage 1 a
  git okstra stage start 2
  before=$(footprint)
  expect 0 git okstra clean --dry-run
  assert_contains "$OUT" "would remove worktree $(git okstra stage path 1)"
  assert_equal "$(footprint)" "$before"
  expect 0 git okstra clean
  assert_contains "$OUT" 'kept branch okstra/plans/plan/stage-1: it is not merged'
  assert_lacks "$(git worktree list)" stage-1
  assert_contains "$(git worktree list)" stage-2
}

test_uncommitted_work_is_kept_and_named_whatever_status_hides() {
  git config --global protocol.file.allow always
  git config --global status.showUntrackedFiles no
  git config --global diff.ignoreSubmodules all
  git config --global submodule.library.ignore all
  git config --global status.short true
  git config --global status.branch true
  git config --global status.relativePaths false
  new_repository library
  new_repository repo
  git submodule -q add "$SANDBOX/library" library
  approve_plan '1;;a;touch made' '2;;b' '3;;made' '4;;d'
  complete_stage 1 a
  complete_stage 2 b
  complete_stage 4 d
  write "$(git okstra stage path 1)/notes.txt" 'mine'
  write "$(git okstra stage path 2)/library/README.md" 'edited'
  write "$(git okstra stage start 3)/made" "stage 1's by-product is this stage's work"
  git okstra stage release 3
  (enter path 4 && git switch -q --detach && commit_file d 'on no branch')
  expect 0 git okstra clean
  assert_contains "$OUT" "stage-1: it has uncommitted work: 'made', 'notes.txt'"
  assert_contains "$OUT" "stage-2: it has uncommitted work: 'library'"
  assert_contains "$OUT" "stage-3: it has uncommitted work: 'made'"
  assert_contains "$OUT" 'stage-4: its HEAD is detached'
  assert_lacks "$OUT" removed
}

# with_library STAGE...: a plan in a repository whose submodule has a tag that is on no branch.
with_library() {
  git config --global protocol.file.allow always
  new_repository library
  git tag v1 "$(git commit-tree -m 'Released from no branch' 'HEAD^{tree}')"
  new_repository repo
  git submodule -q add "$SANDBOX/library" library
  approve_plan "$@"
}

test_a_submodules_own_commits_and_files_are_kept_wherever_they_are() {
  local stage
  with_library '1;;a' '2;;b' '3;;c' '4;;d' '5;;e,made'
  for stage in 1:a 2:b 3:c 4:d; do complete_stage "${stage%:*}" "${stage#*:}"; done
  (enter path 1 && cd library && git tag v2 "$(git commit-tree -m 'Mine' 'HEAD^{tree}')")
  (enter path 2 && git -C library branch mine "$(git -C library commit-tree -m 'Mine' 'HEAD^{tree}')" &&
    git submodule -q deinit library)
  (enter path 3 && git submodule -q deinit library && write library/notes mine)
  (enter start 5 && git init -q made && git -C made commit -q --allow-empty -m 'Mine' &&
    git okstra stage 'done' -m 'A repository that was made in place')
  expect 0 git okstra clean
  for stage in 1 2 5; do
    assert_contains "$OUT" "stage-$stage: a submodule has commits that its remote may lack"
  done
  assert_contains "$OUT" "stage-3: it has uncommitted work: 'library'"
  assert_lacks "$(git worktree list)" stage-4
}

test_what_only_a_deleted_worktree_held_outlives_it() {
  local command commit inner kept
  with_library '1;;a' '2;;b'
  complete_stage 1 a
  git okstra stage start 2
  mv ~/.okstra "$SANDBOX/another-disk"
  ln -s "$SANDBOX/another-disk" ~/.okstra
  for command in '1 clean' '2 stage start 2'; do
    enter path "${command%% *}"
    git switch -q --detach
    commit_file "only-${command%% *}" 'on no branch'
    commit=$(git rev-parse HEAD)
    (cd library && commit_file inner "$command")
    inner=$(git -C library rev-parse HEAD)
    cd "$SANDBOX/repo" || exit
    rm -rf "$OLDPWD"
    # shellcheck disable=SC2086 # These are the command's words.
    expect 0 git okstra ${command#* }
    assert_contains "$ERR" "it is kept as refs/okstra/retired/$commit"
    assert_equal "$(git rev-parse "refs/okstra/retired/$commit")" "$commit"
    kept=(.git/okstra/tasks/plans/plan/set-aside/stage-"${command%% *}"-*/modules/library)
    assert_equal "$(git -C "${kept[0]}" log -1 --format=%H)" "$inner"
  done
  assert_lacks "$(git worktree list)" stage-1
}

with_nested_library() {
  git config --global protocol.file.allow always
  new_repository inner
  new_repository library
  git submodule -q add "$SANDBOX/inner" inner
  git config --file .gitmodules submodule.inner.ignore dirty
  commit_all 'Nest'
  new_repository repo
  git submodule -q add "$SANDBOX/library" library
  approve_plan '1;;a'
}

test_work_in_a_nested_submodule_is_kept_though_it_is_set_to_be_ignored() {
  with_nested_library
  complete_stage 1 a
  write "$(git okstra stage path 1)/library/inner/notes" mine
  expect 0 git okstra clean
  assert_contains "$OUT" "stage-1: it has uncommitted work: 'library', 'library/inner'"
}

test_submodules_follow_a_repository_that_was_moved() {
  with_nested_library
  write "$(git okstra stage start)/a" work
  mkdir "$SANDBOX/deeper"
  mv "$SANDBOX/repo" "$SANDBOX/deeper/moved"
  cd "$SANDBOX/deeper/moved" || exit
  git okstra stage 'done' 1 -m 'Work'
  assert_equal "$(git -C "$(git okstra stage path 1)/library/inner" status --porcelain)" ''
  git okstra clean
  assert_lacks "$(git worktree list)" stage-1
}

test_a_merge_under_way_and_a_worktrees_own_ref_are_not_lost() {
  local commit
  approve_plan '1;;a' '2;;b'
  complete_stage 1 a
  complete_stage 2 b
  commit_file news 'main moves on'
  (enter path 1 && echo mine >>a && git merge --autostash --no-commit --no-ff -s ours main)
  commit=$(git commit-tree -m 'Mine' 'HEAD^{tree}')
  (enter path 2 && git update-ref refs/worktree/mine "$commit")
  expect 0 git okstra clean
  assert_contains "$OUT" 'stage-1: a merge or'
  assert_lacks "$(git worktree list)" stage-2
  assert_equal "$(git rev-parse "refs/okstra/retired/$commit")" "$commit"
}

test_a_by_product_is_kept_like_any_untracked_file() {
  approve_plan '1;;a;touch by-product'
  complete_stage 1 a
  expect 0 git okstra clean
  assert_contains "$OUT" "stage-1: it has uncommitted work: 'by-product'"
}

test_a_squashed_result_counts_as_merged_after_the_base_moves_on() {
  approve_plan '1;;a' '2;;b'
  complete_stage 1 a
  complete_stage 2 b
  git okstra integrate
  git merge -q --squash okstra/plans/plan/result
  git commit -q -m 'Squash'
  commit_file a 'changed since'
  git okstra clean
  assert_equal "$(stage_branches)" ''
  assert_equal "$(git show refs/okstra/heads/plans/plan/stage-1:a)" 'from 1'
  assert_equal "$(states)" 'done done'
  expect 0 git okstra clean
  assert_equal "$OUT" 'nothing to clean'
}

test_a_squash_with_other_files_counts_where_only_the_upstream_has_it() {
  approve_plan '1;;a' '2;;b'
  add_remote
  complete_stage 1 a
  complete_stage 2 b
  git okstra integrate
  git switch -q --detach
  git checkout okstra/plans/plan/result -- a
  commit_file news 'with only a part of the task'
  git push -q --no-verify origin HEAD:main
  git okstra clean
  assert_equal "$(stage_branches)" 'result stage-2'
  git merge -q --squash okstra/plans/plan/result
  commit_file news 'with the rest'
  commit_file b 'changed since'
  git push -q --no-verify origin HEAD:main
  git switch -q main
  git okstra clean
  assert_equal "$(stage_branches)" ''
}

assert_nothing_is_left() {
  assert_equal "$(git branch --format='%(refname:short)')" main
  assert_equal "$(git worktree list | wc -l)" 1
  assert_equal "$(git status --porcelain --untracked-files=all)" ''
}

test_only_the_reports_of_a_run_show_in_git_status() {
  crew_with_plan '' 1 2
  git okstra run
  git okstra handoff
  git okstra view
  write "$TASK_DIR/notes.md" mine
  git okstra clean
  assert_equal "$(git status --porcelain --untracked-files=all | sed "s|^?? $TASK_DIR/||" | xargs)" \
    'notes.md runs/implementation/001/final-report.md runs/release-handoff/001/final-report.md'
  commit_all 'Keep the reports'
}

test_nothing_is_left_of_a_week_that_ends_in_a_squash_on_the_upstream() {
  hire_crew
  git config okstra.reuseWorktrees false # So that the by-product stays until the end.
  write_plan 'approved: true' '1;;1.txt;test -s 1.txt && touch made' '2;;2.txt' '3;;3.txt'
  commit_and_approve
  add_remote
  git okstra run
  commit_file 1.txt theirs
  git push -q
  script <<<'implement() { echo both >1.txt; }'
  git okstra update
  script <<<'implement() { echo fixed >>2.txt; }'
  git okstra fix 'Mend the second'
  git okstra stage drop 3
  git okstra run
  git okstra handoff --history linear --branch feature/x
  git rev-parse --verify feature/x
  git push -q --no-verify origin "$(git commit-tree -p main -m Squash "$RESULT^{tree}"):main"
  expect 0 git okstra clean --dry-run
  assert_contains "$(git status --porcelain)" "$(dirname "$(dirname "$TASK_DIR")")"
  expect 0 git okstra clean
  assert_nothing_is_left
  assert_contains "$ERR" "the uncommitted 'made' went with"
  eval "$(sed -n 's/^hint: to commit them: //p' <<<"$ERR")"
  git commit -q -m 'Keep the reports after all'
  git cat-file -e "HEAD:$TASK_DIR/runs/implementation/001/final-report.md"
}

test_a_conflict_that_was_given_up_goes_once_the_task_is_merged() {
  local worktree
  approve_plan '1;;a'
  complete_stage 1 a
  git okstra integrate
  commit_file a theirs
  expect 3 git okstra update
  worktree=$OUT
  write "$worktree/a" 'half resolved'
  git okstra stage release 1.fix1
  git merge -q -X theirs -m Merge "$RESULT"
  expect 0 git okstra clean
  assert_nothing_is_left
  assert_equal "$(eval "$(sed -n 's/.*read it with: //p' <<<"$ERR")")" 'half resolved'
}

test_a_stage_that_a_teammate_dropped_is_cleaned_here() {
  local head
  found_team '' 1 2
  git okstra run
  head=$(git rev-parse okstra/plans/plan/stage-2)
  join_team bob
  git okstra stage drop 2
  as ann
  git okstra sync
  git okstra clean
  assert_lacks "$(git branch && git worktree list)" stage-2
  assert_equal "$(git rev-parse "refs/okstra/retired/$head")" "$head"
}

test_a_released_stage_keeps_its_commits_through_a_clean() {
  approve_plan '1;;a'
  (enter start && commit_file a 'work' && git okstra stage release)
  git okstra clean
  assert_equal "$(stage_branches)" stage-1
  enter start
  assert_equal "$(<a)" work
}

run_tests
