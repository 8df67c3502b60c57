#!/bin/sh
set -eu

cents() {
  awk -v text="$1" "$(cat lib/amount.awk) BEGIN { print to_cents(text) }"
}

test "$(cents 3)" = 300
test "$(cents 12.50)" = 1250
test "$(cents 0.29)" = 29
