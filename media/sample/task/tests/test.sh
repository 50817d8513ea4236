#!/bin/sh
# The verifier's entry point, to LoLBench's contract. It starts in the repository.
set -eu

export LOLBENCH_SUITE="${LOLBENCH_SUITE:-union}"
export LOLBENCH_MODE="${LOLBENCH_MODE:-eval}"
submission=${LOLBENCH_SOLUTION_PATCH:-/logs/artifacts/solution.patch}
log=/tmp/lolbench-private-run.log

mkdir -p /logs/verifier /in /out

case $LOLBENCH_SUITE in
  orig | aug | union) ;;
  *) exec python3 /tests/reward.py not-run ;;
esac

if [ "$LOLBENCH_MODE" = eval ]; then
  [ -s "$submission" ] || exec python3 /tests/reward.py not-run
  cp "$submission" /in/solution.patch
fi

status=0
/opt/lolbench/private/run_tests.sh >"$log" 2>&1 || status=$?

cp "$log" /logs/verifier/private_run.log
find /out -name '*_report.json' -exec cp {} /logs/verifier \;
python3 /tests/reward.py "$status"
