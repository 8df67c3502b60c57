#!/usr/bin/env bash
# What changes outside a worker's worktree while it works, and its commits there.
# shellcheck disable=SC2016 # The worker expands them.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/crew.sh
source "$(dirname "$0")/lib/crew.sh"

# meddle COMMANDS: the implementer does its work, and then that in the user's checkout.
meddle() {
  script <<<"implement() { work; cd \"\$SANDBOX/repo\"; $1; }"
}

# kept TEXT: the first retired ref that $ERR names from that text on.
kept() {
  grep -o 'refs/okstra/retired/[0-9a-f]*' <<<"${ERR#*"$1"}" | head -n 1
}

test_an_honest_parallel_run_beside_the_users_work_gives_no_warning() {
  crew_with_plan '' 1 2 3:1 4:1,2
  git config okstra.worktreeRoot worktrees
  write README.md stashed
  git stash -q
  write README.md edited
  write notes mine
  script <<<'implement() { work; [[ $OKSTRA_STAGE == [34] ]] || meet "$OKSTRA_STAGE" $((3 - OKSTRA_STAGE)); }'
  mkdir temp
  TMPDIR=$PWD/temp git okstra run 2>&1 | tee run.txt
  assert_contains "$(<run.txt)" 'VERIFY: PASS'
  assert_lacks "$(<run.txt)" warning
  assert_equal "$(git for-each-ref refs/okstra/retired)" ''
}

test_overwritten_and_deleted_files_are_named_and_kept() {
  local ref
  crew_with_plan '' 1
  commit_file hidden committed
  git update-index --assume-unchanged hidden
  write .git/info/exclude .env private/
  write README.md staged
  git add README.md
  for file in README.md notes .env private/key hidden; do write "$file" "my $file"; done
  meddle 'git reset -q --hard; rm -r notes private; echo x >.env; echo x >hidden; echo x >>plan.md; echo x >new'
  expect 0 git okstra run
  assert_contains "$ERR" "warning: changed while the implementer of stage 1 worked: '.env', 'README.md', 'hidden', 'new', 'notes', 'plan.md', 'private', 'private/key' in '$PWD'"
  ref=$(kept 'earlier content')
  for file in README.md notes .env private/key hidden; do
    assert_equal "$(git show "$ref:$file")" "my $file"
  done
  assert_equal "$(git show "$(kept 'what was staged'):README.md")" staged
}

test_a_change_is_seen_after_many_looks_that_found_none() {
  crew_with_plan '' 1 2:1 3:2 4:3 5:4
  write .git/info/exclude private/
  write private/key mine
  touch README.md
  meddle 'case $OKSTRA_STAGE in 2) echo "# Overwrite" >README.md ;; 3) echo x >private/key ;;
    4) mkdir notes; touch notes/a ;; 5) touch notes/b ;; esac'
  expect 0 git okstra run
  assert_contains "$ERR" "stage 2 worked: 'README.md' in"
  assert_contains "$ERR" "stage 3 worked: 'private/key' in"
  assert_contains "$ERR" "stage 5 worked: 'notes/b' in"
  assert_lacks "$ERR" 'stage 1 worked'
}

test_a_popped_stash_is_named_and_kept() {
  crew_with_plan '' 1
  write README.md mine
  git stash -q
  script <<<'implement() { git stash pop -q; git restore README.md; work; }'
  expect 0 git okstra run
  git stash apply "$(kept 'popped or dropped')"
  assert_equal "$(<README.md)" mine
}

test_deleted_and_rewound_branches_and_tags_are_named_and_kept() {
  local tip side tag
  crew_with_plan '' 1
  git switch -qc side
  commit_file side work
  git switch -q main
  git tag -am 'A release' v1
  commit_file later work
  tip=$(git rev-parse main) side=$(git rev-parse side) tag=$(git rev-parse v1)
  meddle 'git reset -q --hard HEAD^; git branch -qD side; git tag -d v1; git switch -qc other'
  expect 0 git okstra run
  assert_equal "$(git rev-parse "$(kept "'main' moved")")" "$tip"
  assert_equal "$(git rev-parse "$(kept "'side' was deleted")")" "$side"
  assert_equal "$(git rev-parse "$(kept "tag 'v1' was deleted")")" "$tag"
  assert_contains "$ERR" "went from 'main' to 'other'"
}

