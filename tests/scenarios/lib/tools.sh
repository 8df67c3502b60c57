# shellcheck shell=bash
# For scenarios that run the programs which tests/tools/install.sh pins. They are on no test's PATH
# until the test puts them there.

tools=${OKSTRA_TEST_TOOLS:-$SOURCE_DIR/build/tests/tools}

# need_tools PROGRAM...: skips the whole script unless each is there. A name with a slash is a path
# under $tools, such as conda/bin/git; any other is a program of the system.
need_tools() {
  local program
  for program in "$@"; do
    [[ $program != */* ]] || program=$tools/$program
    if ! command -v "$program" >/dev/null; then
      echo "skipped: '$program' is not installed; see tests/tools/install.sh"
      exit 77
    fi
  done
}

# use_tools PATH...: puts these programs from under $tools first on this test's PATH.
use_tools() {
  local program
  mkdir -p "$SANDBOX/tools"
  for program in "$@"; do
    ln -sf "$tools/$program" "$SANDBOX/tools/"
  done
  [[ $PATH == "$SANDBOX/tools":* ]] || PATH=$SANDBOX/tools:$PATH
}
