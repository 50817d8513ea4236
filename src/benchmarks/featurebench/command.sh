#!/bin/bash
# Runs the shell text in $1 with the remaining arguments added, in an environment that is already active.
exec 2>&1 </dev/null
# The `conda` function is not inherited. Defining it starts no process.
# shellcheck source=/dev/null
source /opt/miniconda3/etc/profile.d/conda.sh
eval "$1 \"\${@:2}\""
