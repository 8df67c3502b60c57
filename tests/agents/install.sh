#!/bin/sh
# Installs the agent CLIs of packages.txt for the tests, which takes about 1.3 GB.
#
#   tests/agents/install.sh FOLDER
#
# Exits 77, saying why, where they cannot be installed.
set -eu

packages=$(dirname "$0")/packages.txt
folder=${1:?usage: tests/agents/install.sh FOLDER}

skip() {
  echo "skipped: the agent CLIs cannot be installed: $1"
  exit 77
}

# The copy of the list is made last, so it stands for a finished installation.
if cmp -s "$packages" "$folder/packages.txt"; then
  exit 0
fi
command -v npm >/dev/null || skip 'npm is not on PATH'
node -e 'process.exit(parseInt(process.versions.node) >= 20 ? 0 : 1)' ||
  skip 'they need Node.js 20 or later'

mkdir -p "$folder"
rm -f "$folder/packages.txt"
xargs npm install --prefix "$folder" --save-exact --no-package-lock --no-audit --no-fund \
  --ignore-scripts --fetch-retries 1 <"$packages" || skip 'npm install failed'
# The only install script that is needed: it links Claude Code's binary for this platform.
node "$folder/node_modules/@anthropic-ai/claude-code/install.cjs" ||
  skip 'Claude Code has no binary for this platform'
cp "$packages" "$folder/packages.txt"