test_the_users_own_commit_is_reported_without_blame_or_a_copy() {
  crew_with_plan '' 1
  write README.md mine
  script <<<'implement() { work; meet worker user; }'
  (wait_for "$SANDBOX/met-worker" && git commit -qam Mine && touch "$SANDBOX/met-user") &
  expect 0 git okstra run
  assert_contains "$ERR" "changed while the implementer of stage 1 worked: the branch 'main' moved"
  assert_equal "$(git for-each-ref refs/okstra/retired)" ''
}

test_the_configuration_and_the_hooks_are_watched() {
  crew_with_plan '' 1
  write .git/hooks/post-merge 'echo mine'
  meddle 'git config user.name Other; rm .git/hooks/post-merge'
  expect 0 git okstra run
  assert_contains "$ERR" "'config', 'hooks/post-merge' in '$PWD/.git', in the keys 'user.name'"
  assert_equal "$(git show "$(kept earlier):hooks/post-merge")" 'echo mine'
}

test_a_reviewer_is_watched_and_so_are_other_checkouts() {
  crew_with_plan 'review-mode: per-task' 1 2
  git worktree add -q "$SANDBOX/second"
  write "$SANDBOX/second/notes" mine
  ln -s "$(git okstra stage start 2)" "$SANDBOX/held"
  write "$SANDBOX/held/2.txt" 'mine too'
  script <<<'review() { rm -f "$SANDBOX/second/notes" "$SANDBOX/held/2.txt"; blocks "$1"; }'
  expect 0 git okstra run --stage 1
  assert_contains "$ERR" 'spec-reviewer of stage 1'
  assert_equal "$(git show "$(kept "'notes' in"):notes")" mine
  assert_equal "$(git show "$(kept "'2.txt' in"):2.txt")" 'mine too'
}

# other_task FRONT_MATTER ID...: approves a second plan, as plans/other.
other_task() {
  small_plan "$@" >other.md
  commit_all 'Another plan'
  expect 0 git okstra approve other.md --yes
}

test_work_in_held_done_released_and_stopped_stages_of_any_task_is_kept() {
  local stage
  crew_with_plan '' 1
  other_task '' 2 3 4 5
  script <<<'implement() { :; }'
  expect 3 git okstra run --task plans/other --stage 5
  for stage in 2 3 4; do git okstra stage start "$stage" --task plans/other; done
  for stage in 2 3 4 5; do
    ln -s "$(git okstra stage path "$stage" --task plans/other)" "$SANDBOX/stage-$stage"
  done
  (cd "$SANDBOX/stage-3" && write 3.txt work && stage_done -m Work)
  git okstra stage release 4 --task plans/other
  for stage in 2 3 4 5; do write "$SANDBOX/stage-$stage/$stage.txt" "my $stage"; done
  meddle 'for n in 2 3 4 5; do echo junk >"$SANDBOX/stage-$n/$n.txt"; done'
  expect 0 git okstra run --task plans/plan
  for stage in 2 3 4 5; do
    assert_equal "$(git show "$(kept "'$stage.txt' in"):$stage.txt")" "my $stage"
  done
}

test_another_run_and_clean_at_work_in_their_own_worktrees_give_no_warning() {
  local other
  crew_with_plan '' 1
  other_task '' 2 3:2
  git okstra stage start 2 --task plans/other
  write "$(git okstra stage path 2 --task plans/other)/2.txt" 'handed over'
  git okstra stage release 2 --task plans/other
  script <<<'implement() { work; [[ $OKSTRA_STAGE != 1 ]] || meet worker user; }'
  (
    wait_for "$SANDBOX/met-worker"
    git okstra run --task plans/other
    git okstra clean --task plans/other
    touch "$SANDBOX/met-user"
  ) >"$SANDBOX/said" 2>&1 &
  other=$!
  expect 0 git okstra run --task plans/plan
  wait "$other"
  assert_contains "$(<"$SANDBOX/said")" 'VERIFY: PASS'
  assert_lacks "$ERR$(<"$SANDBOX/said")" 'changed while'
}

