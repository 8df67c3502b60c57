#!/usr/bin/env bash
# The pool of warm worktrees: what it saves, and what never passes through it.
# shellcheck disable=SC2016 # The workers and the setups are scripts.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/crew.sh
source "$(dirname "$0")/lib/crew.sh"

# project FRONT_MATTER STAGE...: its setup installs a copy of the lock file, and is counted.
project() {
  hire_crew
  write .gitignore deps/ out/
  write deps.lock one
  write install.sh "echo run >>'$SANDBOX/setups'" 'mkdir -p deps && cp deps.lock deps/installed' \
    "${SETUP:-}"
  small_plan "setup: sh install.sh"$'\n'"$1" "${@:2}" >plan.md
  commit_and_approve
}

setups() {
  wc -l <"$SANDBOX/setups"
}

worktrees() {
  git worktree list --porcelain | sed -n 's|^worktree .*/||p' | tail -n +2 | sort | xargs
}

# The stage's worker has to find what it needs, and so has each reviewer.
NEEDS_DEPS='implement() { cmp deps.lock deps/installed; work; }
review() { cmp deps.lock deps/installed; blocks "$1"; }'

test_a_chain_has_one_setup_and_its_verdict_another() {
  project 'suite: test -e deps/installed' 1 2:1 3:2
  script <<<"$NEEDS_DEPS"
  expect 0 git okstra run
  assert_equal "$(setups) $(worktrees)" '2 worktree-1 worktree-2'
  expect 0 git okstra clean
  assert_equal "$(worktrees)" ''
}

test_reviews_of_each_stage_and_proofs_draw_from_the_pool() {
  project $'review_mode: per-task\nproof: guard' 1 2:1 3:1
  script <<<"$NEEDS_DEPS"
  expect 0 git okstra run -j 1
  assert_equal "$(setups)" 2
}

test_a_program_that_a_stage_links_into_the_path_is_noticed_in_the_same_run() {
  crew_with_plan '' 1 2:1
  mkdir ~/bin
  ln -s /usr ~/current
  ln -s ~/current/plan.md ~/bin/txt
  script <<<'implement() { work; [[ $OKSTRA_STAGE == 1 ]] || ln -sfn "$SANDBOX/repo" ~/current; }'
  PATH=$PATH:~/bin expect 0 git okstra run
  assert_contains "${ERR%%"stage 2 'Part 2' is done"*}" 'PATH leads to'
}

test_the_setting_turns_it_off() {
  project '' 1 2:1
  git config okstra.reuseWorktrees false
  expect 0 git okstra run
  assert_equal "$(setups) $(worktrees)" '5 stage-1 stage-2'
}

test_the_setup_runs_again_when_its_inputs_change() {
  project 'generated: [deps.lock]' 1 2:1 3:2
  script <<SCRIPT
$NEEDS_DEPS
work() { echo x >"\$OKSTRA_STAGE.txt"; [[ \$OKSTRA_STAGE != 1 ]] || echo two >deps.lock; }
SCRIPT
  expect 0 git okstra run
  assert_equal "$(setups)" 3
}

test_a_plan_can_name_the_inputs() {
  project 'setup_inputs: [2.txt]' 1 2:1 3:2
  expect 0 git okstra run
  assert_equal "$(setups)" 3
}

test_the_setup_runs_again_if_what_it_made_is_gone_or_cannot_be_passed_on() {
  project '' 1 2:1
  script <<<'implement() { test -e deps/installed; rm -r deps; work; }'
  expect 0 git okstra run
  assert_equal "$(calls implementer)" 2
  rm "$SANDBOX/setups"
  cd .. && rm -rf repo
  SETUP='touch generated.h' project '' 1 2:1
  script <<<'implement() { test -e generated.h; work; }'
  expect 0 git okstra run
  assert_equal "$(setups)" 5
}

test_what_a_setup_builds_is_never_that_of_other_code() {
  SETUP="echo 'all: ; cp README.md deps/built' | make -sf -" project 'review_mode: per-task' 1 2:1
  script <<'SCRIPT'
implement() { cmp README.md deps/built; work; }
review() { echo spoiled >README.md; sh install.sh; blocks "$1"; }
SCRIPT
  expect 0 git okstra run
}

test_cmake_configures_again_for_a_new_file() {
  SETUP=': cmake; ls >deps/listed' project '' 1 2:1
  script <<<'implement() { [[ $OKSTRA_STAGE == 1 ]] || grep 1.txt deps/listed; work; }'
  expect 0 git okstra run
}

