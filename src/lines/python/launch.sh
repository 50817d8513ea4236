#!/bin/sh
# Usage: launch.sh FOLDER COMMAND...
# Runs a command so that every Python under it imports the sitecustomize.py in FOLDER.
export PYTHONPATH="$1${PYTHONPATH:+:$PYTHONPATH}"
shift
# tox passes on only the variables that it is told to: version 3 by the first of these, and 4 by the second.
export TOX_TESTENV_PASSENV="PYTHONPATH ${TOX_TESTENV_PASSENV-}"
export TOX_OVERRIDE="testenv.pass_env+=PYTHONPATH${TOX_OVERRIDE:+;$TOX_OVERRIDE}"
exec "$@"
