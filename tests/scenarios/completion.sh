#!/usr/bin/env bash
# The installed completions, with TAB typed into real shells on a terminal.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"
# shellcheck source=lib/plans.sh
source "$(dirname "$0")/lib/plans.sh"

BUILD_DIR=${OKSTRA_BINARY%/bin/*}
BASH_COMPLETION=/usr/share/bash-completion/bash_completion
if ! hash cmake zsh fish || [[ ! -e $BASH_COMPLETION || ! -e $BUILD_DIR/cmake_install.cmake ]]; then
  echo 'skipped: this needs zsh, fish, bash-completion and a binary in its build folder'
  exit 77
fi

# What is typed before TAB, and what the line then holds.
COMPLETIONS=(
  'integ|integrate'
  'aband|abandon'
  'diff --task shop/cart |diff --task shop/cart checkout'
  'stage wid|stage widen'
  'stage done --ident|stage done --identifier'
  'status --task sh|status --task shop/cart'
  'log --task=pl|log --task=plans/plan'
  'stage start --task shop/cart |stage start --task shop/cart checkout'
  'handoff --task plans/plan --stages api,d|handoff --task plans/plan --stages api,docs'
  '--task-type err|--task-type error-analysis'
  'approve --yes car|approve --yes cart.md'
  'run --approved-plan=car|run --approved-plan=cart.md'
  'status --task car|status --task car'
)

two_tasks() {
  approve_plan 'api;;a' 'docs;;b'
  plan_text 'checkout;;c' >cart.md
  git okstra approve --yes cart.md --task shop/cart
}

# completes_in COMMAND...: types each line and TAB, and then puts `note` in front of it.
completes_in() {
  local entry dialogue=(READY)
  cmake --install "$BUILD_DIR" --prefix "$HOME/.local"
  write "$HOME/.local/bin/note" '#!/bin/sh' "echo \"\$*\" >>'$SANDBOX/lines'" 'echo NOTED'
  chmod +x "$HOME/.local/bin/note"
  PATH=$HOME/.local/bin:$PATH
  two_tasks
  for entry in "${COMPLETIONS[@]}"; do
    dialogue+=("git okstra ${entry%|*}"$'\t\001note ' NOTED)
  done
  python3 "$SOURCE_DIR/tests/scenarios/lib/terminal.py" "${dialogue[@]}" exit -- "$@"
  diff "$SANDBOX/lines" <(printf 'git okstra %s\n' "${COMPLETIONS[@]#*|}")
}

test_bash_completes() {
  write "$HOME/.bashrc" "source $BASH_COMPLETION" 'echo READY'
  completes_in bash -i
}

test_zsh_completes() {
  write "$HOME/.zshrc" 'fpath+=(~/.local/share/zsh/site-functions)' \
    'autoload -U compinit && compinit -u -D' 'bindkey -e' 'echo READY'
  completes_in zsh --no-globalrcs -i
}

test_fish_completes() {
  # Without this folder, fish would read every man page in the background.
  mkdir -p "$HOME/.local/share/fish/generated_completions"
  write "$HOME/.config/fish/config.fish" 'set fish_autosuggestion_enabled 0' 'echo READY'
  completes_in fish -i
}

# suggested PARTIAL WORD...
suggested() {
  git okstra complete "--partial=$1" -- "${@:2}" 2>&1 | cut -f 1 | paste -s -d ' '
}

test_every_command_in_the_help_is_suggested() {
  assert_equal "$(suggested '')" \
    "$(git okstra -h | sed -n '/^Example:/q; s/^  \([a-z][a-z-]*\) .*/\1/p' | paste -s -d ' ')"
  assert_equal "$(suggested - plan)" "$(git okstra plan -h | grep -oE '^  -(h|-[a-z-]+)' | xargs)"
}

test_stages_are_those_of_the_task_at_hand_and_trouble_is_passed_over() {
  assert_equal "$(suggested '' status --task)" ''
  two_tasks
  assert_equal "$(suggested '' stage start)" ''
  assert_equal "$(suggested '' run --task=plans/plan --stage)" 'api docs'
  enter start api --task plans/plan
  assert_equal "$(suggested '' stage 'done' -m --json)" 'api docs'
  assert_equal "$(suggested '' stage 'done' api)" ''
  assert_equal "$(suggested '' stage widen)" 'api docs :files'
  assert_equal "$(suggested '' stage widen api)" ':files'
  assert_equal "$(suggested c run --executor)" 'claude codex'
  assert_equal "$(suggested '' init --agent)" 'claude codex gemini'
  printf '%s\n' damaged rows >>"$STATE/consumers.jsonl"
  assert_equal "$(suggested '' stage test)" ''
  assert_equal "$(suggested '' nonsense --flag)" ''
}

run_tests
