#!/bin/sh
# usage: start.sh BINARY TASK_TYPE
#
# `git okstra demo` unpacks this folder as DIR/.demo and runs this script. It makes DIR a repository
# that holds <task type>/project/, then runs <task type>/script.sh there with the functions below.
set -eu

binary=$1
top=${0%/.demo/start.sh}
kit=$top/.demo/$2
current_step='Setting up'

# `git okstra` is the binary that started us, whatever is on PATH.
git() {
  if [ "$1" = okstra ]; then
    shift
    "$binary" "$@"
  else
    command git "$@"
  fi
}

say() {
  printf '%s\n' "$@"
}

# step TITLE
step() {
  current_step=$1
  printf '\n%s== %s%s\n' "$bold" "$1" "$plain"
}

# show LINE: prints a command line, and runs exactly that.
show() {
  printf '%s$ %s%s\n' "$cyan" "$1" "$plain"
  eval "$1"
}

# refused LINE TEXT: the same, for a command that has to fail with TEXT in its output.
refused() {
  if output=$(show "$1" 2>&1); then
    say "$output" 'That should have been refused.'
    exit 1
  fi
  say "$output"
  say "$output" | grep -qF -- "$2"
}

# worker NAME SCRIPT: makes a script of this demo a command worker.
worker() {
  git config "okstra.worker.$1.command" \
    "sh \"\$(git rev-parse --git-common-dir)/../.demo/${kit##*/}/$2\""
}

quoted() {
  say "$1" | sed "/[^[:alnum:]_./-]/ { s/'/'\\\\''/g; s/.*/'&'/; }"
}

# invite LINE...: ends the demo with things to try.
invite() {
  step 'Look around'
  say "  cd $(quoted "$top")"
  if [ "$(command -v git-okstra)" = '' ]; then
    say "  export PATH=$(quoted "${binary%/*}"):\"\$PATH\""
  fi
  printf '  %s\n' "$@"
  say 'The script, its workers and the worktrees are in .demo/. To remove it all, delete the folder.'
}

# None of the user's git or okstra settings reach the demo, and nothing is written outside it.
isolate() {
  for name in $(env | sed -nE 's/^((GIT|OKSTRA|XDG)_[A-Z0-9_]*)=.*/\1/p'); do
    case $name in
      GIT_EXEC_PATH | OKSTRA_JOB_*) ;;
      *) unset "$name" ;;
    esac
  done
  export HOME="$top/.demo/home" TMPDIR="$top/.demo/tmp"
  export GIT_CONFIG_NOSYSTEM=1 GIT_ATTR_NOSYSTEM=1 GIT_PAGER=cat LC_ALL=C
  mkdir "$HOME" "$TMPDIR"
}

create_repository() {
  cd "$top"
  echo '*' >.demo/.gitignore
  cp -R "$kit/project/." .
  git init -q --template=
  git symbolic-ref HEAD refs/heads/main
  git config user.name Demo
  git config user.email demo@example.com
  git config commit.gpgSign false
  git config okstra.worktreeRoot .demo/worktrees
  output=$(git okstra init --project-id demo 2>&1) || { say "$output" && exit 1; }
  git add -A
  git commit -q -m 'Start the project'
}

report_failure() {
  code=$?
  if [ "$code" != 0 ] && [ "$code" -le 128 ]; then
    say "error: the demo failed at '$current_step'" "hint: what it made is in '$top'" >&3
    exit 1
  fi
}

# The advice of an interrupted `run`, to repeat the command, does not hold for the demo.
report_interruption() {
  say "hint: the demo itself does not resume: delete '$top', and start again" >&3
  exit 130
}

# The whole transcript is the answer, and nothing in it asks a question.
exec 3>&2 2>&1 </dev/null
trap report_failure EXIT
trap report_interruption INT

bold='' cyan='' plain=''
if [ -t 1 ] && [ -z "${NO_COLOR-}" ] && [ "${TERM-}" != dumb ]; then
  bold=$(printf '\033[1m') cyan=$(printf '\033[36m') plain=$(printf '\033[0m')
fi

say 'The workers in this demo are shell scripts, not models: it needs no key and no network.' \
  'All else is real: git, the hooks, the worktrees, the tests, and each command and its output.'
isolate
create_repository
# shellcheck source=/dev/null
. "$kit/script.sh"
