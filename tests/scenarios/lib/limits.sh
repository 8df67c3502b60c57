# shellcheck shell=bash
# Gives the inputs of limits.py to what reads them.

# shellcheck source=plans.sh
source "$SOURCE_DIR/tests/scenarios/lib/plans.sh"

# ASan reserves far more address space than it uses.
MEMORY_CAP_KIB=$((512 * 1024))
[[ -z ${OKSTRA_SANITIZED:-} ]] || MEMORY_CAP_KIB=unlimited

capped() (
  ulimit -v "$MEMORY_CAP_KIB" 2>/dev/null || true # macOS has no such limit.
  exec "$@"
)

# prepare NAME READER: enters a folder for the input, and sets CALL to the arguments that read it.
prepare() {
  local input=$SANDBOX/input
  python3 "$SOURCE_DIR/tests/scenarios/lib/limits.py" "$1" >"$input"
  cd "$SANDBOX" || exit
  case $2 in
    plan | validate) CALL=("$2" --json input) ;;
    import) CALL=(import input) ;;
    approve)
      new_repository "$1"
      cp "$input" tasks.md
      CALL=(approve --yes --post true tasks.md)
      ;;
    project)
      new_repository "$1"
      mkdir .okstra
      cp "$input" .okstra/project.json
      CALL=(validate)
      ;;
    review)
      new_repository "$1"
      approve_plan '1;;a.txt' >/dev/null 2>&1
      CALL=(review save)
      ;;
    worker)
      new_repository "$1"
      approve_plan '1;;a.txt' >/dev/null 2>&1
      git config okstra.worker.claude.command "echo a >a.txt; cat '$input'"
      # shellcheck disable=SC2016 # The worker's shell expands it.
      write "$SANDBOX/judge" 'phase=C' '[ "$OKSTRA_ROLE" = code-reviewer ] || phase=B' \
        'printf "<<<REVIEW fid=plan tid=T1 phase=$phase verdict=PASS>>>\nGood.\n<<<END>>>\n"'
      git config okstra.worker.judge.command "sh '$SANDBOX/judge'"
      CALL=(run --reviewer judge)
      ;;
  esac
}

# for_each_input GROUP [COMMAND...]: checks the outcome of each, run through the command if one is
# given. The command finds the input's name in $INPUT_NAME. INPUT_STRIDE=N takes every Nth input.
for_each_input() {
  local reader code part
  export INPUT_NAME
  while read -r -u 3 INPUT_NAME reader code part; do
    echo "$INPUT_NAME"
    prepare "$INPUT_NAME" "$reader"
    expect "$code" capped "${@:2}" git-okstra "${CALL[@]}" <"$SANDBOX/input"
    grep -qF -- "$part" "$SANDBOX"/.{out,err} || fail "no '$part' in: ${ERR:0:2000}"
  done 3< <(python3 "$SOURCE_DIR/tests/scenarios/lib/limits.py" "$1" | sed -n "1~${INPUT_STRIDE:-1}p")
}
