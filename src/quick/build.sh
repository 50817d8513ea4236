#!/bin/bash
# Runs the steps on standard input, and saves their variables and folder for run.sh.
# As in the official scripts, a step that fails stops nothing. Exits with 200 if none failed, and 201 if one did.
# Any other status means that the steps themselves ended the shell.
exec 2>&1
benchside_steps=$(cat)
benchside_status=200
trap 'benchside_status=201' ERR
eval "$benchside_steps
:" </dev/null
trap - ERR
set +eux
{
  # Plain sh reads these, and is told which run it belongs to by the engine.
  (unset BENCHSIDE_EXEC PWD OLDPWD SHLVL && set -o posix && export -p)
  echo "cd '${PWD//\'/\'\\\'\'}'"
} >/opt/.benchside/state/built
exit $benchside_status
