#!/bin/sh
# Prints the files under the working directory whose base name is among the arguments.
for name; do
  shift
  set -- "$@" -o -name "$name"
done
shift
find . \( -name .git -o -name node_modules \) -prune -o -type f \( "$@" \) -print0 2>/dev/null
exit 0
