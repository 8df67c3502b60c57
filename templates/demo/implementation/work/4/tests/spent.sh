#!/bin/sh
set -eu

./spent expenses.csv | grep -q '^  rent  *1920\.00$'
./spent expenses.csv | grep -q '^  2026-03 '
echo nonsense | ./spent 2>&1 | grep -q 'line 1 '
