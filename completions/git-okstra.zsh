#compdef git-okstra
#description staged, gated and reviewed work for coding agents

local line takes_files ret=1
local -a suggestions

for line in ${(f)"$(git okstra complete "--partial=${(Q)PREFIX}" -- "${(@Q)words[2,CURRENT-1]}" 2>/dev/null)"}; do
  if [[ $line == :files ]]; then
    takes_files=1
  else
    suggestions+=("${${line//:/\\:}/$'\t'/:}")
  fi
done

compset -P 1 '--*='
_describe -t okstra 'git okstra' suggestions && ret=0
[[ -n $takes_files ]] && _files && ret=0
return ret
