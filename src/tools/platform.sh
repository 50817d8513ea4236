#!/bin/sh
# Usage: platform.sh [PROGRAM]
# Describes what a tool would run on, one `name=value` a line. Run it in the task's environment and repository.
echo "machine=$(uname -m)"
echo "libc=$(getconf GNU_LIBC_VERSION 2>/dev/null)"

program=$(command -v "${1-}")
set -- python python3
# uv and Poetry use a project's own environment without activating it.
[ -n "${VIRTUAL_ENV-}${CONDA_PREFIX-}" ] || set -- "$PWD/.venv/bin/python" "$@"
case ${program##*/} in
  '') ;;
  python* | pypy*) set -- "$program" "$@" ;;
  *) set -- "$(head -c 512 "$program" | sed -n '1s/^#! *\(\/usr\/bin\/env  *\)\{0,1\}\([^ ]*python[^ /]*\)\( .*\)\{0,1\}$/\2/p')" "$@" ;;
esac
describe='import sys, sysconfig
print("\npython=%s\nversion=%d.%d" % ((sys.executable,) + sys.version_info[:2]))
print("soabi=%s" % sysconfig.get_config_var("SOABI"))'
for python; do
  "$python" -B -c "$describe" 2>/dev/null && break
done
exit 0
