#!/bin/sh
# Describes what a tool would run on, one `name=value` a line. Run it in the task's environment and repository.
echo "machine=$(uname -m)"
echo "libc=$(getconf GNU_LIBC_VERSION 2>/dev/null)"

set -- python python3
# uv and Poetry use a project's own environment without activating it.
[ -n "${VIRTUAL_ENV-}${CONDA_PREFIX-}" ] || set -- "$PWD/.venv/bin/python" "$@"
describe='import sys; print("\npython=%s\nversion=%d.%d" % ((sys.executable,) + sys.version_info[:2]))'
for python; do
  "$python" -B -c "$describe" 2>/dev/null && break
done
exit 0
