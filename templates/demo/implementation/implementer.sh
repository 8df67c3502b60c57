#!/bin/sh
# A scripted implementer. Where a model would write code, it copies the stage's files from work/.
# They call other stages' functions as @STAGE_<N>@, and only that stage's carry has the name.
set -eu

kit=$(cd "${0%/*}" && pwd)
context=${OKSTRA_CONTEXT%/*}

# carried STAGE: the identifier that the stage passed on.
carried() {
  awk -F '"' 'found { print $2; exit } $2 == "identifiers" { found = 1 }' \
    "$context/carry/stage-$1.json"
}

# install_file FILE
install_file() {
  mkdir -p "$(dirname "$1")"
  cp "$kit/work/$OKSTRA_STAGE/$1" "$1"
  for stage in 1 2 3; do
    if grep -q "@STAGE_$stage@" "$1"; then
      name=$(carried "$stage")
      text=$(sed "s/@STAGE_$stage@/$name/g" "$1")
      printf '%s\n' "$text" >"$1"
    fi
  done
}

# meet STAGE: fails unless that stage's worker is running too.
meet() {
  : >"$kit/arrived-$OKSTRA_STAGE"
  seconds=0
  # The first second also leaves time to see both of them in the live progress.
  while sleep 1 && [ ! -e "$kit/arrived-$1" ]; do
    seconds=$((seconds + 1))
    [ "$seconds" -lt 60 ] || exit 1
  done
}

if [ ! -d "$kit/work/$OKSTRA_STAGE" ]; then
  printf '%s\n' 'STATUS: BLOCKED' "REASON: the demo has no script for stage $OKSTRA_STAGE"
  exit
fi
(cd "$kit/work/$OKSTRA_STAGE" && find . -type f) | while read -r file; do
  install_file "$file"
done

echo 'STATUS: DONE'
case $OKSTRA_STAGE in
  1.fix1) echo 'COMMIT: Round amounts to the nearest cent' ;;
  2)
    meet 3
    printf '%s\n' 'COMMIT: Add up each category' 'IDENTIFIERS: print_categories'
    ;;
  3)
    meet 2
    printf '%s\n' 'COMMIT: Chart the months' 'IDENTIFIERS: print_months'
    ;;
  4)
    chmod +x spent
    echo 'COMMIT: Add the spent command'
    ;;
esac