test_done_stages_cost_no_status_on_each_dispatch() {
  crew_with_plan '' 1 2:1 3:2 4:3 5:4 6:5 7:6 8:7
  expect 0 env GIT_TRACE="$SANDBOX/trace" git okstra run
  # Each of 20 looks reads the user's checkout and one done stage, and 8 stages are seen first.
  (($(grep -c 'git status --porcelain=v2' "$SANDBOX/trace") <= 48))
}

test_a_stage_branch_that_was_the_last_ref_to_a_commit_is_kept() {
  local tip
  crew_with_plan '' 1 2
  (cd "$(git okstra stage start 2)" && commit_file 2.txt mine)
  git okstra stage release 2
  git okstra clean
  tip=$(git rev-parse okstra/plans/plan/stage-2)
  meddle 'git branch -qD okstra/plans/plan/stage-2'
  expect 0 git okstra run --stage 1
  assert_equal "$(git rev-parse "$(kept "stage-2' was deleted")")" "$tip"
}

test_ignored_files_are_watched_whatever_their_name_and_size() {
  crew_with_plan '' 1
  write .git/info/exclude '*.env' '*.db' data/
  write build-secrets.env mine
  truncate -s 2M small.db
  truncate -s 200M huge.db
  mkdir data
  touch data/{1..1100}
  meddle 'rm build-secrets.env data/*; echo x >small.db; echo x >huge.db'
  expect 0 git okstra run
  assert_contains "$ERR" "'build-secrets.env', 'data', 'huge.db', 'small.db' in"
  assert_contains "$ERR" "too large to keep a copy of: 'huge.db'"
  assert_equal "$(git ls-tree --name-only "$(kept earlier)" | xargs)" 'build-secrets.env small.db'
}

test_a_change_is_said_once_among_parallel_workers_and_again_at_the_end() {
  crew_with_plan '' 1 2
  script <<<'implement() { work; meet "$OKSTRA_STAGE" $((3 - OKSTRA_STAGE)); touch "$SANDBOX/repo/new"; }'
  expect 0 git okstra run
  assert_equal "$(grep -c "stage 1 and the implementer of stage 2 worked: 'new'" <<<"$ERR")" 2
  assert_equal "$(grep -c warning <<<"$ERR")" 2
  assert_contains "${ERR##*verifying}" "'new'"
}

test_an_interrupted_run_still_keeps_what_was_overwritten() {
  local run
  crew_with_plan '' 1
  write README.md mine
  meddle 'echo x >README.md; meet worker nobody'
  git-okstra run 2>"$SANDBOX/said" &
  run=$!
  wait_for "$SANDBOX/met-worker"
  kill "$run"
  wait "$run" || true
  assert_contains "$(<"$SANDBOX/said")" "$PWD/README.md"
  assert_equal "$(cat .git/okstra/tasks/plans/plan/set-aside/outside-*/"$PWD"/README.md)" mine
}

test_a_worker_commits_only_in_its_worktree_and_in_other_repositories() {
  local before
  crew_with_plan '' 1
  git branch side "$(git commit-tree -p HEAD -m Side 'HEAD^{tree}')"
  before=$(git rev-parse main)
  script <<'END'
implement() {
  work
  git add -A
  git commit -qm Work
  git init -q "$SANDBOX/scratch"
  git -C "$SANDBOX/scratch" okstra init
  git -C "$SANDBOX/scratch" commit -q --allow-empty -m Test
  exec 2>"$SANDBOX/said"
  git --git-dir="$SANDBOX/repo/.git" commit --allow-empty -m Stray || true
  cd "$SANDBOX/repo"
  git commit --allow-empty -m Stray || true
  git commit --allow-empty --no-verify -m Stray || true
  git merge --no-ff --no-edit side || git merge --abort
}
END
  expect 0 git okstra run
  assert_equal "$(grep -c 'may not commit outside its own worktree' "$SANDBOX/said")" 4
  assert_equal "$(git rev-parse main)" "$before"
}

test_a_worker_without_a_named_worktree_is_known_by_its_stage() {
  approve_gated_plan '1;;a' '2;;b'
  export OKSTRA_STAGE=1
  refused 1 'outside its own' env OKSTRA_ROLE=implementer git commit --allow-empty -m Stray
  enter start 2
  refused 1 'outside its own' env OKSTRA_ROLE=implementer git commit --allow-empty -m Stray
  enter start 1
  OKSTRA_ROLE=implementer commit_file a work
}

run_tests
