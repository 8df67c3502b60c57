#!/bin/sh
# A scripted reviewer. Its verdicts are not fixed: each comes from an experiment on the checkout.
set -eu

# Each of these prints what it found, and fails if the stage has to change.

meets_T1() {
  awk "$(cat lib/amount.awk)"'
    BEGIN {
      for (cents = 0; cents < 10000; cents++) {
        text = sprintf("%d.%02d", int(cents / 100), cents % 100)
        if (to_cents(text) != cents) {
          print "lib/amount.awk reads " text " as " to_cents(text) " cents; it should be " cents
          exit 1
        }
      }
      print "Every amount from 0.00 to 99.99 is exact."
    }'
}

meets_T2() {
  printf '2026-01-01,%s\n' tea,1 rent,5 tea,2 | ./spent | sed -n 3p | grep '^ *tea  *3\.00$'
}

meets_T3() {
  printf '2026-%s-01,tea,1\n' 02 01 | ./spent | tail -n 1 | grep '^ *2026-02  *1\.00  *#'
}

meets_T4() {
  ! echo '2026-01-01,tea,much' | ./spent
}

# is_tidy TID
is_tidy() {
  case $1 in
    T1) file=lib/amount.awk ;;
    T2) file=lib/categories.awk ;;
    T3) file=lib/months.awk ;;
    *) file=spent ;;
  esac
  ! grep -nE '.{101}|[[:space:]]$' "$file" && echo "$file has no long line and no trailing space."
}

for tid in $OKSTRA_TIDS; do
  if [ "$OKSTRA_ROLE" = spec-reviewer ]; then
    phase=B verdict=PASS
    findings=$("meets_$tid" 2>&1) || verdict=NEEDS_FIX
  else
    phase=C verdict=READY_TO_MERGE
    findings=$(is_tidy "$tid") || verdict=NEEDS_FIX
  fi
  printf '%s\n' "<<<REVIEW fid=$OKSTRA_FID tid=$tid phase=$phase verdict=$verdict>>>" \
    "A script's experiment printed:" "${findings:-nothing}" '<<<END>>>'
done
