#!/bin/sh
set -eu

program="$(cat lib/amount.awk lib/months.awk) END { print_months() }"
chart=$(printf '2026-%s\n' 02-01,tea,1 01-31,rent,10 | awk -F , "$program" | xargs)
test "$chart" = '2026-01 10.00 ############################## 2026-02 1.00 ###'
