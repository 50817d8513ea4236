#!/bin/sh
# Usage: before-tests.sh MARKER
# Removes any reward that the tests did not write, and marks the time.
set -eu

mkdir -p /logs/verifier
chmod 777 /logs/verifier
rm -rf /logs/verifier/reward.txt /logs/verifier/reward.json /logs/verifier/test-stdout.txt
# A verifier's own image may have lost the bit, or hold the tests where they cannot be changed.
chmod +x /tests/test.sh 2>/dev/null || true
: >"$1"
