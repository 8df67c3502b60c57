#!/bin/sh
# Stands in for a model. An implementer sleeps for as long as $1/<stage> says, and then writes its
# stage's file. A reviewer passes everything at once.
set -eu

case $OKSTRA_ROLE in
  implementer)
    read -r seconds <"$1/$OKSTRA_STAGE"
    : >"$1/$OKSTRA_STAGE.asleep"
    sleep "$seconds"
    echo "$seconds" >"$OKSTRA_STAGE.txt"
    exit
    ;;
  spec-reviewer) phase=B ;;
  *) phase=C ;;
esac
for tid in $OKSTRA_TIDS; do
  echo "<<<REVIEW fid=$OKSTRA_FID tid=$tid phase=$phase verdict=PASS>>>"
  echo '- Fine.'
  echo '<<<END>>>'
done
