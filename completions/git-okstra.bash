# shellcheck shell=bash
# Git's own completion calls this for `git okstra`, and has set cur, words and cword.

# shellcheck disable=SC2154
_git_okstra() {
  local word takes_files=false first=$((${__git_cmd_idx:-1} + 1))
  COMPREPLY=()
  while IFS=$'\t' read -r word _; do
    if [[ $word == :files ]]; then
      takes_files=true
    else
      [[ $word != *[^[:alnum:]_./,-]* ]] || printf -v word %q "$word"
      COMPREPLY+=("$word ")
    fi
  done < <(__git okstra complete "--partial=$cur" -- "${words[@]:first:cword-first}")
  # Given no reply, bash offers files.
  $takes_files || compopt +o default +o bashdefault 2>/dev/null
  return 0
}