test_a_proof_has_no_stale_dependency_and_loses_no_file() {
  SETUP='touch "deps/$(cat deps.lock)"' project $'proof: guard\ngenerated: [deps.lock]' 1 2:1
  expect 0 git okstra run --stage 1
  write "$(echo ~/.okstra/worktrees/*/plans/plan/worktree-2)/mine.log" 'my notes'
  echo '*.log' >>.git/info/exclude
  script <<<'implement() { work; echo two >deps.lock; }
review() { ls ../worktree-2/deps >"$SANDBOX/proved"; blocks "$1"; }'
  expect 0 git okstra run --stage 2
  assert_equal "$(xargs <"$SANDBOX/proved")" 'installed two'
  git for-each-ref --format='%(refname)' refs/okstra/retired | xargs git grep 'my notes'
}

test_what_names_its_own_folder_stays_there() {
  SETUP='pwd >deps/home' project '' 1 2:1
  script <<'SCRIPT'
implement() { [[ $(<deps/home) == "$PWD" ]]; work; }
review() { [[ $(<deps/home) == "$PWD" ]]; blocks "$1"; }
SCRIPT
  expect 0 git okstra run
  assert_equal "$(setups) $(calls)" '3 4'
}

test_only_ignored_files_pass_to_the_next_holder() {
  project 'review_mode: per-task' 1 2
  sed -i 's,test -s 1.txt,& \&\& touch by-product \&\& mkdir -p out \&\& (sleep 60 \& echo $! >out/pid),' plan.md
  commit_and_approve
  git config extensions.worktreeConfig true
  script <<'SCRIPT'
implement() {
  if [[ $OKSTRA_STAGE == 2 ]]; then
    { git status --porcelain; git config my.setting || true
      ls 1.txt by-product junk .okstra/context/note out/built || true
      cat README.md; ps -o stat= -p "$(<out/pid)" | grep -v Z || true; } >"$SANDBOX/found" 2>/dev/null
  fi
  mkdir -p out
  touch out/built .okstra/context/note
  work
}
review() {
  git update-index --assume-unchanged README.md
  git config --worktree my.setting spoiled
  echo spoiled | tee README.md >junk
  blocks "$1"
}
SCRIPT
  expect 0 git okstra run -j 1
  assert_equal "$(<"$SANDBOX/found")" $'out/built\n# A project'
}

test_the_verdict_comes_from_a_fresh_checkout() {
  project '' 1 2:1
  sed -i 's/test -s 2.txt/test -e deps\/planted/' plan.md
  commit_and_approve
  script <<<'implement() { [[ $OKSTRA_STAGE != 1 ]] || touch deps/planted; work; }'
  expect 1 git okstra run
  assert_contains "$OUT" 'VERIFY: FAIL'
}

test_a_worktree_with_someone_in_it_or_with_work_is_left_alone() {
  project '' 1 2:1 3:2 4:3
  local first second
  expect 0 git okstra run --stage 1
  first=$(echo ~/.okstra/worktrees/*/plans/plan/worktree-1) second=${first%1}2
  echo mine >"$first/notes"
  expect 0 git okstra run --stage 2
  (cd "$second" && touch "$SANDBOX/entered" && exec sleep 60) &
  await "test -e '$SANDBOX/entered'"
  expect 0 git okstra run --stage 3
  git -C "${first%1}3" commit -q --no-verify --allow-empty -m Mine
  expect 0 git okstra run --stage 4
  assert_equal "$(cd "$first" && cat notes ./?.txt | xargs), $(cat "$second"/?.txt | xargs)" 'mine 1, 1 2'
  expect 0 git okstra clean
  kill "$!"
  assert_contains "$OUT" "it has uncommitted work: 'notes'"
  assert_equal "$(worktrees)" 'worktree-1 worktree-2 worktree-3'
}

test_stage_path_always_leads_to_that_stage() {
  project '' 1 2:1
  script <<<'implement() { [[ $(git okstra stage path "$OKSTRA_STAGE") == "$PWD" ]]; work; }'
  expect 0 git okstra run
  cd "$(git okstra stage path 1)" || exit
  assert_equal "$(git branch --show-current) $(echo ?.txt)" 'okstra/plans/plan/stage-1 1.txt'
  cd "$SANDBOX/repo" || exit
  expect 0 git okstra abandon --yes
  assert_equal "$(worktrees)" ''
}

run_tests
