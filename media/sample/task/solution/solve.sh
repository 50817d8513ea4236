#!/bin/sh
set -eu

git apply "${LOLBENCH_ORACLE_PATCH:-/solution/solution.patch}"
lolbench-submit
