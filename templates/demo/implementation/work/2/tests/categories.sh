#!/bin/sh
set -eu

program="$(cat lib/amount.awk lib/categories.awk) END { print_categories() }"
totals=$(printf '2026-01-01,%s\n' tea,1.50 rent,9 tea,2 | awk -F , "$program" | xargs)
test "$totals" = 'rent 9.00 tea 3.50'
