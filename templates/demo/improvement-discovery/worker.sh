#!/bin/sh
# Every seat of the demo. Where a model would read the code, it prints a prepared answer.
set -eu

case $OKSTRA_STEP in
  analyse) answer=analyse-$OKSTRA_WORKER ;;
  vote) answer=vote-$(sed -n 's/^ *"round": \([0-9]*\).*/\1/p' "$OKSTRA_CONTEXT")-$OKSTRA_WORKER ;;
  *) answer=$OKSTRA_STEP ;;
esac
cat "${0%/*}/answers/$answer.json"
