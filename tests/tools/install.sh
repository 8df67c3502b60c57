#!/bin/sh
# Installs the pinned programs that the tests and the benchmark run beside okstra: those of npm.txt
# in FOLDER/node_modules/.bin, and those of conda.txt in FOLDER/conda/bin.
#
#   tests/tools/install.sh FOLDER
#
# Exits 77, saying why, where npm or micromamba is missing.
set -eu

here=$(dirname "$0")
folder=${1:?usage: tests/tools/install.sh FOLDER}
code=0

# install_with INSTALLER LIST
install_with() {
  if [ "$1" = npm ]; then
    xargs npm install --prefix "$folder" --save-exact --no-package-lock --no-audit --no-fund \
      --ignore-scripts --fetch-retries 1 <"$2"
  else
    rm -rf "$folder/conda"
    micromamba create --yes --quiet --prefix "$folder/conda" --channel conda-forge --file "$2"
  fi
}

# provide LIST INSTALLER: the copy of the list is made last, so it stands for a finished job.
provide() {
  if cmp -s "$here/$1" "$folder/$1"; then
    return
  elif ! command -v "$2" >/dev/null; then
    echo "skipped: the programs of $1 need $2, which is not on PATH"
    code=77
    return
  fi
  rm -f "$folder/$1"
  install_with "$2" "$here/$1"
  cp "$here/$1" "$folder/$1"
}

mkdir -p "$folder"
folder=$(cd "$folder" && pwd -P)
provide npm.txt npm
provide conda.txt micromamba
exit "$code"
