#!/bin/sh
# Installed by `git okstra init`, and removed by `git okstra uninstall`. Do not edit it.
# It runs the hook that would have run without okstra, and then okstra's own.
okstra_hook='@HOOK@'
okstra_binary='@BINARY@'
okstra_main_worktree='@MAIN@'

# A tool that took our place may call us, under another name, while we are running it.
if [ "${0##*/}" != "$okstra_hook" ] && [ "${OKSTRA_CHAINING-}" = "$okstra_hook" ]; then
  exit 0
fi

# A graphical client may give us next to no PATH.
system_tool() (
  PATH=$PATH:/usr/bin:/bin
  exec "$@"
)

is_okstra_hook() {
  case $1 in
    pre-commit | pre-merge-commit | prepare-commit-msg | commit-msg | pre-push) ;;
    *) return 1 ;;
  esac
}

# Runs a hook with its own copy of git's input, and stops here if it refuses.
run() {
  if [ -n "${okstra_input+set}" ]; then
    printf %s "$okstra_input" | OKSTRA_CHAINING=$okstra_hook "$@" || exit
  else
    OKSTRA_CHAINING=$okstra_hook "$@" || exit
  fi
}

# A hook that was moved aside still finds the files that were beside it.
link_neighbours() (
  for file in "$1"/* "$1"/.[!.]*; do
    base=${file##*/}
    if [ -e "$file" ] && [ ! -e "$1.okstra/$base" ] && [ "${base%.sample}" = "$base" ] &&
      ! is_okstra_hook "$base"; then
      system_tool ln -s "../hooks/$base" "$1.okstra/" 2>/dev/null
    fi
  done
)

# Prints the folder that git would look in without okstra's core.hooksPath.
other_folder() (
  folder=${0%/okstra/hooks/*}/hooks
  values=$(system_tool git config --type=path --get-all core.hooksPath) || [ $? = 1 ] || exit
  set -f
  IFS='
'
  for value in $values; do
    case $value in
      */okstra/hooks) ;;
      *) folder=$value ;;
    esac
  done
  # Only the main worktree has an untracked folder, such as husky's `_`.
  main=$okstra_main_worktree/$folder
  if [ "${folder#/}" = "$folder" ] && [ -n "$okstra_main_worktree" ] && [ -d "$main" ]; then
    if [ ! -d "$folder" ] || { [ -d "$main/_" ] && [ ! -d "$folder/_" ]; }; then
      folder=$main
    fi
  fi
  printf %s "$folder"
)

# A hook manager may install itself again in the middle of a commit.
warn_if_replaced() {
  if ! { read -r _ && read -r okstra_line; } <"$0" || [ "${okstra_line#*okstra}" = "$okstra_line" ]; then
    printf '%s\n' "warning: another tool has just replaced okstra's $okstra_hook hook" \
      "hint: make both run with: git okstra init" >&2
  fi
}

unset okstra_input
case $okstra_hook in
  pre-push | post-rewrite | pre-receive | post-receive | reference-transaction)
    okstra_input=$(system_tool cat && echo .) || exit
    okstra_input=${okstra_input%.}
    ;;
esac

okstra_other=
case $0 in
  */okstra/hooks/"${0##*/}") okstra_other=$(other_folder)/$okstra_hook || exit ;;
  *) [ ! -d "${0%/*}.okstra" ] || link_neighbours "${0%/*}" ;;
esac
for okstra_other in "$okstra_other" "${0%/*}.okstra/$okstra_hook"; do
  if [ -f "$okstra_other" ] && [ -x "$okstra_other" ]; then
    run "$okstra_other" "$@"
    warn_if_replaced
  fi
done

is_okstra_hook "$okstra_hook" || exit 0
if [ -x "$okstra_binary" ]; then
  run "$okstra_binary" hook "$okstra_hook" "$@"
elif command -v git-okstra >/dev/null; then
  run git-okstra hook "$okstra_hook" "$@"
elif [ "$okstra_hook" = prepare-commit-msg ]; then
  # Refusing here would leave no way to commit: --no-verify does not skip this hook.
  echo "warning: cannot find git-okstra, so this commit gets no trailers" >&2
elif [ "$okstra_hook" != commit-msg ]; then
  printf '%s\n' "error: cannot find git-okstra, at '$okstra_binary' or on PATH" \
    "hint: install it again, and then run: git okstra init" >&2
  exit 1
fi
