#!/bin/sh
set -eu

git config --global --add safe.directory "$PWD"
exec python3 -u "$(dirname "$0")/runner.py"
