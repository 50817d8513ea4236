#!/bin/sh
# Usage: run.sh FOLDER [NAME=VALUE...] COMMAND...
# Runs a test command as the last build left the shell, with both of its streams on one pipe to keep their order.
exec 2>&1
built=/opt/.benchside/state/built
# shellcheck source=/dev/null
[ ! -f $built ] || . $built
cd "$1" || exit 127
shift
exec env "$@"
